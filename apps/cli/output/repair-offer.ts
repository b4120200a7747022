import type { RuleSuggestion } from '../../core/jobs/repair-offer.ts'

interface Offered {
  field: string
  suggestion?: RuleSuggestion
  noSuggestion?: { message: string }
}

/** The rule that a warning offers, written as it stands in `extract`, or why there is none. */
export function offerLines({ field, suggestion, noSuggestion }: Offered): string[] {
  if (!suggestion) return noSuggestion ? [`    ${noSuggestion.message}`] : []
  const { rule, each, override, matchedRecords, checkedRecords, doubts } = suggestion
  const place = override === undefined ? 'extract' : `overrides.${override}.extract`
  return [
    `    This finds the last good value in ${matchedRecords} of ${checkedRecords} records checked. To use it, put it in ${place}:`,
    `    ${JSON.stringify({ each, fields: { [field]: rule } })}`,
    ...doubts.map((doubt) => `    ${doubt}`),
  ]
}
