import pg from 'pg'
import { migrate, readMigrations } from '../apps/core/store/db/migrate.ts'

/** The seed is written in this released format and then upgraded, so it needs no change when the tables do. */
const FORMAT = 3

export const DAY_MS = 86_400_000
export const PAGES = 200
const DAILY_WATCHES = 10

/** Watch 0 runs every hour, on the host of watch 1, and its one URL redirects. */
export const HOURLY = 0

export function urlOf(watch: number, page: number | string): string {
  return `https://shop${Math.max(watch, 1)}.example/${watch}/${page}`
}

/** SQL for keyOf. */
function key(...parts: string[]): string {
  return `left(encode(sha256(convert_to(concat_ws(E'\\n', ${parts.join(', ')}), 'UTF8')), 'hex'), 32)::uuid`
}

/** SQL for a UUID of version 7, which sorts by its time. */
function idAt(time: string, rest: string): string {
  return `(lpad(to_hex((extract(epoch from ${time}) * 1000)::bigint), 12, '0') || '7' || left(md5(${rest}), 19))::uuid`
}

const FIELDS = `json_build_object('name', 'Kettle ' || page, 'price', 10 + version)`
const VARIANT = key(`'variant'`)

/**
 * In `fetches`, a page of a daily watch changes every third run, and page 0 is another URL in each run: a posting that
 * is seen once. The hourly page changes every time.
 */
function statements(days: number, now: number): string[] {
  return [
    `create temp table runs as
     select *, ${idAt('at', 'watch::text')} as job, ${key(`'schedule'`, 'watch')} as schedule, 'watch-' || watch as series,
       'shop' || greatest(watch, 1) || '.example' as host
     from generate_series(0, ${DAILY_WATCHES}) watch,
       lateral (select case watch when ${HOURLY} then 1 else 24 end as hours) every,
       lateral generate_series(0, ${days} * 24 / hours - 1) run,
       lateral (select to_timestamp(${now - days * DAY_MS} / 1000) + run * hours * interval '1 hour' as at) moment`,
    `create temp table fetches as
     select r.*, page, version, version = run as is_new, url, final_url, at + page * interval '1 second' as fetched_at,
       ${key('url')} as url_key, ${key('series', 'host')} as series_host, ${key(`'record'`, 'url')} as record,
       ${idAt('since', 'url')} as version_id, md5(url || ' ' || version) as body
     from runs r, lateral generate_series(0, case watch when ${HOURLY} then 0 else ${PAGES - 1} end) page,
       lateral (select case when page = 0 then run else greatest(run - (run + page) % 3, 0) end as version) v,
       lateral (select at - (run - version) * hours * interval '1 hour' as since,
         'https://' || host || '/' || watch || '/' || case when page = 0 and watch > 0 then 'posting-' || run else page::text end as url) u,
       lateral (select case watch when ${HOURLY} then url || '/moved' end as final_url) f
     order by at, page`,
    `create temp table versions as
     select f.*, last_seen_at from fetches f
     join (select version_id, max(fetched_at) as last_seen_at from fetches group by 1) seen using (version_id)
     where is_new order by fetched_at`,
    `insert into hosts (host, lane) select distinct host, host from runs`,
    `insert into series (name, fields) select distinct series, '["name", "price"]'::jsonb from runs`,
    `insert into schedules (id, series, job, every_seconds, paused, created_at)
     select schedule, series, '{"name": null, "urls": [], "spec": {}}', hours * 3600, true, at from runs where run = 0`,
    `insert into schedule_runs (schedule_id, slot, outcome, job_id) select schedule, at, 'started', job from runs`,
    `insert into jobs (id, series, schedule_id, status, spec, fetched, changed, settled_host, warnings, created_at, started_at, finished_at)
     select job, series, schedule, 'completed', '{"headers": {}}', ${PAGES}, ${PAGES} / 3, host, '[]', at, at, at + interval '5 minutes'
     from runs order by at`,
    `insert into job_hosts (job_id, host, cap, fetched) select job, host, 1000, ${PAGES} from runs`,
    `insert into job_sitemaps (job_id, url_key, url, entries)
     select job, ${key('host')}, 'https://' || host || '/sitemap.xml', ${PAGES} from runs`,
    `insert into requests (id, job_id, host, kind, url, user_agent, started_at, duration_ms, http_status, bytes, wait_reason, required_ms)
     select ${idAt('fetched_at', 'url')}, job, host, 'page', url, 'Treadlight', fetched_at, 80, 200, 1000, 'floor', 500 from fetches`,
    `insert into bodies (hash, codec, size, bytes) select body, 'identity', 32, convert_to(body, 'UTF8') from versions`,
    `insert into snapshots (id, url, url_key, host, variant, body_hash, headers, first_seen_at, last_seen_at)
     select version_id, coalesce(final_url, url), ${key('coalesce(final_url, url)')}, host, ${VARIANT}, body, '{}', fetched_at, last_seen_at
     from versions`,
    `insert into states (id, key, series, url, host, final_url, final_host, variant, records, basis, first_seen_at, last_seen_at)
     select version_id, ${key('series', 'url')}, series, url, host, final_url, case when final_url is not null then host end,
       ${VARIANT}, json_build_array(${FIELDS}), '{}', fetched_at, last_seen_at from versions`,
    `insert into pages (job_id, url, url_key, host, depth, outcome, http_status, final_url, change, state_id, snapshot_id, fetched_at)
     select job, url, url_key, host, 0, 'fetched', 200, final_url, case when is_new then 'changed' else 'unchanged' end,
       version_id, version_id, fetched_at from fetches`,
    `insert into deliveries (id, job_id, type, payload, page_id, status, created_at)
     select ${idAt('fetched_at', 'url')}, job_id, 'page.changed', '{}', id, 'delivered', fetched_at from pages where change = 'changed'`,
    `create temp table latest as select distinct on (url) * from versions order by url, version desc`,
    `insert into series_hosts (id, series, host, headers, present)
     select series_host, series, host, '{}', count(*) from latest group by 1, 2, 3`,
    `insert into series_pages (series_host_id, url_key, url, rules, last_seen_at)
     select series_host, url_key, url, '{}', last_seen_at from latest`,
    `insert into records (id, series_key, series_host_id, url_key, fields, digest, state, first_seen_at, last_seen_at, changed_at)
     select record, ${key('series')}, series_host, url_key, ${FIELDS}, version_id, 'present', fetched_at, last_seen_at, fetched_at from latest`,
    `insert into placements (series_host_id, url_key, record_id, digest, is_ambiguous)
     select series_host, url_key, record, version_id, false from latest`,
    `insert into record_versions (record_id, series_key, series_host_id, job_id, at, state, kind, page_url, fields, snapshot_id)
     select record, ${key('series')}, series_host, job, fetched_at, 'present', 'changed', url, ${FIELDS}, version_id from versions`,
  ]
}

/** Fills an empty database with watches that have run for `days` until `now`. Gives the seconds that its upgrade took. */
export async function seedHistory(databaseUrl: string, days: number, now: number): Promise<number> {
  const pool = new pg.Pool({ connectionString: databaseUrl, max: 1 })
  try {
    await migrate(pool, readMigrations().slice(0, FORMAT))
    await pool.query(statements(days, now).join(';'))
    await pool.query('vacuum (analyze)')
    const start = performance.now()
    await migrate(pool)
    const seconds = (performance.now() - start) / 1000
    await pool.query('analyze')
    return seconds
  } finally {
    await pool.end()
  }
}
