import { keyOf } from '../keys.ts'
import { fieldNames, fieldRanges, fieldSignatures } from '../reading/extract/fields.ts'
import type { ExtractRules, FieldRecord } from '../reading/extract/rules.ts'
import { unfoundWarnings } from './unfound-fields.ts'

export interface FieldTally {
  /** Includes `outOfRange`. */
  filled: number
  empty: number
  outOfRange: number
}

export type FieldTallies = Record<string, FieldTally>

export const WARNING_CODES = [
  'field_empty',
  'field_not_found',
  'copies_differ',
  'many_missing',
  'pages_unsure',
  'pages_left',
  'values_unsure',
] as const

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
  warnings: HealthWarning[]
}

/** Each field in the last run that found it healthy. `warnedUnder` is a key of the rule that has failed since. */
export type HealthyTallies = Record<string, FieldTally & { warnedUnder?: string }>

/** A field gets a warning when its fill rate falls by this fraction of the previous rate. */
const MARKED_FALL = 0.25

/** The tallies with a zero for each field that no record has been counted for. */
export function completeTallies(tallies: FieldTallies, names: string[]): FieldTallies {
  const counted = new Map(Object.entries(tallies))
  return Object.fromEntries(
    names.map((name) => [name, counted.get(name) ?? { filled: 0, empty: 0, outOfRange: 0 }]),
  )
}

/** Counts one page's records. Of the fields that `carries` read, only those that reached the page count. */
export function tallyRecords(
  rules: ExtractRules | undefined,
  records: FieldRecord[],
  carries: ExtractRules[] = [],
): FieldTallies {
  const tallies = completeTallies({}, [...fieldNames(rules ?? {}), ...Object.keys(records[0] ?? {})])
  const ranges: ReturnType<typeof fieldRanges> = Object.assign(
    {},
    ...[...carries, rules ?? {}].map(fieldRanges),
  )
  for (const [name, tally] of Object.entries(tallies)) {
    // A listing in which `each` matches nothing is the commonest sign of a redesign.
    if (records.length === 0) tally.empty++
    const { min = -Infinity, max = Infinity } = ranges[name] ?? {}
    for (const record of records) {
      const value = record[name] ?? []
      const values = Array.isArray(value) ? value : [value]
      tally[values.length > 0 ? 'filled' : 'empty']++
      if (values.some((one) => typeof one === 'number' && (one < min || one > max))) tally.outOfRange++
    }
  }
  return tallies
}

export function addTallies(sum: FieldTallies, more: FieldTallies): FieldTallies {
  const known = new Map(Object.entries(sum))
  for (const [name, { filled, empty, outOfRange }] of Object.entries(more)) {
    const old = known.get(name) ?? { filled: 0, empty: 0, outOfRange: 0 }
    known.set(name, {
      filled: old.filled + filled,
      empty: old.empty + empty,
      outOfRange: old.outOfRange + outOfRange,
    })
  }
  return Object.fromEntries(known)
}

function totalOf(tally: FieldTally | undefined): number {
  return tally ? tally.filled + tally.empty : 0
}

function percent({ filled, empty }: FieldTally): string {
  return `${Math.round((100 * filled) / (filled + empty))}%`
}

/** A run so small that not one whole record is lacking proves nothing. */
function hasFallen(now: FieldTally, before: FieldTally): boolean {
  const expected = (before.filled * totalOf(now)) / totalOf(before)
  return now.filled < expected * (1 - MARKED_FALL) && expected - now.filled >= 1
}

/** The fields that are found much less often than they were. `host` is null where a whole job is judged. */
export function fieldWarnings(
  now: FieldTallies,
  earlier: FieldTallies,
  host: string | null,
): HealthWarning[] {
  const healthy = new Map(Object.entries(earlier))
  return Object.entries(now).flatMap(([field, tally]): HealthWarning[] => {
    const before = healthy.get(field)
    if (!before || !hasFallen(tally, before)) return []
    const [where, when] = host === null ? ['', 'last run'] : [` at ${host}`, 'last healthy run']
    const message =
      `"${field}" was found in ${percent(tally)} of records${where}, against ${percent(before)} in the ${when}. ` +
      'The site may have changed: check the rule against a fresh snapshot.'
    return [{ code: 'field_empty', host, field, message }]
  })
}

/** Judges a host's fields against their last healthy run, and gives what to judge the next run against. */
export function judgeFields(
  host: string,
  now: FieldTallies,
  stored: HealthyTallies,
  rules: ExtractRules[],
): { warnings: HealthWarning[]; healthy: HealthyTallies } {
  const signatures = rules.map((one) => new Map(Object.entries(fieldSignatures(one))))
  const ruleOf = (field: string): string =>
    keyOf(...new Set(signatures.flatMap((ofRules) => ofRules.get(field) ?? []))).slice(0, 8)
  // Whoever edits the rule of a field with a warning has seen to it.
  const earlier = Object.entries(stored).filter(
    ([field, { warnedUnder = ruleOf(field) }]) => warnedUnder === ruleOf(field),
  )
  const warnings = fieldWarnings(now, Object.fromEntries(earlier), host)
  const healthy = new Map(earlier)
  for (const [field, tally] of Object.entries(now)) {
    const before = healthy.get(field)
    const isWarned = warnings.some((warning) => warning.field === field)
    // A run over a few of the pages is no measure for all of them.
    const isKept = before && (isWarned || totalOf(tally) < totalOf(before) / 2)
    healthy.set(field, isKept ? { ...before, warnedUnder: isWarned ? ruleOf(field) : undefined } : tally)
  }
  const wasFound = new Set(earlier.flatMap(([field, { filled }]) => (filled > 0 ? field : [])))
  const unfound = unfoundWarnings(now, rules, host).filter(({ field }) => !wasFound.has(field))
  return { warnings: [...warnings, ...unfound], healthy: Object.fromEntries(healthy) }
}
