import { v7 as uuid } from 'uuid'
import { hostOf } from '../../host-name.ts'
import { compare, type Difference, type Observation } from '../../jobs/change.ts'
import type { Change } from '../../jobs/outcomes.ts'
import { pageVersionKey } from '../../jobs/request.ts'
import type { Sql } from '../db/database.ts'
import type { InMs, Row } from '../db/models.ts'
import { epochMs, inKeyOrder, timestamp, toJson } from '../db/rows.ts'

/** What a series saw at a URL: its records, or (null) that it answered 404 or 410. */
export interface Sighting {
  series: string
  url: string
  finalUrl: string | null
  at: number
  seen: Observation | null
}

export interface Finding {
  change: Change | null
  diff: Difference[]
  versionId: string | null
  /** The change has not been announced before. */
  isNews: boolean
  /** The version has the page's records in another order, so the page must keep its own. */
  isReordered?: boolean
}

type PageVersion = Omit<InMs<Row<'PageVersion'>>, 'series' | 'url' | 'host' | 'finalHost' | 'variant'>

function follow(
  baseline: PageVersion | undefined,
  key: string,
  sighting: Sighting,
): { version?: PageVersion; finding: Finding } {
  const { seen, at, finalUrl } = sighting
  if (!seen) {
    if (!baseline) return { finding: { change: null, diff: [], versionId: null, isNews: false } }
    const finding: Finding = { change: 'gone', diff: [], versionId: null, isNews: baseline.goneAt === null }
    return { version: { ...baseline, goneAt: baseline.goneAt ?? at }, finding }
  }
  const { change, diff } = baseline ? compare(baseline, seen) : { change: 'new' as const, diff: [] }
  const before = baseline?.records.map((record) => JSON.stringify(record)) ?? []
  const after = seen.records.map((record) => JSON.stringify(record))
  const isSame = baseline && change === 'unchanged' && before.toSorted().join() === after.toSorted().join()
  const kept = isSame ? baseline : { id: uuid(), key, firstSeenAt: at, records: seen.records }
  const version = { ...kept, basis: seen.basis, finalUrl, lastSeenAt: at, goneAt: null }
  const isReordered = isSame && before.join() !== after.join()
  return {
    version,
    finding: { change, diff, versionId: version.id, isNews: change === 'changed', isReordered },
  }
}

/** Compares each sighting with its series' baseline, and updates the baseline. */
export async function recordSightings(sql: Sql, sightings: Sighting[]): Promise<Finding[]> {
  if (sightings.length === 0) return []
  const keyed = sightings.map((sighting) => ({ sighting, key: pageVersionKey(sighting.series, sighting) }))
  const { rows } = await sql.query<PageVersion>(
    `SELECT s.id, s.key, s.records, s.basis, s.final_url AS "finalUrl", ${epochMs('s.gone_at')} AS "goneAt",
            ${epochMs('s.first_seen_at')} AS "firstSeenAt", ${epochMs('s.last_seen_at')} AS "lastSeenAt"
     FROM unnest($1::uuid[]) AS k,
     LATERAL (SELECT * FROM states WHERE key = k ORDER BY first_seen_at DESC LIMIT 1) s`,
    [keyed.map(({ key }) => key)],
  )
  const baselines = new Map(rows.map((version) => [version.key, version]))
  const writes = new Map<string, PageVersion>()
  const findings = keyed.map(({ sighting, key }) => {
    const { version, finding } = follow(baselines.get(key), key, sighting)
    if (version) {
      const { series, url } = sighting
      const row = {
        ...version,
        series,
        url,
        host: hostOf(url),
        finalHost: version.finalUrl && hostOf(version.finalUrl),
      }
      baselines.set(key, version)
      writes.set(version.id, row)
    }
    return finding
  })
  await sql.query(
    `INSERT INTO states (id, key, series, url, host, final_url, final_host, records, basis, first_seen_at, last_seen_at, gone_at)
     SELECT id, key, series, url, host, "finalUrl", "finalHost", records, basis,
            ${timestamp('"firstSeenAt"')}, ${timestamp('"lastSeenAt"')}, ${timestamp('"goneAt"')}
     FROM json_to_recordset($1) AS s(id uuid, key uuid, series text, url text, host text, "finalUrl" text, "finalHost" text,
                                     records json, basis json, "firstSeenAt" float8, "lastSeenAt" float8, "goneAt" float8)
     ON CONFLICT (id) DO UPDATE
     SET basis = excluded.basis, final_url = excluded.final_url, final_host = excluded.final_host,
         last_seen_at = excluded.last_seen_at, gone_at = excluded.gone_at`,
    [toJson(inKeyOrder(writes.values(), (version) => version.id))],
  )
  return findings
}
