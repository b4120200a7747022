import { hostOf } from '../../host-name.ts'
import { keyOf } from '../../keys.ts'
import type { BodyFacts, PackedBody, Reading, StoredPage } from '../../reading/reading.ts'
import type { Sql } from '../db/database.ts'
import { epochMs, inKeyOrder, timestamp, toJson } from '../db/rows.ts'

export interface SitemapReading {
  pages: string[]
  sitemaps: string[]
  problem: string | null
}

/** A URL's validators, and what a 304 for them stands for. */
export interface CacheEntry {
  url: string
  variant: string
  etag: string | null
  lastModified: string | null
  body: BodyFacts
  readings: { pages?: Record<string, Reading>; sitemap?: SitemapReading }
  seenAt: number
}

export interface StoredCacheEntry extends CacheEntry {
  hasBody: boolean
}

type CacheKey = Pick<CacheEntry, 'url' | 'variant'>

function keyRows(keys: CacheKey[]): string {
  return toJson(keys.map(({ url, variant }, index) => ({ index, key: keyOf(url), variant })))
}

export async function loadCacheEntries(sql: Sql, keys: CacheKey[]): Promise<(StoredCacheEntry | null)[]> {
  // LIMIT keeps each subquery a look-up by key, whatever the statistics say.
  const { rows } = await sql.query<Omit<StoredCacheEntry, keyof CacheKey> & { index: number }>(
    `SELECT w.index, c.etag, c.last_modified AS "lastModified", c.body, c.readings,
            ${epochMs('c.seen_at')} AS "seenAt",
            (SELECT true FROM bodies WHERE hash = c.body->>'hash') IS NOT NULL AS "hasBody"
     FROM json_to_recordset($1) AS w(index int, key uuid, variant uuid),
     LATERAL (SELECT * FROM copies WHERE url_key = w.key AND variant = w.variant LIMIT 1) c`,
    [keyRows(keys)],
  )
  const found = new Map(rows.map(({ index, ...copy }) => [index, copy]))
  return keys.map((key, index) => {
    const copy = found.get(index)
    return copy ? { ...key, ...copy } : null
  })
}

export async function saveCacheEntries(sql: Sql, copies: CacheEntry[]): Promise<void> {
  if (copies.length === 0) return
  const rows = copies.map(({ url, ...copy }) => ({ ...copy, key: keyOf(url), host: hostOf(url) }))
  const distinct = new Map(rows.map((row) => [row.key + row.variant, row])).values()
  await sql.query(
    `INSERT INTO copies (url_key, variant, host, etag, last_modified, body, readings, seen_at)
     SELECT key, variant, host, etag, "lastModified", body, readings, ${timestamp('"seenAt"')}
     FROM json_to_recordset($1) AS c(key uuid, variant uuid, host text, etag text, "lastModified" text,
                                     body json, readings json, "seenAt" float8)
     ON CONFLICT (url_key, variant) DO UPDATE
     SET etag = excluded.etag, last_modified = excluded.last_modified, body = excluded.body,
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

export async function loadBody(sql: Sql, hash: string): Promise<PackedBody | null> {
  const { rows } = await sql.query<PackedBody>('SELECT codec, bytes FROM bodies WHERE hash = $1', [hash])
  return rows[0] ?? null
}

export async function loadStoredPage(sql: Sql, snapshotId: string): Promise<StoredPage | null> {
  const { rows } = await sql.query<Omit<StoredPage, 'packed'> & PackedBody>(
    'SELECT url, charset, headers, codec, bytes FROM snapshots JOIN bodies ON hash = body_hash WHERE id = $1',
    [snapshotId],
  )
  if (!rows[0]) return null
  const { codec, bytes, ...page } = rows[0]
  return { ...page, packed: { codec, bytes } }
}
