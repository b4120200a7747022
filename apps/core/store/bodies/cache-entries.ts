import { hostOf } from '../../host-name.ts'
import { addressKey, requestKey, type RequestIdentity } from '../../jobs/request.ts'
import type { Sql } from '../db/database.ts'
import type { InMs, Row } from '../db/models.ts'
import { epochMs, inKeyOrder, timestamp, toJson } from '../db/rows.ts'
import { isBodyStored } from './bodies.ts'

export interface CacheKey {
  request: RequestIdentity
  variant: string
}

type Content = Omit<InMs<Row<'CacheEntry'>>, 'urlKey' | 'addressKey' | 'variant' | 'host'>

/** A request's validators, and what a 304 for them stands for. */
export type CacheEntry = CacheKey & Content

export type StoredCacheEntry = CacheEntry & {
  hasBody: boolean
  /** The size of its readings, if they were too large to load. `readings` is then empty. */
  leftOutBytes: number | null
}

function keyRows(keys: CacheKey[]): string {
  return toJson(
    keys.map(({ request, variant }, index) => ({
      index,
      key: requestKey(request),
      address: addressKey(request),
      variant,
    })),
  )
}

export async function loadCacheEntries(
  sql: Sql,
  keys: CacheKey[],
  mostBytes: number | null = null,
): Promise<(StoredCacheEntry | null)[]> {
  // LIMIT keeps each subquery a look-up by key, whatever the statistics say.
  const { rows } = await sql.query<Omit<StoredCacheEntry, keyof CacheKey> & { index: number }>(
    `SELECT w.index, c.etag, c.last_modified AS "lastModified", c.body,
            CASE WHEN c.bytes > $2 THEN '{}' ELSE c.readings END AS readings,
            CASE WHEN c.bytes > $2 THEN c.bytes END AS "leftOutBytes",
            ${epochMs('c.seen_at')} AS "seenAt", ${isBodyStored(`c.body->>'hash'`)} AS "hasBody"
     FROM json_to_recordset($1) AS w(index int, key uuid, address uuid, variant uuid),
     LATERAL (SELECT *, octet_length(readings::text) AS bytes FROM copies
              WHERE url_key = w.key AND variant = w.variant LIMIT 1) c
     WHERE c.address_key IS NOT DISTINCT FROM w.address`,
    [keyRows(keys), mostBytes],
  )
  const found = new Map(rows.map(({ index, ...content }) => [index, content]))
  return keys.map((key, index) => {
    const content = found.get(index)
    return content ? { request: key.request, variant: key.variant, ...content } : null
  })
}

export async function saveCacheEntries(sql: Sql, entries: CacheEntry[]): Promise<void> {
  if (entries.length === 0) return
  const rows = entries.map(({ request, ...entry }) => ({
    key: requestKey(request),
    address: addressKey(request),
    host: hostOf(request.url),
    ...entry,
  }))
  const distinct = new Map(rows.map((row) => [row.key + row.variant, row])).values()
  await sql.query(
    `INSERT INTO copies (url_key, address_key, variant, host, etag, last_modified, body, readings, seen_at)
     SELECT key, address, variant, host, etag, "lastModified", body, readings, ${timestamp('"seenAt"')}
     FROM json_to_recordset($1) AS c(key uuid, address uuid, variant uuid, host text, etag text, "lastModified" text,
                                     body json, readings json, "seenAt" float8)
     ON CONFLICT (url_key, variant) DO UPDATE
     SET address_key = excluded.address_key, host = excluded.host, etag = excluded.etag,
         last_modified = excluded.last_modified, body = excluded.body,
         readings = excluded.readings, seen_at = excluded.seen_at`,
    [toJson(inKeyOrder(distinct, (row) => row.key + row.variant))],
  )
}

export async function deleteCacheEntries(sql: Sql, keys: CacheKey[]): Promise<void> {
  if (keys.length === 0) return
  await sql.query(
    `DELETE FROM copies c USING json_to_recordset($1) AS w(key uuid, variant uuid)
     WHERE c.url_key = w.key AND c.variant = w.variant`,
    [keyRows(keys)],
  )
}
