import { algorithmOf, type Basis, identify, type PackedObservation } from '../jobs/change.ts'
import type { FieldRecord, FieldValue } from '../reading/extract/rules.ts'
import { differsOnlyAtMarks } from '../reading/redaction/marks.ts'
import { redactText } from '../reading/redaction/text.ts'

export interface Restatement {
  /** The baseline, from an earlier version of the redaction. */
  last: PackedObservation
  /** The new page by that version, and by today's. */
  twin: PackedObservation
  now: PackedObservation
  /** The fields that a link carried here. They have no twin, since today's redaction read the link's page. */
  carried: string[]
}

type FieldBasis = Extract<Basis, { fields: unknown }>

function isEqual(one: unknown, other: unknown): boolean {
  return JSON.stringify(one ?? null) === JSON.stringify(other ?? null)
}

/** An old value is shown in diffs and alerts, so it loses what today's patterns find. */
function redactValue(value: FieldValue): FieldValue {
  if (Array.isArray(value)) return value.map((item) => (typeof item === 'string' ? redactText(item) : item))
  return typeof value === 'string' ? redactText(value) : value
}

/** The key stays, since the record is known by it. */
function redactRecord(record: FieldRecord, key: string | undefined): FieldRecord {
  return Object.fromEntries(
    Object.entries(record).map(([field, value]) => [field, field === key ? value : redactValue(value)]),
  )
}

function restateFingerprint(last: string, twin: string, now: string): string {
  if (last === twin) return now
  // It differs from its twin, and must still be compared if today's redaction gives the page another tag.
  const tag = algorithmOf(last)
  return tag === algorithmOf(twin) ? algorithmOf(now) + last.slice(tag.length) : last
}

function restateRecords(
  { last, twin, now, carried }: Restatement,
  then: FieldBasis,
  today: FieldBasis,
): FieldRecord[] {
  const olds: FieldRecord[] = JSON.parse(last.records)
  const twins: FieldRecord[] = JSON.parse(twin.records)
  const news: FieldRecord[] = JSON.parse(now.records)
  // The rules match other items now, so only the whole can be told to be the same.
  if (twins.length !== news.length)
    return last.records === twin.records ? news : olds.map((old) => redactRecord(old, today.key))

  const isComparable = (field: string): boolean => then.fields[field] === today.fields[field]
  const { key } = today
  const restated = (old: FieldRecord, at: number): FieldRecord => {
    const entries = Object.entries(news[at]!).map(([field, value]): [string, FieldValue] => {
      const was = old[field] ?? null
      const twinValue = twins[at]![field]
      if (!isComparable(field) || isEqual(was, twinValue)) return [field, value]
      // One reviewer may have followed another, which today's redaction would not have seen.
      const isRedactedOtherwise = carried.includes(field) || !isEqual(twinValue, value)
      return [field, isRedactedOtherwise && differsOnlyAtMarks(was, value) ? value : redactValue(was)]
    })
    return Object.fromEntries(entries)
  }

  // A page has one set of carried fields, so they tell none of its records from another.
  const pairedBy = key !== undefined && carried.includes(key) ? undefined : key
  const places = new Map(Array.from(identify(twins, pairedBy).keys(), (identity, at) => [identity, at]))
  const known = identify(olds, pairedBy)
  // Where the key was read in another way, nothing can be said of a record that has no match.
  if (key !== undefined && (then.key !== key || !isComparable(key))) {
    return Array.from(places, ([identity, at]) => {
      const old = known.get(identity)
      return old ? restated(old.record, at) : news[at]!
    })
  }
  return Array.from(known, ([identity, { record }]) => {
    const at = places.get(identity)
    return at === undefined ? redactRecord(record, key) : restated(record, at)
  })
}

/**
 * The baseline as today's redaction would have left it. What is the same as in the twin has not changed on the site,
 * and so takes today's value. The rest keeps its own, and will be found to differ. Null if they cannot be compared.
 */
export function restateBaseline(input: Restatement): PackedObservation | null {
  const { last, twin, now } = input
  const subject = isEqual(last.basis.subject, twin.basis.subject) ? now.basis.subject : last.basis.subject
  if ('body' in last.basis && 'body' in twin.basis && 'body' in now.basis) {
    // For most pages, the fingerprint of format 1 is the hash of the body.
    const isSameBody = last.basis.body === twin.basis.bodyHash
    const body = isSameBody
      ? now.basis.body
      : restateFingerprint(last.basis.body, twin.basis.body, now.basis.body)
    return { records: last.records, basis: { ...last.basis, subject, body } }
  }
  if (!('fields' in last.basis && 'fields' in now.basis)) return null
  // With no field in common, these may be the records of a job that keeps personal data.
  const { fields } = last.basis
  if (Object.entries(now.basis.fields).every(([field, rule]) => fields[field] !== rule)) return null
  const records = JSON.stringify(restateRecords(input, last.basis, now.basis))
  return { records, basis: { ...last.basis, subject } }
}
