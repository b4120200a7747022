import type { ExtractRules } from '../reading/extract/rules.ts'
import type { FieldTallies, HealthWarning } from './health.ts'

/** What each preset is used for. Many sites lack its other fields. */
const MAIN_FIELDS = { product: 'price', jobPosting: 'title', article: 'markdown' }

function isEmpty(tallies: FieldTallies, field: string): boolean {
  return Object.hasOwn(tallies, field) && tallies[field]?.filled === 0 && tallies[field].empty > 0
}

function ownFields(rules: ExtractRules[]): [name: string, type: string | undefined][] {
  return rules
    .flatMap(({ fields = {} }) => Object.entries(fields))
    .map(([name, rule]) => [name, typeof rule === 'string' ? undefined : rule.type])
}

/** The fields that were asked for by name or as a preset's main one, and that no record has. */
export function emptyFields(tallies: FieldTallies, rules: ExtractRules[]): string[] {
  const asked = [...mainFields(rules), ...ownFields(rules).map(([name]) => name)]
  return [...new Set(asked)].filter((field) => isEmpty(tallies, field))
}

function mainFields(rules: ExtractRules[]): string[] {
  return rules.flatMap(({ preset }) => (preset ? MAIN_FIELDS[preset] : []))
}

/** Those without which the records are of no use. Another, such as a sale price, may rightly be empty everywhere. */
function vitalEmptyFields(tallies: FieldTallies, rules: ExtractRules[]): string[] {
  const empty = emptyFields(tallies, rules)
  if (Object.values(tallies).every(({ filled }) => filled === 0)) return empty
  const numbers = ownFields(rules).flatMap(([name, type]) => (type === 'number' ? name : []))
  const hasNumber = ['price', ...numbers].some((field) => tallies[field]?.filled)
  const vital = ['price', ...mainFields(rules), ...(hasNumber ? [] : numbers)]
  return empty.filter((field) => vital.includes(field))
}

/** These need no earlier run to compare with. `host` is null where a whole job is judged. */
export function unfoundWarnings(
  tallies: FieldTallies,
  rules: ExtractRules[],
  host: string | null,
): HealthWarning[] {
  const where = host === null ? '' : ` at ${host}`
  return vitalEmptyFields(tallies, rules).map((field) => ({
    code: 'field_not_found',
    host,
    field,
    message: `"${field}" was found in no record${where}. Check its rule against one of the pages.`,
  }))
}
