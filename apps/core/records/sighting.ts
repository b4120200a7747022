import type { RequestIdentity } from '../jobs/request.ts'
import { keyOf } from '../keys.ts'
import type { FieldRecord, FieldValue } from '../reading/extract/rules.ts'

/** How a page's records were read. Stored with the page. */
export interface RecordRules {
  /** A key of the rule behind each field. */
  fields: Record<string, string>
  /** A key of what tells one record from another: `each`, `key` and `keyScope`. Empty where that is not known. */
  identity: string
  /** The version of the code that read them. */
  reader?: string
}

/** What a series saw at one URL at one time. Lists of records are JSON text, which passes quickly between threads. */
export interface Sighting extends RequestIdentity {
  at: number
  jobId: string | null
  /** A page that was last seen before this has not been met in this run. */
  runStartedAt: number
  /** The series has not been to the host before. */
  isInitial: boolean
  rules: RecordRules
  key?: string
  isKeyPerPage: boolean
  isListing: boolean
  /** Only for a page that was found, and not given. */
  canonical: string | null
  /** Null if the page is gone. */
  records: string | null
  /** The page as it was last seen, read by the same rules. Null if that is not known. */
  before: string | null
  /** The records are just as `before` left them, so only those that differ from it need a look. */
  isDelta?: boolean
  /** Like `before`, for other pages from which records may have moved here. */
  elsewhere?: string[]
  /** Left out where the commit is about to store the snapshot. */
  snapshotId?: string | null
}

/** A record as one page has it. */
export interface Copy {
  key: FieldValue
  /** Its place among the page's records that have no key. */
  position: number | null
  fields: FieldRecord
  digest: string
  /** The page has its key again, with other fields. */
  isAmbiguous: boolean
}

export function isFilled(value: FieldValue | undefined): boolean {
  return Array.isArray(value) ? value.length > 0 : value !== null && value !== undefined
}

export function isSameRules(a: RecordRules, b: RecordRules): boolean {
  return (
    a === b ||
    JSON.stringify([a.fields, a.identity, a.reader]) === JSON.stringify([b.fields, b.identity, b.reader])
  )
}

/** A list's records by what identifies each on its page. Of those with one key, the first counts. */
export function copiesIn(records: string | null, keyField: string | undefined): Map<string, Copy> {
  const copies = new Map<string, Copy>()
  let keyless = 0
  for (const fields of JSON.parse(records ?? '[]') as FieldRecord[]) {
    const value = keyField === undefined ? null : (fields[keyField] ?? null)
    const key = isFilled(value) ? value : null
    const position = key === null ? keyless++ : null
    // The number 17 and the text "17" are one key, so that an edit of the field's type keeps the record.
    const label = key === null ? `position ${position}` : `key ${[key].flat().join('\n')}`
    const digest = keyOf(JSON.stringify(fields))
    const first = copies.get(label)
    if (first) first.isAmbiguous ||= first.digest !== digest
    else copies.set(label, { key, position, fields, digest, isAmbiguous: false })
  }
  return copies
}

/** The page's copies that need a look, as they are now and as they were. */
export function copiesOf({
  records,
  before,
  key,
  isDelta,
}: Sighting): Record<'now' | 'before', Map<string, Copy>> {
  const copies = { now: copiesIn(records, key), before: copiesIn(before, key) }
  for (const [label, { digest, isAmbiguous }] of isDelta ? copies.now : []) {
    const earlier = copies.before.get(label)
    if (earlier?.digest !== digest || earlier.isAmbiguous !== isAmbiguous) continue
    copies.now.delete(label)
    copies.before.delete(label)
  }
  return copies
}

/** Stored: never change it. The ids of one host start alike, which keeps its rows together in the indexes. */
function recordId(seriesHostId: string, ...parts: string[]): string {
  return seriesHostId.slice(0, 8) + keyOf(seriesHostId, ...parts).slice(8)
}

/** The id that a copy has unless it shares a record through its canonical URL. */
export function ownId(seriesHostId: string, sighting: Sighting, label: string, { key }: Copy): string {
  const isPerHost = key !== null && !sighting.isKeyPerPage
  return isPerHost
    ? recordId(seriesHostId, label)
    : recordId(seriesHostId, 'page', sighting.pageKey ?? sighting.url, label)
}

export function canonicalId(seriesHostId: string, canonical: string, label: string): string {
  return recordId(seriesHostId, 'canonical', canonical, label)
}

/** The ids of all records that the sightings could be about, as a Postgres array. */
export function candidateIds({
  seriesHostId,
  sightings,
}: {
  seriesHostId: string
  sightings: Sighting[]
}): string {
  const ids = new Set<string>()
  for (const sighting of sightings) {
    const { canonical } = sighting
    const { now, before } = copiesOf(sighting)
    for (const [label, copy] of [...now, ...before]) {
      ids.add(ownId(seriesHostId, sighting, label, copy))
      if (canonical && copy.key === null) ids.add(canonicalId(seriesHostId, canonical, label))
    }
  }
  return `{${[...ids].join()}}`
}
