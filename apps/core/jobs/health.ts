import { fieldNames, fieldRanges } from '../reading/extract/fields.ts'
import type { ExtractRules, FieldRecord } from '../reading/extract/rules.ts'

export interface FieldTally {
  /** Includes `outOfRange`. */
  filled: number
  empty: number
  outOfRange: number
}

export type FieldTallies = Record<string, FieldTally>

export interface FieldWarning {
  field: string
  message: string
}

export const WARNING_CODES = ['field_empty', 'copies_differ', 'many_missing', 'pages_unsure'] as const

/** Something at a host that a person should look at. It never quotes crawled text. */
export interface HealthWarning {
  code: (typeof WARNING_CODES)[number]
  /** Null where the whole job was judged. */
  host: string | null
  /** Empty where it is not about one field. */
  field: string
  message: string
}

export interface FieldHealth {
  fields: FieldTallies
  warnings: FieldWarning[]
}

/** A field gets a warning when its fill rate falls by this fraction of the previous rate. */
const MARKED_FALL = 0.25

/** The tallies with a zero for each field that no record has been counted for. */
export function completeTallies(tallies: FieldTallies, rules: ExtractRules | undefined): FieldTallies {
  const counted = new Map(Object.entries(tallies))
  const names = rules ? fieldNames(rules) : []
  return Object.fromEntries(
    names.map((name) => [name, counted.get(name) ?? { filled: 0, empty: 0, outOfRange: 0 }]),
  )
}

/** Counts one page's records into tallies made by `completeTallies`. */
export function tallyRecords(tallies: FieldTallies, rules: ExtractRules, records: FieldRecord[]): void {
  const ranges = fieldRanges(rules)
  for (const [name, tally] of Object.entries(tallies)) {
    // A listing in which `each` matches nothing is the commonest sign of a redesign.
    if (records.length === 0) tally.empty++
    const { min = -Infinity, max = Infinity } = ranges[name] ?? {}
    for (const record of records) {
      const values = [record[name] ?? []].flat()
      tally[values.length > 0 ? 'filled' : 'empty']++
      if (values.some((value) => typeof value === 'number' && (value < min || value > max)))
        tally.outOfRange++
    }
  }
}

function filledShare(tally: FieldTally | undefined): number | null {
  const total = tally ? tally.filled + tally.empty : 0
  return tally && total > 0 ? tally.filled / total : null
}

function percent(share: number): string {
  return `${Math.round(share * 100)}%`
}

export function healthWarnings(now: FieldTallies, lastRun: FieldTallies): FieldWarning[] {
  return Object.entries(now).flatMap(([field, tally]) => {
    const share = filledShare(tally)
    const before = filledShare(lastRun[field])
    if (share === null || before === null || share >= before * (1 - MARKED_FALL)) return []
    const message =
      `"${field}" was found in ${percent(share)} of records, against ${percent(before)} in the last run. ` +
      'The site may have changed: check the rule against a fresh snapshot.'
    return [{ field, message }]
  })
}
