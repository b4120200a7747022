import { foldSpaces } from '../../html/text.ts'
import type { FieldType } from '../fields.ts'
import type { Page } from '../page.ts'
import type { FieldValue } from '../rules.ts'
import { parseDate } from '../values/date.ts'
import { withPlainDigits } from '../values/digits.ts'
import { amountsIn, parseNumber } from '../values/number.ts'
import type { Scalar } from '../values/values.ts'
import { webUrl } from '../values/web-url.ts'
import { isCodeField, isPriceField } from './meaning.ts'

export type Example = Scalar | Scalar[]

/** What a rule has to read. Without `all` there is one value. */
export interface Wanted {
  field: string
  type: FieldType
  all: boolean
  values: Scalar[]
}

/** `loose`: it differs in letter case or spacing, or adds a time to the day. `more`: a list has further entries. */
export type Fit = 'exact' | 'loose' | 'more'

/** A date with no other words round it than a weekday, a time or a zone. */
const ONLY_DATE = /^(?:\p{L}+\.?,? )?\d.{4,40}?[\d年日일.](?: ?\p{L}{1,3}\.?)?$/u

/** The text without the differences that people make when they type what they see. */
export function comparable(text: string): string {
  return foldSpaces(text.normalize('NFKC'))
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[‐-―]/g, '-')
    .replaceAll(' ', '')
}

function isAmount(field: string, text: string): boolean {
  const plain = withPlainDigits(text)
  const [amount, other] = amountsIn(plain, null)
  if (!amount || other || isCodeField(field)) return false
  const rest = (plain.slice(0, amount.start) + plain.slice(amount.end)).replace(amount.sign ?? '', '')
  // Digits alone are more often a code, whose leading zeros matter.
  return isPriceField(field) || (/^[\s,.-]*$/.test(rest) && !/^\d+$|\d \d+$|\d-/.test(plain))
}

function isDate(text: string): boolean {
  // In "Report 4 March 2025" the first word is no part of the date.
  return ONLY_DATE.test(text) && !(/^\p{L}+ \d/u.test(text) && parseDate(text.replace(/^\S+/, ''), null))
}

/** What else than text an example may stand for, the likeliest first. */
function readingsOf(field: string, example: Scalar, page: Page): [FieldType, Scalar | null][] {
  if (typeof example !== 'string') return [[typeof example === 'number' ? 'number' : 'boolean', example]]
  const text = foldSpaces(example)
  if (/^(?:https?:\/|\.{0,2})\/\S*$/i.test(text)) return [['url', webUrl(text, page.baseUrl)]]
  if (/^(?:true|false)$/i.test(text)) return [['boolean', /^t/i.test(text)]]
  const date = isDate(text) && !isCodeField(field) ? parseDate(text, page.locale()) : null
  if (date) return [['date', date]]
  if (!isAmount(field, text)) return []
  // Whoever typed "1.299" need not write numbers as the page does.
  const numbers = new Set([page.locale(), 'en', 'de'].map((locale) => parseNumber(text, locale)))
  return Array.from(numbers, (number) => ['number', number])
}

/** The ways to take an example, the likeliest first. The entries of a list are all taken in one way. */
export function wantedFor(field: string, example: Example, page: Page): Wanted[] {
  const all = Array.isArray(example)
  const entries = [example].flat().map((entry) => readingsOf(field, entry, page))
  const typed = (entries[0] ?? []).flatMap(([type], index): Wanted[] => {
    const values = entries.flatMap((readings) => {
      const alike = readings.filter(([other]) => other === type)
      return (alike[index] ?? alike[0])?.[1] ?? []
    })
    return values.length === entries.length ? [{ field, type, all, values }] : []
  })
  const texts = [example].flat().map((entry) => foldSpaces(String(entry)))
  return all || typeof example === 'string' ? [...typed, { field, type: 'text', all, values: texts }] : typed
}

export function isAlike(read: Scalar | null | undefined, value: Scalar, type: FieldType): boolean {
  if (typeof read !== 'string' || typeof value !== 'string' || type === 'url') return read === value
  return type === 'date' ? read.startsWith(value) : comparable(read) === comparable(value)
}

/** How well what a rule has read fits. Null if it does not. */
export function fitOf(read: FieldValue | undefined, { values, type }: Wanted): Fit | null {
  const found = [read].flat()
  if (!values.every((value) => found.some((one) => isAlike(one, value, type)))) return null
  if (found.length > values.length) return 'more'
  return values.every((value, index) => found[index] === value) ? 'exact' : 'loose'
}

/** A value such as 5 or true stands on most pages, for one reason or another. */
export function isCommon({ values: [value], all }: Wanted): boolean {
  return !all && (typeof value === 'boolean' || String(value).length <= 2)
}

/** A quick test that rules out most texts that cannot hold the first value. */
export function quickTest({ type, values: [value = ''] }: Wanted): (text: string) => boolean {
  const written = String(value)
  if (type === 'boolean') return (text) => text.length <= 30
  if (type === 'date') return (text) => /\p{Nd}/u.test(text)
  if (type === 'url') return (text) => /[/.?]|^\S+$/.test(text)
  if (type === 'number') {
    const digits = written.replace(/\D/g, '').replace(/^0+|0+$/g, '')
    return (text) => withPlainDigits(text).replace(/\D/g, '').includes(digits)
  }
  const words = type === 'markdown' ? written.replace(/\]\(.*?\)|\d+\. /g, '*') : written
  // Only a plain part is looked for, since the rest may be escaped or marked up.
  const parts = words.match(/[\p{L}\p{N}]+/gu) ?? ['']
  const longest = comparable(parts.reduce((best, part) => (part.length > best.length ? part : best)))
  return (text) => text.normalize('NFKC').toLowerCase().includes(longest)
}
