import type { FieldRecord, FieldValue } from '../reading/extract/rules.ts'
import type { Subject } from '../reading/subject/subject.ts'

/** What makes two observations of a URL comparable. */
export type Basis =
  /** A key of the rules behind each field, and the field that identifies a record. */
  (
    | { fields: Record<string, string>; key?: string }
    /** The body's fingerprint, and the variant in which it was asked for. */
    | { body: string; variant: string }
  ) &
    Partial<BasisNotes>

/** What format 1 did not store. */
export interface BasisNotes {
  /** The version of the code that read the page. */
  reader: string
  /** The version of the redaction in that code. */
  redaction: number
  bodyHash: string
  /** For a page that was read from a snapshot: when that was fetched. */
  storedAt: number
  subject: Subject | null
  /** It has links to follow; says `nofollow`; or says that where records may lie behind them. */
  links: 'followed' | 'nofollow' | 'hidden'
  /** The warning that its redirect was given. It stands for as long as the redirect does. */
  doubt: string
  /** The number of records, and a digest of them in the order in which they were last seen. */
  count: number
  digest: string
  /** They are stored in another order. */
  isReordered: boolean
}

export interface Observation {
  records: FieldRecord[]
  basis: Basis
}

export interface Difference {
  record: FieldValue
  field: string
  before: FieldValue
  after: FieldValue
}

export interface Comparison {
  change: 'changed' | 'unchanged'
  diff: Difference[]
  /** Something was read in another way before, and so could not be compared. */
  isPartial: boolean
}

/** Records by identity: the key's value and its occurrence, or the position where there is no key. */
export function identify(
  records: FieldRecord[],
  key: string | undefined,
): Map<string, { label: FieldValue; record: FieldRecord }> {
  const occurrences = new Map<string, number>()
  return new Map(
    records.map((record, index) => {
      const value = key === undefined ? null : (record[key] ?? null)
      const text = JSON.stringify(value)
      const nth = occurrences.get(text) ?? 0
      occurrences.set(text, nth + 1)
      return [`${nth} ${text}`, { label: value ?? index, record }]
    }),
  )
}

function diffRecords(
  before: FieldRecord[],
  after: FieldRecord[],
  fields: string[],
  key: string | undefined,
): Difference[] {
  const old = identify(before, key)
  const fresh = identify(after, key)
  const diff: Difference[] = []
  for (const [identity, { label }] of new Map([...old, ...fresh])) {
    const was = old.get(identity)?.record
    const is = fresh.get(identity)?.record
    for (const field of fields) {
      const entry = { record: label, field, before: was?.[field] ?? null, after: is?.[field] ?? null }
      if (!was || !is || JSON.stringify(entry.before) !== JSON.stringify(entry.after)) diff.push(entry)
    }
  }
  return diff
}

/** A fingerprint starts with the version of its algorithm, except in format 1. */
export function algorithmOf(fingerprint: string): string {
  return fingerprint.slice(0, fingerprint.indexOf(':') + 1)
}

/** Whether two observations were made by the same rules and code. */
export function isSameBasis(old: Basis, fresh: Basis): boolean {
  if (old.reader !== fresh.reader) return false
  if ('body' in old || 'body' in fresh)
    return 'body' in old && 'body' in fresh && old.variant === fresh.variant
  return old.key === fresh.key && JSON.stringify(old.fields) === JSON.stringify(fresh.fields)
}

/** A tag may also depend on the content. So where the same code has read both as they came, another tag is a change. */
function compareBodies(old: Basis, fresh: Basis, isReread: boolean): Comparison {
  const unchanged = { change: 'unchanged' as const, diff: [] }
  if (!('body' in old && 'body' in fresh) || old.variant !== fresh.variant)
    return { ...unchanged, isPartial: true }
  // For most pages, the fingerprint of format 1 is the hash of the body.
  const isByOtherCode = isReread || old.reader === undefined || old.reader !== fresh.reader
  if (isByOtherCode && algorithmOf(old.body) !== algorithmOf(fresh.body))
    return { ...unchanged, isPartial: old.body !== fresh.bodyHash }
  return { change: old.body === fresh.body ? 'unchanged' : 'changed', diff: [], isPartial: false }
}

/** Compares only what was read in the same way both times, so that an edited rule is never a change. */
export function compare(before: Observation, after: Observation, isReread: boolean = false): Comparison {
  const old = before.basis
  const fresh = after.basis
  if ('body' in old || 'body' in fresh) return compareBodies(old, fresh, isReread)
  const names = Object.keys(fresh.fields)
  const fields = names.filter((field) => old.fields[field] === fresh.fields[field])
  const key = fields.find((field) => field === fresh.key)
  const diff = diffRecords(before.records, after.records, fields, key)
  return { change: diff.length > 0 ? 'changed' : 'unchanged', diff, isPartial: fields.length < names.length }
}

/** An observation whose records are JSON text. */
export interface PackedObservation {
  records: string
  basis: Basis
}

export interface PageComparison extends Comparison {
  /** The baseline has just these records, though perhaps in another order. */
  hasSameRecords: boolean
  isReordered: boolean
}

/** `reread` is the baseline's snapshot as today's rules read it, where those differ and it is still there. */
export function diffPage(input: {
  baseline: PackedObservation
  reread: PackedObservation | null
  now: PackedObservation
}): PageComparison {
  const unpack = ({ records, basis }: PackedObservation): Observation => ({
    records: JSON.parse(records),
    basis,
  })
  const [baseline, now] = [unpack(input.baseline), unpack(input.now)]
  const before = baseline.records.map((record) => JSON.stringify(record))
  const after = now.records.map((record) => JSON.stringify(record))
  const hasSameRecords = before.toSorted().join() === after.toSorted().join()
  const isReordered = hasSameRecords && before.join() !== after.join()
  return {
    ...(input.reread ? compare(unpack(input.reread), now, true) : compare(baseline, now)),
    hasSameRecords,
    isReordered,
  }
}
