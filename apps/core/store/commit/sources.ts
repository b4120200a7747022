import { hostOf } from '../../host-name.ts'
import { pageOf, pageVersionKey, requestKey, sourceOf } from '../../jobs/request.ts'
import { effectsOf } from '../../jobs/task-commit.ts'
import { keyOf } from '../../keys.ts'
import type { Sql } from '../db/database.ts'
import type { InMs, Row } from '../db/models.ts'
import { inKeyOrder, timestamp, toJson } from '../db/rows.ts'
import type { Accepted } from './accept.ts'

function sourcesOf({ commit, job }: Accepted): InMs<Row<'PageSource'>>[] {
  const task = commit.consumes
  const [fetched] = effectsOf([commit], 'fetched')
  if (!task || !fetched || (sourceOf(task) === task.url && !task.state.paging)) return []
  const isRead = commit.finding?.version !== undefined
  if (!isRead && !fetched.snapshot && effectsOf([commit], 'save_cache_entry').length === 0) return []
  const { series } = job
  const page = pageOf(task)
  const keys = { key: pageVersionKey(series, page), pageKey: requestKey(page), urlKey: keyOf(page.url) }
  const final = { finalKey: keyOf(task.url), finalHost: hostOf(task.url), finalUrl: task.url }
  return [{ ...keys, series, host: hostOf(page.url), url: page.url, ...final, isRead, lastSeenAt: commit.at }]
}

function carriesOf({ commit, job }: Accepted): Row<'Carry'>[] {
  const links = effectsOf([commit], 'add_pages').flatMap(({ urls }) => urls.filter(({ carried }) => carried))
  if (!commit.consumes || links.length === 0) return []
  const { series } = job
  const source = { sourceHost: hostOf(commit.consumes.url), sourceKey: keyOf(commit.consumes.url) }
  return links.map(({ url }) => ({ key: keyOf(series, url), series, url, ...source }))
}

async function savePageSources(sql: Sql, sources: InMs<Row<'PageSource'>>[]): Promise<void> {
  if (sources.length === 0) return
  await sql.query(
    `INSERT INTO page_sources AS s (key, series, page_key, url_key, host, url, final_key, final_host, final_url,
                                    is_read, last_seen_at)
     SELECT DISTINCT ON ("urlKey", "finalKey", key) key, series, "pageKey", "urlKey", host, url, "finalKey", "finalHost",
            "finalUrl", "isRead", ${timestamp('"lastSeenAt"')}
     FROM json_to_recordset($1) AS given(key uuid, series text, "pageKey" uuid, "urlKey" uuid, host text, url text,
       "finalKey" uuid, "finalHost" text, "finalUrl" text, "isRead" bool, "lastSeenAt" float8)
     ORDER BY "urlKey", "finalKey", key, "isRead" DESC
     ON CONFLICT (host, url_key, final_key, key) DO UPDATE
     SET is_read = s.is_read OR excluded.is_read, last_seen_at = excluded.last_seen_at`,
    [toJson(sources)],
  )
}

async function saveCarries(sql: Sql, carries: Row<'Carry'>[]): Promise<void> {
  if (carries.length === 0) return
  await sql.query(
    `INSERT INTO carries (source_host, source_key, key, series, url)
     SELECT * FROM json_to_recordset($1) AS c("sourceHost" text, "sourceKey" uuid, key uuid, series text, url text)
     ON CONFLICT DO NOTHING`,
    [toJson(inKeyOrder(carries, ({ sourceKey, key }) => sourceKey + key))],
  )
}

/** Notes where a page has its content from another URL, so that erasing either finds the other. */
export async function saveSources(sql: Sql, accepted: Accepted[]): Promise<void> {
  await savePageSources(sql, accepted.flatMap(sourcesOf))
  await saveCarries(sql, accepted.flatMap(carriesOf))
}
