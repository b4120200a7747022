import { spawnSync } from 'node:child_process'
import { appendFileSync, chownSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { isOutage } from '../../../../apps/core/store/db/outage.ts'
import { connectToPostgres } from '../../../../apps/core/store/db/postgres.ts'
import { findOnPath } from '../../../../apps/service/find-program.ts'
import { treadlight } from '../../../cli/command.ts'
import { makeCertificate } from '../../../support/certificate.ts'
import { silentLog } from '../../../support/database.ts'
import { hasPostgres, startPostgres, type TestServer } from '../../../support/servers.ts'

const MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full']
const ASK =
  "SELECT CASE WHEN ssl THEN 'tls' ELSE 'plain' END AS way FROM pg_stat_ssl WHERE pid = pg_backend_pid()"

let server: TestServer
let folder: string
let [ownRoot, otherRoot] = ['', '']

function psql(url: string, text = ASK) {
  const { status, stdout } = spawnSync('psql', [url, '-XAtc', text], { encoding: 'utf8' })
  return status === 0 ? stdout.trim() : 'refused'
}

async function ours(url: string) {
  const pool = await connectToPostgres(url, silentLog).catch(() => undefined)
  return pool ? (await pool.query(ASK).finally(() => pool.end())).rows[0].way : 'refused'
}

/** `rule` is the kind of line in pg_hba.conf: host, hostssl or hostnossl. */
async function restartWith(ssl: 'on' | 'off', rule: string) {
  await server.stop()
  appendFileSync(join(folder, 'postgresql.conf'), `ssl = ${ssl}\n`)
  writeFileSync(join(folder, 'pg_hba.conf'), `${rule} all all all trust\n`)
  await server.start()
}

const hasPrograms = hasPostgres && ['psql', 'openssl'].every((name) => findOnPath(name, process.env))

describe.skipIf(!hasPrograms)('sslmode', () => {
  beforeAll(async () => {
    server = await startPostgres()
    folder = psql(server.url, 'SHOW data_directory')
    const { cert, key } = makeCertificate(folder, 'server')
    chownSync(key, statSync(folder).uid, statSync(folder).gid)
    ownRoot = cert
    otherRoot = makeCertificate(folder, 'other').cert
  })
  afterEach(() => void vi.unstubAllEnvs())
  afterAll(() => server.close())

  test.each([
    ['off', 'host', 'plain'],
    ['on', 'host', 'tls'],
    ['on', 'hostssl', 'tls'],
    ['on', 'hostnossl', 'plain'],
  ] as const)('each mode connects as psql does, with ssl = %s and a %s rule', async (ssl, rule, usualWay) => {
    await restartWith(ssl, rule)
    const urls = MODES.slice(0, 4).map((mode) => `${server.url}?sslmode=${mode}`)
    for (const url of urls) expect(await ours(url), url).toBe(psql(url))
    expect([await ours(server.url), psql(server.url)]).toEqual([usualWay, usualWay])
  })

  test('each mode checks the authority and the host name as psql does', async () => {
    await restartWith('on', 'host')
    const byName = server.url.replace('127.0.0.1', 'localhost')
    const urls = MODES.slice(2).flatMap((mode) => [
      `${server.url}?sslmode=${mode}&sslrootcert=${ownRoot}`,
      `${byName}?sslmode=${mode}&sslrootcert=${ownRoot}`,
      `${byName}?sslmode=${mode}&sslrootcert=${otherRoot}`,
    ])
    for (const url of urls) expect(await ours(url), url).toBe(psql(url))
  })

  test("the variables apply where the URL says nothing, and pg's own spellings keep their meaning", async () => {
    await restartWith('on', 'host')
    const ways = (...queries: string[]) => Promise.all(queries.map((query) => ours(server.url + query)))
    expect(await ways('?ssl=0', '?ssl=true', '?ssl=no-verify', '?sslmode=no-verify')).toEqual([
      'plain',
      'refused',
      'tls',
      'tls',
    ])
    vi.stubEnv('PGSSLMODE', 'verify-ca')
    expect(await ways('', '?sslmode=disable', '?sslmode=require')).toEqual(['refused', 'plain', 'tls'])
    vi.stubEnv('PGSSLROOTCERT', ownRoot)
    expect(await ways('', '?sslmode=verify-full')).toEqual(['tls', 'refused'])
    vi.stubEnv('PGSSLROOTCERT', otherRoot)
    expect(await ways('', '?sslmode=require')).toEqual(['refused', 'refused'])
  })

  test("verify-full still trusts Node's authorities, whatever root certificate the machine has", async () => {
    await restartWith('on', 'hostssl')
    const DATABASE_URL = `${server.url.replace('127.0.0.1', 'localhost')}?sslmode=verify-full`
    const env = { DATABASE_URL, NODE_EXTRA_CA_CERTS: ownRoot, PGSSLROOTCERT: otherRoot }
    expect(await treadlight(['health'], env)).toMatchObject({ code: 0, stderr: '' })
  })

  test('prefer follows a server that comes back with TLS, and then without', async () => {
    await restartWith('off', 'host')
    const pool = await connectToPostgres(`${server.url}?sslmode=prefer`, silentLog)
    onTestFinished(() => pool.end())
    const way = () =>
      pool.query(ASK).then(
        ({ rows }) => rows[0].way,
        (error) => (isOutage(error) ? undefined : error),
      )
    await restartWith('on', 'hostssl')
    expect(await vi.waitUntil(way, 30_000)).toBe('tls')
    await restartWith('off', 'host')
    expect(await vi.waitUntil(way, 30_000)).toBe('plain')
  })
})
