import type { ExtractRules, FieldRecord, JobRequest, Sample } from '../../client/index.ts'
import { counted } from '../words/numbers.ts'

const FRESH_MS = 2 * 60_000

/** What a run would read a page with. */
export interface Trial {
  extract?: ExtractRules
  redactSelectors?: string[]
  inputs?: Record<string, unknown>
  /** What the user may not expect of that. */
  notes: string[]
}

/** A shop's own options that name no shop yet are left out. */
export function overridesIn({ overrides = [] }: Partial<JobRequest>): NonNullable<JobRequest['overrides']> {
  return overrides.filter(({ host, include }) => host || include?.length)
}

function inputsAt(url: string, { urls = [] }: Partial<JobRequest>): Trial['inputs'] {
  const entry = urls.find((one) => typeof one === 'object' && one.url === url)
  return typeof entry === 'object' ? { ...Object(entry.meta), ...entry.inputs } : undefined
}

function laidOver(rules: ExtractRules | undefined, own: ExtractRules): ExtractRules {
  return { ...rules, ...own, fields: { ...rules?.fields, ...own.fields } }
}

export function trialOf(
  rules: ExtractRules | undefined,
  options: Partial<JobRequest>,
  typedUrl: string,
  found: Sample | undefined,
): Trial {
  const override = overridesIn(options)[found?.override ?? -1]
  const extract = override?.extract ? laidOver(rules, override.extract) : rules
  // In the editor of a shop's own rules, they are in `rules` already.
  const isChanged = override?.extract && JSON.stringify(extract) !== JSON.stringify(laidOver(rules, {}))
  return {
    extract,
    redactSelectors: override?.redactSelectors ?? options.redactSelectors,
    inputs: inputsAt(typedUrl, options),
    notes: isChanged ? ['This site has rules of its own, which are laid over these.'] : [],
  }
}

/** People type what the site shows now. An older copy may have other values, or another design. */
export function suitsExamples({ lastSeenAt }: { lastSeenAt: string }, now: number): boolean {
  return now - Date.parse(lastSeenAt) < FRESH_MS
}

function isEmpty(value: FieldRecord[string] | undefined): boolean {
  return [value ?? []].flat().length === 0
}

/** A run makes no record that has no value at all. */
export function withValues(records: FieldRecord[]): FieldRecord[] {
  return records.filter((record) => !Object.values(record).every(isEmpty))
}

/** Why a run could not follow each of these records from one day to the next. */
export function keyDoubts(records: FieldRecord[], extract: ExtractRules): string[] {
  const { variants, each, key = variants && !each ? 'variant' : undefined } = extract
  if (records.length < 2) return []
  if (!key) return ['No field identifies the items, so one that only moves in the list will look changed.']
  const keys = records.map((record) => record[key]).filter((value) => !isEmpty(value))
  const lacking = records.length - keys.length
  const repeats = keys.length - new Set(keys.map(String)).size
  return [
    lacking > 0 && `“${key}” is empty in ${counted(lacking, 'record')}, which will go by position instead.`,
    repeats > 0 &&
      `“${key}” repeats in ${counted(repeats, 'record')}. Those that share it are stored as one.`,
  ].flatMap((doubt) => doubt || [])
}
