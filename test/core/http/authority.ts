import { execFileSync } from 'node:child_process'
import { X509Certificate } from 'node:crypto'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll } from 'vitest'

export interface Identity {
  key: string
  cert: string
  der: Buffer
  /** Its files are this path with ".key" and ".crt". */
  path: string
}

interface Terms {
  issuer?: Identity
  issuerUrls?: string[]
  extensions?: string[]
  /** Below zero for one that has expired. */
  days?: number
}

/** Issues certificates with openssl, in a folder that lasts for the test file. */
export function useCertificates() {
  const folder = mkdtempSync(join(tmpdir(), 'treadlight-chain-'))
  afterAll(() => rmSync(folder, { recursive: true }))
  const openssl = (command: string, input?: Buffer) =>
    execFileSync('openssl', command.split(' '), { cwd: folder, input, stdio: 'pipe' })
  let count = 0

  function issue(name: string, { issuer, issuerUrls = [], extensions = [], days = 2 }: Terms): Identity {
    const file = `c${++count}`
    const access = issuerUrls.map((url) => `caIssuers;URI:${url}`).join(',')
    const lines = access ? [...extensions, `authorityInfoAccess=${access}`] : extensions
    writeFileSync(join(folder, 'extensions'), lines.join('\n'))
    const request = openssl(
      `req -new -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout ${file}.key -subj /CN=${name}`,
    )
    const signer = issuer ? `-CA ${issuer.path}.crt -CAkey ${issuer.path}.key` : `-key ${file}.key`
    openssl(`x509 -req ${signer} -days ${days} -extfile extensions -out ${file}.crt`, request)
    const path = join(folder, file)
    const cert = readFileSync(`${path}.crt`, 'utf8')
    return { key: readFileSync(`${path}.key`, 'utf8'), cert, der: new X509Certificate(cert).raw, path }
  }

  return {
    openssl,
    authority: (name: string, terms: Terms = {}) =>
      issue(name, { extensions: ['basicConstraints=critical,CA:TRUE'], ...terms }),
    server: (name: string, terms: Terms = {}) =>
      issue(name, { ...terms, extensions: [`subjectAltName=DNS:${name}`] }),
  }
}
