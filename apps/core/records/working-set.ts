import type { FieldRecord, FieldValue } from '../reading/extract/rules.ts'
import { TooComplex } from '../reading/html/limits.ts'
import { MB, sizeOf } from '../reading/size.ts'
import type { ChangeKind, FieldChange, RecordState } from './record.ts'
import type { RecordRules } from './sighting.ts'

// These mirror the models SeriesPage, Placement, SeriesRecord and RecordVersion, with times in milliseconds.

export interface KnownPage {
  urlKey: string
  url: string
  rules: RecordRules
  lastSeenAt: number
}

export interface Placement {
  urlKey: string
  recordId: string
  position: number | null
  digest: string
  isAmbiguous: boolean
}

export interface KnownRecord {
  id: string
  key: FieldValue
  /** Its home: the page that it takes its fields from. */
  urlKey: string
  fields: FieldRecord
  digest: string
  /** Set once it has left its home. */
  rules: RecordRules | null
  state: RecordState
  missing: 'absent' | 'page_gone' | null
  missingSince: number | null
  firstSeenAt: number
  lastSeenAt: number
  changedAt: number
  goneAt: number | null
}

export interface NewVersion {
  recordId: string
  jobId: string | null
  at: number
  previousSeenAt?: number
  state: RecordState
  kind: ChangeKind | null
  isInitial?: boolean
  pageUrl: string
  fields: FieldRecord
  diff?: FieldChange[]
  snapshotId?: string | null
  /** Its snapshot is the one that the commit stores for the page. */
  isOnPage?: boolean
}

/** The stored rows that some sightings bear on, as the sightings change them. */
export interface WorkingSet {
  seriesHostId: string
  pages: Map<string, KnownPage>
  /** Pages other than the ones seen have records too. */
  hasOtherPages: boolean
  records: Map<string, KnownRecord>
  /** By page, then by record. */
  onPage: Map<string, Map<string, Placement>>
  /** By record, then by page. A record on very many pages has only some of them here. */
  ofRecord: Map<string, Map<string, Placement>>
  /** The state in which each stored record was loaded. */
  storedStates: Map<string, RecordState>
  written: Set<KnownRecord>
  /** Each placement that was set or, with null, removed. */
  moves: Map<string, { urlKey: string; recordId: string; to: Placement | null }>
  versions: NewVersion[]
  /** Records whose other pages must be compared in full at their next fetch, even if those have not changed. */
  unsettled: Set<string>
  /** The same holds for the page itself. */
  isProvisional: boolean
}

/** What to write, each list as JSON text. */
export interface RecordWrites {
  added: string
  updated: string
  placed: string
  removed: string
  versions: string
  unsettled: string
  isProvisional: boolean
  /** By how much the host's number of records in each state changes. */
  states: Record<RecordState, number>
  /** The changes of each kind, by job. */
  changes: Record<string, Partial<Record<ChangeKind, number>>>
}

export function placementsIn(index: WorkingSet['onPage'], key: string): Map<string, Placement> {
  return index.get(key) ?? index.set(key, new Map()).get(key)!
}

function remember(set: WorkingSet, placement: Placement): void {
  placementsIn(set.onPage, placement.urlKey).set(placement.recordId, placement)
  placementsIn(set.ofRecord, placement.recordId).set(placement.urlKey, placement)
}

export function place(set: WorkingSet, placement: Placement): void {
  const { urlKey, recordId } = placement
  remember(set, placement)
  set.moves.set(urlKey + recordId, { urlKey, recordId, to: placement })
}

export function unplace(set: WorkingSet, { urlKey, recordId }: Placement): void {
  set.onPage.get(urlKey)?.delete(recordId)
  set.ofRecord.get(recordId)?.delete(urlKey)
  set.moves.set(urlKey + recordId, { urlKey, recordId, to: null })
}

/** `stored` is what `loadWorkingSet` gave, or null where nothing can be stored yet. */
export function openWorkingSet(seriesHostId: string, stored: string | null): WorkingSet {
  const rows: {
    pages?: KnownPage[]
    records?: KnownRecord[]
    placements?: Placement[]
    hasOtherPages?: boolean
  } = JSON.parse(stored ?? '{}')
  const { pages = [], records = [], placements = [], hasOtherPages = false } = rows
  const set: WorkingSet = {
    seriesHostId,
    hasOtherPages,
    pages: new Map(pages.map((page) => [page.urlKey, page])),
    records: new Map(records.map((record) => [record.id, record])),
    onPage: new Map(),
    ofRecord: new Map(),
    storedStates: new Map(records.map((record) => [record.id, record.state])),
    written: new Set(),
    moves: new Map(),
    versions: [],
    unsettled: new Set(),
    isProvisional: false,
  }
  for (const placement of placements) remember(set, placement)
  return set
}

/** Leaves nulls out of a row, though not out of its fields, since they are a third of the text. */
function rowsText(rows: object[]): string {
  return JSON.stringify(
    rows.map((row) => Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null))),
  )
}

/** Enough for the largest list of records to change entirely. */
const MOST_WRITTEN_BYTES = 200 * MB

/** Null if nothing has changed. Throws TooComplex before it makes text that is too long. */
export function writesOf(set: WorkingSet): RecordWrites | null {
  if (set.written.size + set.moves.size === 0) return null
  const states = { present: 0, gone: 0, unwatched: 0 }
  for (const { id, state } of set.written) {
    const stored = set.storedStates.get(id)
    if (stored) states[stored]--
    states[state]++
  }
  const changes: RecordWrites['changes'] = {}
  for (const { jobId, kind } of set.versions) {
    if (!jobId || !kind) continue
    const counts = (changes[jobId] ??= {})
    counts[kind] = (counts[kind] ?? 0) + 1
  }
  const written = [...set.written]
  const moves = [...set.moves.values()]
  if (sizeOf([written, set.versions]) > MOST_WRITTEN_BYTES) {
    throw new TooComplex(
      `The changes to its records come to more than the limit of ${MOST_WRITTEN_BYTES / MB} MB. Each holds its fields and the page's URL.`,
    )
  }
  return {
    added: rowsText(written.filter(({ id }) => !set.storedStates.has(id))),
    updated: rowsText(written.filter(({ id }) => set.storedStates.has(id))),
    placed: JSON.stringify(moves.flatMap(({ to }) => to ?? [])),
    removed: JSON.stringify(moves.filter(({ to }) => !to)),
    versions: JSON.stringify(set.versions),
    unsettled: JSON.stringify(Array.from(set.unsettled, (recordId) => ({ recordId }))),
    isProvisional: set.isProvisional,
    states,
    changes,
  }
}
