import { withPlainDigits } from './digits.ts'
import { perLocale } from './locale.ts'
import { monthNumber } from './month-names.ts'
import { timeBeside } from './time-of-day.ts'

type Parts = Record<string, string | undefined>

const LONGEST_TEXT = 2000
const DAY = String.raw`(?<day>\d{1,2})(?:st|nd|rd|th|er|re|ste|de|e|\.?[º°ª]|-?го|-?е|:[ae])?`
const NAME = String.raw`(?<name>\p{L}[\p{L}\p{M}]{1,19}|(?:\p{L}\p{M}?){1,2}\.\p{L}\.)`
const YEAR = String.raw`(?<year>\d{4}|\d\d(?![.,]\d))(?![\d:])`

/** Of forms that match at the same place, the earlier in this list wins. */
const FORMS = [
  String.raw`(?<!\d)(?<year>\d{4})(?<mark>[-/.]) ?(?<month>\d{1,2})\k<mark> ?(?<day>\d{1,2})(?!\d)`,
  String.raw`^(?<year>(?:19|20)\d\d)(?<month>\d\d)(?<day>\d\d)(?=$|T)`,
  String.raw`(?:(?<era>令和|平成|昭和|民國|民国) ?|(?<!\d))(?<year>\d{1,4}|元) ?[年년] ?(?<month>\d{1,2}) ?[月월] ?(?<day>\d{1,2})(?: ?[日일号號])?`,
  String.raw`(?<!\d)${DAY} (?:tháng|thg) (?<month>\d{1,2}),? (?:năm )?${YEAR}`,
  String.raw`(?<!\d[./-]?)(?<first>\d{1,2})(?<mark> ?[-/.]) ?(?<second>\d{1,2})\k<mark> ?(?<third>\d{4}|\d\d)(?!\d|[./]\d)`,
  String.raw`(?<![\d.])(?<year>\d\d)\. (?<month>\d{1,2})\. (?<day>\d)\.`,
  String.raw`(?<![\d:])${DAY}[-./ ]{0,2}(?:(?:de|of|day of) |d')?${NAME}[-.,/ ]{0,3}(?:(?:del?|of) |ค\.ศ\. |พ\.ศ\. )?'?${YEAR}`,
  String.raw`(?<![\p{L}\p{M}])${NAME}[-./ ]{1,2}(?:the )?${DAY}[-.,/ ]{1,2}(?<clock>\d\d:\d\d:\d\d (?:\S{1,9} )?)?'?${YEAR}`,
  String.raw`(?<!\d)(?<year>\d{4})(?: m)?[-./ ]{1,2}${NAME}[-./ ]{1,2}${DAY}(?![\d:])`,
  String.raw`(?<!\d)(?<year>\d{4})\. gada (?<day>\d{1,2})\. ${NAME}`,
].map((form) => new RegExp(form, 'giu'))

const ERA_OFFSETS: Record<string, number> = { 令和: 2018, 平成: 1988, 昭和: 1925, 民國: 1911, 民国: 1911 }

const leadingPart = perLocale((locale): string => {
  const parts = new Intl.DateTimeFormat(locale, { calendar: 'gregory', timeZone: 'UTC' }).formatToParts(0)
  return parts.find(({ type }) => type === 'day' || type === 'month' || type === 'year')?.type ?? 'day'
})

function fullYear(written: string, era: string | undefined, locale: string | null): number {
  const year = written === '元' ? 1 : Number(written)
  if (era) return year + (ERA_OFFSETS[era] ?? 0)
  // POSIX's fixed pivot, so that the answer does not depend on the day it is asked.
  if (written.length === 2) return year + (year < 69 ? 2000 : 1900)
  const language = locale?.split('-')[0]
  if (language === 'th' && year > 2400) return year - 543
  // Solar and lunar Hijri years are not converted, and must not pass for Gregorian ones.
  return (language === 'fa' || language === 'ar') && year < 1600 ? NaN : year
}

/** Midnight UTC of that day, or null if there is no such day. */
function midnight(year: number, month: number, day: number): number | null {
  const date = new Date(Date.UTC(year, month - 1, day))
  const exists = year >= 1000 && date.getUTCMonth() === month - 1 && date.getUTCDate() === day
  return exists ? date.getTime() : null
}

function numericDay(
  { first = '', second = '', third = '', mark }: Parts,
  locale: string | null,
): number | null {
  const leading = locale ? leadingPart(locale) : 'day'
  if (leading === 'year' && third.length === 2 && first.length === 2) {
    return midnight(fullYear(first, undefined, locale), Number(second), Number(third))
  }
  const year = fullYear(third, undefined, locale)
  const dayFirst = midnight(year, Number(second), Number(first))
  const monthFirst = midnight(year, Number(first), Number(second))
  // Locales that put the month first do not write dates with dots.
  return leading === 'month' && mark?.trim() !== '.' ? (monthFirst ?? dayFirst) : (dayFirst ?? monthFirst)
}

/** Undefined where the match turns out to be no date at all, as when its word is no month. */
function dayOf(parts: Parts, locale: string | null): number | null | undefined {
  if (parts.first) return numericDay(parts, locale)
  const month = parts.name ? monthNumber(parts.name, locale) : Number(parts.month)
  if (month === null) return undefined
  return midnight(fullYear(parts.year ?? '', parts.era, locale), month, Number(parts.day))
}

function firstDate(
  text: string,
  locale: string | null,
): { match: RegExpExecArray; day: number | null } | null {
  let first: { match: RegExpExecArray; day: number | null } | null = null
  for (const form of FORMS) {
    for (const match of text.matchAll(form)) {
      if (first && match.index >= first.match.index) break
      const day = dayOf(match.groups ?? {}, locale)
      if (day !== undefined) first = { match, day }
    }
    if (first?.match.index === 0) break
  }
  return first
}

/**
 * The first date in a text, in ISO 8601: the day alone, an instant in UTC if the text names its zone, and
 * otherwise the time as written, with no offset.
 */
export function parseDate(written: string, locale: string | null): string | null {
  // Hindi and Hebrew have their own marks for an abbreviation.
  const text = withPlainDigits(written.slice(0, LONGEST_TEXT)).replace(/[॰׳]/g, '.')
  const found = firstDate(text, locale)
  if (!found || found.day === null) return null
  const { match, day } = found
  const time = timeBeside(
    text.slice(0, match.index),
    match.groups?.clock ?? text.slice(match.index + match[0].length),
  )
  const iso = new Date(day + (time?.milliseconds ?? 0) - (time?.offset ?? 0) * 60_000).toISOString()
  if (iso.startsWith('+')) return null
  if (!time) return iso.slice(0, 10)
  return time.offset === null ? iso.slice(0, 19) : iso
}

/** As `parseDate`, but a value meant for machines may also be Unix time, in seconds or milliseconds. */
export function parseDeclaredDate(text: string, locale: string | null): string | null {
  if (/^\d{9,10}(?:\.\d+)?$/.test(text)) return new Date(Number(text) * 1000).toISOString()
  if (/^\d{12,13}$/.test(text)) return new Date(Number(text)).toISOString()
  return parseDate(text, locale)
}
