import assert from 'node:assert/strict'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pino } from 'pino'
import { createClient, type Client } from '../apps/client/index.ts'
import type { Sql } from '../apps/core/store/db/database.ts'
import { openDatabase, type DatabaseOptions } from '../apps/core/store/db/open.ts'
import { readSettings } from '../apps/service/read-settings.ts'
import { startService } from '../apps/service/start.ts'
import { startPostgres } from '../test/support/servers.ts'
import type { Figures } from './crawls.ts'
import { withApi } from './deployment.ts'

const REQUESTS = 1_000_000
const ROWS_AT_ONCE = 100_000
const JOBS = 100
const log = pino({ level: 'silent' })

const RULES = Array.from({ length: 10 }, (_, nth) => `Disallow: /private-${nth}/\nDisallow: /*?filter${nth}=`)
const ROBOTS = ['User-agent: *', ...RULES].join('\n')

/** Every tenth host shares a lane with the next. One request in 100,000 is for a URL that robots.txt closes. */
async function seedLog(sql: Sql, hosts: number): Promise<void> {
  const host = (number: string): string => `('shop' || ${number} || '.example')`
  await sql.query(`
    insert into hosts (host, lane) select ${host('h')}, ${host('h')} from generate_series(0, ${hosts - 1}) h;
    insert into shared_lanes (key, name, hosts)
    select md5('lane' || h)::uuid, 'lane' || h, array[${host('h')}, ${host('(h + 1)')}] from generate_series(0, ${hosts - 2}, 10) h;
    insert into site_files (id, kind, origin, http_status, verdict, text, first_seen_at, last_seen_at, expires_at)
    select md5(host)::uuid, 'robots', 'https://' || host, 200, 'rules', '${ROBOTS}', now(), now(), now() from hosts;
    insert into jobs (id, series, status, spec, created_at, finished_at)
    select md5('job' || j)::uuid, 'watch', 'completed', '{"purpose": "analysis", "personalData": "redact"}', now(), now()
    from generate_series(0, ${JOBS - 1}) j`)
  for (let first = 0; first < REQUESTS; first += ROWS_AT_ONCE) {
    await sql.query(`
      insert into requests (id, job_id, host, kind, url, user_agent, started_at, duration_ms, http_status, bytes,
                            wait_reason, required_ms, robots_id, lane_key, removed)
      select lpad(to_hex(n), 32, '0')::uuid, md5('job' || n / ${REQUESTS / JOBS})::uuid, host, 'page',
        'https://' || host || case n % 100000 when 0 then '/private-1/' else '/products/' end || md5(n::text),
        'Treadlight/0.1.0 (+https://crawler.example/about)', timestamptz '2026-01-01Z' + n * interval '2.000137 s',
        80 + random() * 100, 200, 20000 + n % 9999, 'floor', 1000, md5(host)::uuid,
        case when h % 10 < 2 and ${hosts} > 1 then md5('lane' || h / 10 * 10)::uuid end,
        case n % 2 when 0 then '{"emails":2,"phones":1}' else '{}' end::json
      from generate_series(${first}, ${first + ROWS_AT_ONCE - 1}) n,
        lateral (select n % ${hosts} as h) nth, lateral (select ${host('h')} as host) named`)
  }
  await sql.query('vacuum (analyze) requests')
}

async function seeded(where: Omit<DatabaseOptions, 'log'>, hosts: number): Promise<void> {
  const database = await openDatabase({ ...where, log })
  await seedLog(database, hosts).finally(() => database.close())
}

async function seconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now()
  await work()
  return (performance.now() - start) / 1000
}

async function measure(client: Client, hosts: number): Promise<Figures> {
  const host = 'shop0.example'
  const reportSeconds = await seconds(async () => {
    const report = await client.call('getPeriodReport', { query: hosts === 1 ? { host } : {} })
    assert.deepEqual([report.requests, report.breachCount, report.hosts.length], [REQUESTS, 10, hosts])
  })
  // The MD5 of 0.
  const url = `https://${host}/private-1/cfcd208495d565ef66e7dff9f98764da`
  const eraseSeconds = await seconds(() => client.call('eraseSnapshots', { query: { url } }))
  return { reportSeconds, eraseUrlMs: eraseSeconds * 1000 }
}

async function onPostgres(hosts: number): Promise<Figures> {
  const server = await startPostgres()
  try {
    await seeded({ databaseUrl: server.url, dataDir: undefined }, hosts)
    return await withApi(server.url, (client) => measure(client, hosts))
  } finally {
    await server.close()
  }
}

async function onEmbedded(hosts: number): Promise<Figures> {
  const dataDir = mkdtempSync(join(tmpdir(), 'treadlight-bench-'))
  try {
    await seeded({ databaseUrl: undefined, dataDir }, hosts)
    const { settings } = readSettings({ PORT: '0', TREADLIGHT_DATA_DIR: dataDir }, 'serve')
    const service = await startService('api', settings, log)
    return await measure(createClient({ baseUrl: service.url ?? '' }), hosts).finally(() => service.stop())
  } finally {
    rmSync(dataDir, { recursive: true })
  }
}

/** The first `GET /report` of a fresh process on a log of a million requests, to one host and to a thousand. */
export async function reportOnLog(database: 'postgres' | 'embedded'): Promise<Figures> {
  const run = database === 'postgres' ? onPostgres : onEmbedded
  const [one, many] = [await run(1), await run(1000)]
  return {
    oneHostSeconds: one.reportSeconds!,
    thousandHostsSeconds: many.reportSeconds!,
    eraseUrlMs: one.eraseUrlMs!,
  }
}
