import type { FieldChange, FieldRecord, FieldValue, RecordChange } from '../../client/index.ts'
import { fieldTitle, inWords, nameField } from '../records/record-words.ts'
import { STOCK_TONES } from '../records/values.tsx'
import { valueText } from '../ui/value.tsx'
import { percentChange } from '../words/numbers.ts'
import { clipped, readableUrl, webUrl } from '../words/urls.ts'

const MOST_CHARACTERS = 160
const MOST_VALUES = 4
const LEAD_IN = 40

function namingField(fields: FieldRecord): string | undefined {
  return nameField(Object.keys(fields).filter((field) => valueText(fields[field]) !== ''))
}

export function changeName({ fields, key, pageUrl }: RecordChange): string {
  const field = namingField(fields)
  return valueText(field ? fields[field] : key) || readableUrl(pageUrl)
}

function textOf(field: string, value: FieldValue, others: unknown[]): string {
  const text = valueText(value, others)
  return field === 'availability' && STOCK_TONES.has(text) ? inWords(text) : text
}

/** A few values that say what a new or gone record is, besides its name. */
export function glimpse({ fields }: Pick<RecordChange, 'fields'>): string {
  const named = namingField(fields)
  return Object.entries(fields)
    .map(([field, value]) => [field, textOf(field, value, [])] as const)
    .filter(([field, text]) => field !== named && text !== '' && !webUrl(text))
    .slice(0, MOST_VALUES)
    .map(([field, text]) => `${fieldTitle(field)} ${clipped(text, 40)}`)
    .join(' · ')
}

/** Long texts are cut near their first difference, or both sides could look alike. */
export function excerpts({ field, before, after }: FieldChange): string[] {
  const [old, fresh] = [textOf(field, before, [after]), textOf(field, after, [before])]
  let shared = 0
  while (shared < old.length && old[shared] === fresh[shared]) shared++
  const from = shared > MOST_CHARACTERS - LEAD_IN ? shared - LEAD_IN : 0
  return [old, fresh].map(
    (text) => (from > 0 ? '…' : '') + clipped(text.slice(from), MOST_CHARACTERS) || 'empty',
  )
}

function isOfCurrency({ field }: FieldChange): boolean {
  return /currency/i.test(field)
}

/** The field that a single line shows: a number, since that is usually the price, and its currency if that changed. */
export function leadingEntries({ diff }: RecordChange): FieldChange[] {
  const first = diff.find(({ after }) => typeof after === 'number') ?? diff[0]
  return diff.filter((entry) => entry === first || isOfCurrency(entry))
}

/** Null where the two numbers may not measure the same thing. */
export function percentOf(
  entry: FieldChange,
  { diff, redirect }: Pick<RecordChange, 'diff' | 'redirect'>,
): string | null {
  if (redirect || diff.some(isOfCurrency)) return null
  return percentChange(entry.before, entry.after)
}
