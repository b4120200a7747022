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
import { peakMbDuring, residentMb } from './usage.ts'

const REQUESTS = 1_000_000
const ROWS_AT_ONCE = 100_000
const JOBS = 100
const USE = `'{"purpose":"analysis","personalData":"redact"}'::json`
const log = pino({ level: 'silent' })

const RULES = Array.from({ length: 10 }, (_, nth) => `Disallow: /private-${nth}/\nDisallow: /*?filter${nth}=`)
const ROBOTS = ['User-agent: *', ...RULES].join('\n')

interface LogShape {
  hosts: number
  /** Each request is of a scrape of its own. */
  isScrapes: boolean
}

/** Every tenth host shares a lane with the next. One request in 100,000 is for a URL that robots.txt closes. */
async function seedLog(sql: Sql, { hosts, isScrapes }: LogShape): Promise<void> {
  const jobs = isScrapes ? REQUESTS : JOBS
  const jobId = (number: string): string => `lpad(to_hex(${number}), 32, '0')::uuid`
  const host = (number: string): string => `('shop' || ${number} || '.example')`
  await sql.query(`
    insert into hosts (host, lane) select ${host('h')}, ${host('h')} from generate_series(0, ${hosts - 1}) h;
    insert into shared_lanes (key, name, hosts)
    select md5('lane' || h)::uuid, 'lane' || h, array[${host('h')}, ${host('(h + 1)')}] from generate_series(0, ${hosts - 2}, 10) h;
    insert into site_files (id, kind, origin, http_status, verdict, text, first_seen_at, last_seen_at, expires_at)
    select md5(host)::uuid, 'robots', 'https://' || host, 200, 'rules', '${ROBOTS}', now(), now(), now() from hosts;
    insert into jobs (id, series, status, spec, is_scrape, created_at, finished_at)
    select ${jobId('j')}, 'watch', 'completed', ${USE}, ${isScrapes}, now(), now()
    from generate_series(0, ${jobs - 1}) j`)
  for (let first = 0; first < REQUESTS; first += ROWS_AT_ONCE) {
    await sql.query(`
      insert into requests (id, job_id, host, kind, url, user_agent, started_at, duration_ms, http_status, bytes,
                            wait_reason, required_ms, robots_id, lane_key, removed, scrape_use)
      select lpad(to_hex(n), 32, '0')::uuid, ${jobId(`n / ${REQUESTS / jobs}`)}, host, 'page',
        'https://' || host || case n % 100000 when 0 then '/private-1/' else '/products/' end || md5(n::text),
        'Treadlight/0.1.0 (+https://crawler.example/about)', timestamptz '2026-01-01Z' + n * interval '2.000137 s',
        80 + random() * 100, 200, 20000 + n % 9999, 'floor', 1000, md5(host)::uuid,
        case when h % 10 < 2 and ${hosts} > 1 then md5('lane' || h / 10 * 10)::uuid end,
        case n % 2 when 0 then '{"emails":2,"phones":1}' else '{}' end::json, ${isScrapes ? USE : 'null'}
      from generate_series(${first}, ${first + ROWS_AT_ONCE - 1}) n,
        lateral (select n % ${hosts} as h) nth, lateral (select ${host('h')} as host) named`)
  }
  await sql.query('vacuum (analyze) requests')
}

async function seeded(where: Omit<DatabaseOptions, 'log'>, shape: LogShape): Promise<void> {
  const database = await openDatabase({ ...where, log })
  await seedLog(database, shape).finally(() => database.close())
}

async function seconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now()
  await work()
  return (performance.now() - start) / 1000
}

async function measure(client: Client, pid: number, { hosts, isScrapes }: LogShape): Promise<Figures> {
  const host = 'shop0.example'
  const makeReport = async (): Promise<void> => {
    const report = await client.call('getPeriodReport', { query: hosts === 1 ? { host } : {} })
    assert.deepEqual([report.requests, report.breachCount, report.hosts.length], [REQUESTS, 10, hosts])
    assert.equal(report.hosts[0]?.uses[0]?.scrapes, isScrapes ? REQUESTS / hosts : 0)
  }
  const beforeMb = residentMb([pid])
  let reportSeconds = NaN
  const peakMb = await peakMbDuring([pid], async () => (reportSeconds = await seconds(makeReport)))
  // The MD5 of 0.
  const url = `https://${host}/private-1/cfcd208495d565ef66e7dff9f98764da`
  const eraseSeconds = await seconds(() => client.call('eraseSnapshots', { query: { url } }))
  return { reportSeconds, riseMb: peakMb - beforeMb, eraseUrlMs: eraseSeconds * 1000 }
}

async function onPostgres(shape: LogShape): Promise<Figures> {
  const server = await startPostgres()
  try {
    await seeded({ databaseUrl: server.url, dataDir: undefined }, shape)
    return await withApi(server.url, (client, pid) => measure(client, pid, shape))
  } finally {
    await server.close()
  }
}

async function onEmbedded(shape: LogShape): Promise<Figures> {
  const dataDir = mkdtempSync(join(tmpdir(), 'treadlight-bench-'))
  try {
    await seeded({ databaseUrl: undefined, dataDir }, shape)
    const { settings } = readSettings({ PORT: '0', TREADLIGHT_DATA_DIR: dataDir }, 'serve')
    const service = await startService('api', settings, log)
    return await measure(createClient({ baseUrl: service.url ?? '' }), process.pid, shape).finally(() =>
      service.stop(),
    )
  } finally {
    rmSync(dataDir, { recursive: true })
  }
}

/** The first `GET /report` of a fresh process on a log of a million requests, to one host and to a thousand. */
export async function reportOnLog(
  database: 'postgres' | 'embedded',
  isScrapes: boolean = false,
): Promise<Figures> {
  const run = database === 'postgres' ? onPostgres : onEmbedded
  const [one, many] = [await run({ hosts: 1, isScrapes }), await run({ hosts: 1000, isScrapes })]
  return {
    oneHostSeconds: one.reportSeconds!,
    thousandHostsSeconds: many.reportSeconds!,
    riseMb: Math.max(one.riseMb!, many.riseMb!),
    eraseUrlMs: one.eraseUrlMs!,
  }
}
