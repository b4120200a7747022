import { createRequire } from 'node:module'
import { redactCalled } from './called-numbers.ts'
import { redactCards } from './cards.ts'
import { type Edit, PHONE_MARK } from './edits.ts'
import { glyphsBetween } from './escapes.ts'
import { isNoPhoneNumber } from './not-numbers.ts'
import { type ScannedText, search } from './scanned-text.ts'
import { type Candidate, candidatesFrom, longest, mark } from './written-number.ts'

const PLUS_SIGN = search(
  /(?:[+＋]|&(?:amp;)?(?:#0{0,5}43;|#x0{0,4}2b;|plus;)|%2b|\\u002b)(?=[ (]?[1-9]|&[#n]|\u00a0|<)/i,
  ['+', '＋', '&amp;', '&#0', '&#43', '&#x', '&plus;', '%2b', '\\u00'],
)
/** Places where the text itself says that a phone number follows, so that a national one is known too. */
const ANNOUNCEMENTS = [
  search(/\b(?:tel|callto|sms|fax)\.?:(?=[ /]{0,2}[\d+(%&\\])(?:\/\/)?/i, ['tel', 'callto', 'sms', 'fax']),
  search(
    /(?:(?<=["_-]|tele|cell)phone|(?<!"i)Phone)(?:_?[nN]umber)?\\?"\s{0,40}:\s{0,40}(?:\[\s{0,80})?\\?"/,
    ['phone'],
  ),
  search(
    /(?:(?<=item)prop|property)=["']?(?:schema:)?(?:telephone|faxNumber)\b[^<>]{0,200}?(?:\scontent=["']|>\s{0,200})/i,
    ['prop'],
  ),
  search(/(?<=\?)phone=|(?<=<(?:tele)?)phone>/, ['phone']),
  search(/faxNumber\\?"\s{0,40}:\s{0,40}\\?"/, ['fax']),
  search(/wa\.me\\?\//, ['wa.me']),
]
export const PHONE_WORD = String.raw`(?:\b(?:t[eé]l(?:f|[eé](?:phone|fon[oe]?|foon|fax))?|tlf|tfno|phone|fax|mobile?|m[oó]vil)|тел(?:ефон)?|電話(?:番号)?|电话)`
/** A label for readers, and the markup up to its value. A shop may use the same word for its products. */
const LABEL = search(
  new RegExp(
    String.raw`${PHONE_WORD}(?: (?:number|no))?` +
      // It ends in a colon, is an abbreviation, or is all that its element says.
      String.raw`(?:\.?(?:\s|&nbsp;)?[:：]|(?<=[lfл]|fno)\.|(?=<)(?<=>\s{0,40}[^\s<>]{2,12}(?: number)?))` +
      String.raw`(?:\s|&nbsp;|<\/?(?:b|strong|span|label|d[td]|t[hd]|br)\b[^<>]{0,120}>){0,80}(?=[\d(])`,
    'i',
  ),
  ['tel', 'tél', 'tlf', 'tfno', 'phone', 'fax', 'mobil', 'movil', 'móvil', 'тел', '電話', '电话'],
)
/** It starts with a trunk prefix or an area code in brackets, or else has 9 to 11 digits. */
const NATIONAL_NUMBER = /^(?!\d{12})(?:[0(](?:\D{0,3}\d){8,14}|\d(?:[ \u00a0.-]?\d){8,10})$/
const PHONE_LINK = /["'=](?:tel|callto|sms|fax):(?:\/\/)?$/i
const SHOWN_NUMBER = /(?:\((?=\d+\)))?\d(?:[\d ()./\u00a0-]|&nbsp;){4,40}\d/g
const MIN_DIGITS = 7

let library: typeof import('libphonenumber-js') | undefined

function isInternational({ written, digits }: Candidate): boolean {
  // A single dot makes it a decimal, such as a latitude, unless a whole national number follows.
  if (digits.length < MIN_DIGITS || /^\d+\.\d{1,8}$/.test(written)) return false
  const phones: typeof import('libphonenumber-js') = (library ??= createRequire(import.meta.url)(
    'libphonenumber-js/min',
  ))
  const number = phones.parsePhoneNumberFromString(`+${digits}`, { extract: false })
  // Nobody splits a country code, whereas "+4 930 123 456" is how amounts are grouped.
  return number?.isValid() === true && /\d+/.exec(written)![0].startsWith(number.countryCallingCode)
}

function internationalEnd(text: string, start: number, after: number, version: number): number | null {
  const candidates = candidatesFrom(text, after)
  if ((candidates.at(-1)?.digits.length ?? 0) < MIN_DIGITS) return null
  const before = glyphsBetween(text, Math.max(0, start - 12), start)
    .map((glyph) => glyph.char || ' ')
    .join('')
  // A time-zone offset, a sum, a build number or an exponent.
  if (/\d[eE]?$/.test(before)) return null
  const found = longest(candidates, isInternational)
  if (!found || (version >= 2 && isNoPhoneNumber(text, start, found))) return null
  // In base64 and in a search query, a plus and a run of digits are part of a longer word.
  const inWord = /[a-z]$/i.test(before) || /[a-z]/i.test(text[found.end] ?? '')
  return inWord && found.written === found.digits ? null : found.end
}

/** The number that a `tel:` link shows, which is often its national form. */
function shownInLink(text: string, number: Candidate): Edit[] {
  const link =
    /^["']?[^<>]{0,300}>.{0,1000}?<\/a/is.exec(text.slice(number.end, number.end + 1300))?.[0] ?? ''
  return [...link.matchAll(SHOWN_NUMBER)]
    .filter(([shown]) => shown.replace(/\D/g, '').endsWith(number.digits.slice(-6)))
    .map(({ 0: shown, index }) => {
      const start = number.end + index
      return {
        start: text[start - 1] === '+' ? start - 1 : start,
        end: start + shown.length,
        text: PHONE_MARK,
      }
    })
}

function redactAnnounced(page: ScannedText): number {
  const source = page.text
  const edits: Edit[] = []
  let count = 0
  for (const announcement of ANNOUNCEMENTS.flatMap((one) => [...page.matches(one)])) {
    const after = announcement.index + announcement[0].length
    const start = source[after] === ' ' ? after + 1 : after
    const isLink = PHONE_LINK.test(source.slice(Math.max(0, after - 10), after))
    const candidates = candidatesFrom(source, start)
    const number = longest(
      candidates,
      ({ digits }) => digits.length >= (isLink && start === after ? 3 : MIN_DIGITS),
    )
    if (!number) continue
    // Only the library can tell where an international number ends and the next figure begins.
    const valid =
      !(isLink && start === after) && number.written.includes('+')
        ? longest(candidates, isInternational)
        : undefined
    edits.push(mark(source, start, (valid ?? number).end), ...(isLink ? shownInLink(source, number) : []))
    count++
  }
  page.edit(edits)
  return count
}

function redactLabelled(page: ScannedText): number {
  const { text } = page
  const edits: Edit[] = []
  for (const label of page.matches(LABEL)) {
    const start = label.index + label[0].length
    const number = longest(candidatesFrom(text, start), ({ written }) => NATIONAL_NUMBER.test(written))
    if (number) edits.push(mark(text, start, number.end))
  }
  page.edit(edits)
  return edits.length
}

function redactInternational(page: ScannedText, version: number): number {
  const { text } = page
  const edits: Edit[] = []
  for (const plus of page.matches(PLUS_SIGN)) {
    let start = plus.index
    while (text[start] === '\\' && text[start - 1] === '\\') start--
    const end = internationalEnd(text, start, plus.index + plus[0].length, version)
    if (end === null) continue
    const bracketed = text[start - 1] === '(' && text.slice(start, end).includes(')')
    edits.push(mark(text, bracketed ? start - 1 : start, end))
  }
  page.edit(edits)
  return edits.length
}

export function redactPhones(page: ScannedText, version: number): number {
  // Cards go first, since a line of one may be folded in the middle of its number.
  const cards = version >= 2 ? redactCards(page) : 0
  const known = redactAnnounced(page) + redactLabelled(page) + redactInternational(page, version)
  return cards + known + (version >= 2 ? redactCalled(page) : 0)
}
