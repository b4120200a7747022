import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import pg from 'pg'
import { describe, expect, onTestFinished, test } from 'vitest'
import { POSTGRES_MAJOR } from '../../apps/core/store/db/embedded/folder.ts'
import { readSettings } from '../../apps/service/read-settings.ts'
import { startService } from '../../apps/service/start.ts'
import { silentLog } from '../support/database.ts'
import { hasPostgres, hasRedis, startPostgres, startRedis } from '../support/servers.ts'
import { scratchFolder, treadlight } from './command.ts'

test('a damaged data folder ends the start with one line that names the cause', async () => {
  const folder = scratchFolder()
  mkdirSync(join(folder, 'postgres'))
  writeFileSync(join(folder, 'postgres/PG_VERSION'), POSTGRES_MAJOR)
  expect(await treadlight(['serve'], { TREADLIGHT_DATA_DIR: folder })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(
      /^treadlight: The embedded database .* cannot be opened .* restore a backup.\n$/,
    ),
  })
})

describe.skipIf(!hasPostgres || !hasRedis)('with Postgres and Redis', () => {
  test('each bad start is refused with its cause, and without the password', async () => {
    const [postgres, redis] = await Promise.all([startPostgres(), startRedis(['--requirepass', 'right'])])
    onTestFinished(() => postgres.close())
    onTestFinished(() => redis.close())
    const admin = new pg.Pool({ connectionString: postgres.url })
    const { rows } = await admin.query('SHOW hba_file')
    writeFileSync(rows[0].hba_file, 'host all postgres all trust\nhost all all all scram-sha-256\n')
    await admin.query('CREATE ROLE app LOGIN; SELECT pg_reload_conf()').finally(() => admin.end())

    const good = { DATABASE_URL: postgres.url, REDIS_URL: redis.url.replace('//', '//:right@') }
    const asApp = postgres.url.replace('postgres@', 'app:hunter2@')
    const starts: [Record<string, string>, RegExp][] = [
      [{ DATABASE_URL: asApp }, /DATABASE_URL \(password authentication failed for user "app"\)/],
      [{ DATABASE_URL: asApp.replace(':hunter2', '') }, /asks for a password/],
      [{ DATABASE_URL: `${asApp}?sslcert=${rows[0].hba_file}` }, /sslcert file.*not in PEM format/],
      [{ DATABASE_URL: `${asApp}?sslmode=require` }, /DATABASE_URL.*does not support SSL/],
      [{ DATABASE_URL: `${asApp}?sslmode=required` }, /sslmode in DATABASE_URL is "required"/],
      [{ DATABASE_URL: `${asApp}?sslrootcert=/missing.crt` }, /sslrootcert file.*ENOENT/],
      [{ DATABASE_URL: asApp.replace('hunter2', 'hunter2%ff') }, /DATABASE_URL.*URI malformed/],
      [{ REDIS_URL: redis.url.replace('//', '//:hunter2@') }, /REDIS_URL.*WRONGPASS/],
      [{ REDIS_URL: redis.url.replace('//', '//:hunter2%@') }, /REDIS_URL.*Percent-encode/],
      [{ REDIS_URL: `${good.REDIS_URL}/99` }, /REDIS_URL.*DB index is out of range/],
      [{ REDIS_URL: `redis://:hunter2@127.0.0.1:${postgres.port}` }, /REDIS_URL.*Check its host, port/],
      [{ PORT: String(redis.port) }, /EADDRINUSE.*Set PORT/],
    ]
    for (const [env, cause] of starts) {
      const { settings } = readSettings({ ...good, ...env }, 'api')
      const error = await startService('api', settings, silentLog).catch((thrown: unknown) => thrown)
      expect(error).toMatchObject({ kind: expect.any(String), message: expect.stringMatching(cause) })
      expect(String(error)).not.toContain('hunter2')
    }
  })
})
