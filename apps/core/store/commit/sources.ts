import { hostOf } from '../../host-name.ts'
import { sourceOf } from '../../jobs/request.ts'
import { effectsOf } from '../../jobs/task-commit.ts'
import { keyOf } from '../../keys.ts'
import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { inKeyOrder, toJson } from '../db/rows.ts'
import type { Accepted } from './admit.ts'

function redirectOf({ commit }: Accepted): Row<'Redirect'>[] {
  const task = commit.consumes
  const [fetched] = effectsOf([commit], 'fetched')
  const isRead = commit.finding?.version !== undefined
  const isKept = isRead || fetched?.snapshot || effectsOf([commit], 'save_cache_entry').length > 0
  if (!task || !fetched || !isKept || sourceOf(task) === task.url) return []
  const [url, finalUrl] = [sourceOf(task), task.url]
  const final = { finalKey: keyOf(finalUrl), finalUrl, finalHost: hostOf(finalUrl) }
  return [{ urlKey: keyOf(url), url, host: hostOf(url), ...final, isRead }]
}

function carriesOf({ commit, update }: Accepted): Row<'Carry'>[] {
  const links = effectsOf([commit], 'add_pages').flatMap(({ urls }) => urls.filter(({ carried }) => carried))
  if (!commit.consumes || links.length === 0) return []
  const { series } = update.job
  const source = { sourceHost: hostOf(commit.consumes.url), sourceKey: keyOf(commit.consumes.url) }
  return links.map(({ url }) => ({ ...source, key: keyOf(series, url), series, url }))
}

async function saveRedirects(sql: Sql, redirects: Row<'Redirect'>[]): Promise<void> {
  if (redirects.length === 0) return
  await sql.query(
    `INSERT INTO redirects (url_key, url, host, final_key, final_url, final_host, is_read)
     SELECT DISTINCT ON ("urlKey", "finalKey") * FROM json_to_recordset($1)
       AS r("urlKey" uuid, url text, host text, "finalKey" uuid, "finalUrl" text, "finalHost" text, "isRead" bool)
     ORDER BY "urlKey", "finalKey", "isRead" DESC
     ON CONFLICT (url_key, final_key) DO UPDATE SET is_read = true WHERE excluded.is_read AND NOT redirects.is_read`,
    [toJson(redirects)],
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
  await saveRedirects(sql, accepted.flatMap(redirectOf))
  await saveCarries(sql, accepted.flatMap(carriesOf))
}
