import type { Repair } from '../reading/extract/suggest/repair.ts'
import type { Reason } from './outcomes.ts'

export const NO_SUGGESTION = {
  no_snapshots: 'No rule can be suggested, since the run has no snapshots of the pages that lack the field.',
  too_few:
    'No rule is suggested, since fewer than two records that lack the field have a last good value to check one on.',
  no_rule: 'No rule was found that reads the last good values in the new snapshots.',
  carried:
    'No rule can be suggested for a field that a link carries, or that belongs to the variants of a product.',
  too_complex:
    'No rule is suggested, since the snapshots could not be searched within the limits of time and memory.',
  not_tried: 'A rule has not been looked for yet, since other warnings came first. Read this again.',
}

export interface RuleSuggestion extends Repair {
  /** The index of the override that holds for the checked pages. */
  override?: number
}

/** What a `field_empty` warning gains when it is read. It is never stored. */
export type RepairOffer =
  { suggestion: RuleSuggestion } | { noSuggestion: Reason<keyof typeof NO_SUGGESTION> }

export function noSuggestion(code: keyof typeof NO_SUGGESTION): RepairOffer {
  return { noSuggestion: { code, message: NO_SUGGESTION[code] } }
}
