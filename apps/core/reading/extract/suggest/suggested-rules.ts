import type { FieldRecord, FieldRule } from '../rules.ts'
import type { Candidate } from './candidates.ts'
import { inWords } from './doubts.ts'
import { alternativesIn, type Alternative } from './find.ts'

export const SUGGESTION_WARNINGS = [
  'not_found',
  'personal_data',
  'not_tried',
  'weak_rule',
  'ambiguous',
] as const

export interface SuggestionWarning {
  field: string
  code: (typeof SUGGESTION_WARNINGS)[number]
  message: string
}

export interface SuggestedRules {
  fields: Record<string, FieldRule>
  /** What each rule reads where the examples stand. */
  values: FieldRecord
  alternatives: Record<string, Alternative[]>
  warnings: SuggestionWarning[]
}

export function noRules(): SuggestedRules {
  return { fields: {}, values: {}, alternatives: {}, warnings: [] }
}

/** Adds the best of the candidates. */
export function addRule(suggested: SuggestedRules, field: string, candidates: Candidate[]): void {
  const [best] = candidates
  if (!best) return
  suggested.fields[field] = best.rule
  suggested.values[field] = best.read
  suggested.alternatives[field] = alternativesIn(candidates)
  if (best.doubts.length === 0) return
  const message = `The rule for "${field}" is weak. ${inWords(best.doubts).join(' ')}`
  suggested.warnings.push({ field, code: 'weak_rule', message })
}
