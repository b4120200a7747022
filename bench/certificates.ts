import { execFileSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { makeCertificate } from '../test/support/certificate.ts'

export interface Certificates {
  /** The file that a client must trust. */
  authorityFile: string
  key: Buffer
  cert: Buffer
  remove(): void
}

/** A throwaway authority, and one certificate from it for all these IP addresses. */
export function issueCertificates(addresses: string[]): Certificates {
  const folder = mkdtempSync(join(tmpdir(), 'treadlight-bench-'))
  const authority = makeCertificate(folder, 'authority')
  const request = [
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=shops.example',
    '-CA authority.crt -CAkey authority.key -keyout site.key -out site.crt',
    '-addext basicConstraints=CA:FALSE',
    `-addext subjectAltName=${addresses.map((address) => `IP:${address}`).join(',')}`,
  ]
  execFileSync('openssl', request.join(' ').split(' '), { cwd: folder, stdio: 'pipe' })
  return {
    authorityFile: authority.cert,
    key: readFileSync(join(folder, 'site.key')),
    cert: readFileSync(join(folder, 'site.crt')),
    remove: () => rmSync(folder, { recursive: true }),
  }
}
