import type { FieldRecord, FieldValue } from '../reading/extract/rules.ts'

/** What makes two observations of a URL comparable. */
export type Basis =
  /** A key of the rules behind each field, and the field that identifies a record. */
  | { fields: Record<string, string>; key?: string }
  /** The body's fingerprint, and the variant in which it was asked for. */
  | { body: string; variant: string }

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
}

/** Records by identity: the key's value and its occurrence, or the position where there is no key. */
function identify(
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

/** Compares only what was read in the same way both times, so that an edited rule is never a change. */
export function compare(before: Observation, after: Observation): Comparison {
  const old = before.basis
  const fresh = after.basis
  if ('body' in old || 'body' in fresh) {
    const differs =
      'body' in old && 'body' in fresh && old.variant === fresh.variant && old.body !== fresh.body
    return { change: differs ? 'changed' : 'unchanged', diff: [] }
  }
  const fields = Object.keys(fresh.fields).filter((field) => old.fields[field] === fresh.fields[field])
  const key = fields.find((field) => field === fresh.key)
  const diff = diffRecords(before.records, after.records, fields, key)
  return { change: diff.length > 0 ? 'changed' : 'unchanged', diff }
}
