import { currencyCode, signBeside } from './currency.ts'
import { DECIMAL_MARK, withPlainDigits } from './digits.ts'
import { decimalMark } from './locale.ts'

/** A number found in a text. Offsets are into the text as `withPlainDigits` gives it. */
export interface Amount {
  value: number
  /** The currency sign or code beside it, as written. */
  sign: string | null
  hasCents: boolean
  isPercentage: boolean
  start: number
  end: number
}

const LONGEST_TEXT = 10_000
const STANDARD = /^[+-]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?$/i
const FREE = /^(?:free|gratis|grátis|gratuite?|gratuit[oa]|kostenlos|zdarma|бесплатно|無料|免费|무료)[.!]?$/i

/** Spaces and apostrophes group only in threes; points and commas are sorted out later. */
const FIGURE = new RegExp(
  String.raw`(?:\d{1,3}(?:[ ']\d{3}(?!\d))+|\d+|(?<![\p{L}\d.,])[.,]\d+|(?<=\p{Sc}\.)\.\d+)(?:[.,${DECIMAL_MARK}]\d+)*`,
  'gu',
)
/** "119. 95" is one price, but "10, 12, 14" and "10, 12 or 14" are lists. */
const LOOSE_CENTS = /^(?: ?[.,] | [.,])(\d\d)(?!\d|[.,] ?\d| ?%| (?:and|or|&) \d)/
/** "35€99", as French shops write it. */
const CENTS_AFTER_SIGN = /^ ?€ ?(\d\d)(?![\d.,]\d|\d| ?[%€]| ?(?!TTC|HT)\p{L})/u
const MINUS_BEFORE = /(?:^|[\s(:=\p{Sc}])[-–](?:[A-Z]{0,2}\p{Sc} ?)?$/u
const RANGE = /^ ?(?:[-–—~〜]|to|bis|à|a|até|tot|till?|do|до) ?\S{0,3} ?$/iu
const PRICE_AND_DASH = /\p{Sc} ?[\d.,]+k? ?[-–] ?$/iu
const SCALE = /^(?:(k|m|bn)| ?(thousand|million|billion|mio|mln|lakh|crore)s?\.?)(?!\p{L})/iu
const SCALE_ZEROS: Record<string, number> = {
  k: 3,
  thousand: 3,
  lakh: 5,
  m: 6,
  million: 6,
  mio: 6,
  mln: 6,
  crore: 7,
  bn: 9,
  billion: 9,
}
/** "85p", but not "720p". */
const PENCE = /^\d\d?(?:\.\d)?p(?!\p{L})/u
const MYRIADS = /^(?:([\d.,]+)[億亿억] ?)?(?:([\d.,]+)[万萬만](\d[\d,]*)?)?/
const THREE_DECIMAL_CURRENCIES = new Set(['BHD', 'JOD', 'KWD', 'OMR', 'TND'])

/** Whether the last point or comma of a figure starts its fraction. */
function endsInFraction(figure: string, at: number, locale: string | null, sign: string | null): boolean {
  const mark = figure.charAt(at)
  const whole = figure.slice(0, at)
  if (mark === DECIMAL_MARK || figure.length - at - 1 !== 3) return true
  if (whole.includes(mark)) return false
  if (!/^[1-9]\d{0,2}$/.test(whole)) return true
  // Only the shape of "1,299" and "1.299" is left, which can be read both ways.
  if (mark === '.' && sign && THREE_DECIMAL_CURRENCIES.has(currencyCode(sign) ?? '')) return true
  return locale !== null && decimalMark(locale) === mark
}

/** The figure with no grouping and a point for decimals; null for the like of "1.2.3" and "24.12.2026". */
function plainFigure(written: string, locale: string | null, sign: string | null): string | null {
  const figure = /^[.,]\d+[.,]/.test(written) ? written.slice(1) : written
  const at = Math.max(figure.lastIndexOf('.'), figure.lastIndexOf(','), figure.lastIndexOf(DECIMAL_MARK))
  const hasFraction = at >= 0 && endsInFraction(figure, at, locale, sign)
  const groups = (hasFraction ? figure.slice(0, at) : figure).split(/\D/)
  // Indian grouping is in twos before the last three.
  const isGrouped = groups.every(
    (group, index) => index === 0 || group.length === 3 || (group.length === 2 && index < groups.length - 1),
  )
  if (!isGrouped) return null
  return hasFraction ? `${groups.join('')}.${figure.slice(at + 1)}` : groups.join('')
}

function myriadAmount(text: string, start: number): Amount | null {
  const [written = '', ...parts] = MYRIADS.exec(text.slice(start, start + 40)) ?? []
  const values = [8, 4, 0].map((zeros, index) => Number(`${parts[index]?.replaceAll(',', '') ?? 0}e${zeros}`))
  const value = values.reduce((sum, part) => sum + part)
  if (!written || Number.isNaN(value)) return null
  const end = start + written.length
  return { value, sign: signBeside(text, start, end), hasCents: false, isPercentage: false, start, end }
}

function amountAt(text: string, start: number, written: string, locale: string | null): Amount | null {
  let end = start + written.length
  if (/[億亿억万萬만]/.test(text.charAt(end))) return myriadAmount(text, start)
  const tail = text.slice(end, end + 16)
  let sign = signBeside(text, start, end)
  let figure = written
  // In "€20 €15" the second sign opens another price.
  const isAfterSign = /€ ?$/.test(text.slice(Math.max(0, start - 2), start))
  const cents = /\D\d{1,2}$/.test(written)
    ? null
    : (LOOSE_CENTS.exec(tail) ?? (isAfterSign ? null : CENTS_AFTER_SIGN.exec(tail)))
  if (cents) {
    figure += DECIMAL_MARK + (cents[1] ?? '')
    end += cents[0].length
    sign ??= signBeside(text, start, end)
  }
  // Without a currency, "5m" and "4K" are more often metres and pixels.
  const scale = cents ? null : SCALE.exec(tail)
  if (scale) sign ??= signBeside(text, start, end + scale[0].length)
  const closesRange = scale !== null && PRICE_AND_DASH.test(text.slice(Math.max(0, start - 12), start))
  let zeros = 0
  if (scale && (sign || closesRange || scale[2])) {
    zeros = SCALE_ZEROS[(scale[1] ?? scale[2] ?? '').toLowerCase()] ?? 0
    end += scale[0].length
  }
  const isMinorUnit = /^ ?¢/.test(tail) || (locale === 'en-GB' && !sign && PENCE.test(written + tail))
  if (isMinorUnit && !text.slice(Math.max(0, start - 2), start).includes('$')) zeros = -2
  const plain = plainFigure(figure, locale, sign)
  const size = Number(`${plain}e${zeros}`)
  if (plain === null || !Number.isFinite(size)) return null
  const isNegative = size !== 0 && MINUS_BEFORE.test(text.slice(Math.max(0, start - 7), start))
  const isPercentage = /^ ?%/.test(text.slice(end, end + 2)) || text[start - 1] === '%'
  return { value: isNegative ? -size : size, sign, hasCents: /\.\d\d$/.test(plain), isPercentage, start, end }
}

/** Every number in a text that has been through `withPlainDigits`. */
export function* amountsIn(text: string, locale: string | null): Generator<Amount> {
  let readTo = 0
  for (const match of text.matchAll(FIGURE)) {
    const amount = match.index < readTo ? null : amountAt(text, match.index, match[0], locale)
    if (!amount) continue
    readTo = amount.end
    yield amount
  }
}

/** The number that a person would take from the text: its first price, or else its first number. */
export function parseNumber(written: string, locale: string | null): number | null {
  const text = withPlainDigits(written.slice(0, LONGEST_TEXT))
  if (/\de/i.test(text) && STANDARD.test(text)) return parseDeclaredNumber(text, locale)
  let first: Amount | undefined
  let previous: Amount | undefined
  for (const amount of amountsIn(text, locale)) {
    if (!amount.isPercentage && (amount.sign || (amount.hasCents && (!first || first.isPercentage)))) {
      const opensRange =
        previous && !previous.isPercentage && RANGE.test(text.slice(previous.end, amount.start))
      return opensRange && previous ? previous.value : amount.value
    }
    if (!first || (first.isPercentage && amount.hasCents && !amount.isPercentage)) first = amount
    previous = amount
  }
  return first?.value ?? (FREE.test(text) ? 0 : null)
}

/** For text meant for machines, where JSON and schema.org make the point decimal in every language. */
export function parseDeclaredNumber(text: string, locale: string | null): number | null {
  const trimmed = text.trim()
  if (!STANDARD.test(trimmed)) return parseNumber(trimmed, locale)
  const value = Number(trimmed)
  // Adding zero turns -0 into 0.
  return Number.isFinite(value) ? value + 0 : null
}
