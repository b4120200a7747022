import type { FieldChange, FieldRecord, RecordChange } from '../../client/index.ts'
import { valueText } from '../ui/value.tsx'
import { percentChange } from '../words/numbers.ts'
import { clipped, webUrl, withoutScheme } from '../words/urls.ts'

const MOST_CHARACTERS = 160
const MOST_VALUES = 4
const LEAD_IN = 40
const NAMING_FIELDS = ['name', 'title', 'headline']

function namingField(fields: FieldRecord): string | undefined {
  return NAMING_FIELDS.find((field) => valueText(fields[field]) !== '')
}

export function changeName({ fields, key, pageUrl }: RecordChange): string {
  const field = namingField(fields)
  return valueText(field ? fields[field] : key) || withoutScheme(pageUrl)
}

/** A few values that say what a new or gone record is, besides its name. */
export function glimpse({ fields }: RecordChange): string {
  const named = namingField(fields)
  return Object.entries(fields)
    .map(([field, value]) => [field, valueText(value, [])] as const)
    .filter(([field, text]) => field !== named && text !== '' && !webUrl(text))
    .slice(0, MOST_VALUES)
    .map(([field, text]) => `${field} ${clipped(text, 40)}`)
    .join(' · ')
}

/** Long texts are cut near their first difference, or both sides could look alike. */
export function excerpts({ before, after }: FieldChange): string[] {
  const [old, fresh] = [valueText(before, [after]), valueText(after, [before])]
  let shared = 0
  while (shared < old.length && old[shared] === fresh[shared]) shared++
  const from = shared > MOST_CHARACTERS - LEAD_IN ? shared - LEAD_IN : 0
  return [old, fresh].map(
    (text) => (from > 0 ? '…' : '') + clipped(text.slice(from), MOST_CHARACTERS) || 'empty',
  )
}

/** Null where the two numbers may not measure the same thing. `diff` is all that changed in the record. */
export function percentOf(entry: FieldChange, { diff }: { diff: FieldChange[] }): string | null {
  if (diff.some(({ field }) => /currency/i.test(field))) return null
  return percentChange(entry.before, entry.after)
}
