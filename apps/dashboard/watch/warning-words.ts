import type { HealthWarning, RuleSuggestion } from '../../client/index.ts'
import { counted, whole } from '../words/numbers.ts'
import { reasonTitle } from '../words/reasons.ts'

export function warningTitle({ code, field, host }: HealthWarning): string {
  const where = host ? ` at ${host}` : ''
  if (code === 'field_empty') return `Records${where} have lost their “${field}”`
  if (code === 'field_not_found') return `“${field}” is not found${where}`
  return reasonTitle(code) + where
}

export function evidenceWords({ matchedRecords, checkedRecords, checkedPages }: RuleSuggestion): string {
  return (
    `It finds the last good value in ${whole(matchedRecords)} of ${counted(checkedRecords, 'record')} ` +
    `checked, on ${counted(checkedPages, 'stored page')}.` +
    (matchedRecords < checkedRecords ? ' The others may have changed since.' : '')
  )
}
