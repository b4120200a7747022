import type { JobSpec } from '../jobs/spec.ts'
import { canonicalJson, keyOf } from '../keys.ts'
import type { FieldValue } from '../reading/extract/rules.ts'

export const RECORD_STATES = ['present', 'gone', 'unwatched'] as const
export const CHANGE_KINDS = ['new', 'changed', 'gone', 'back'] as const

export type RecordState = (typeof RECORD_STATES)[number]
export type ChangeKind = (typeof CHANGE_KINDS)[number]

export interface FieldChange {
  field: string
  before: FieldValue
  after: FieldValue
}

/** What a job found: the records that it saw, and its changes of each kind. */
export type RecordCounts = Record<'seen' | ChangeKind, number>

export const NO_RECORDS: RecordCounts = { seen: 0, new: 0, changed: 0, gone: 0, back: 0 }

// The keys below are stored. Never change them.

export function seriesKey(series: string): string {
  return keyOf(series)
}

/** Watches that send different headers are told different things, so each has records of its own. */
export function headersKey(headers: JobSpec['headers']): string {
  return keyOf(canonicalJson(headers))
}

export function seriesHostId(series: string, host: string, headers: string): string {
  return keyOf(series, host, headers)
}
