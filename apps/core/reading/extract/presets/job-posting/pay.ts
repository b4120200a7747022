import { withPlainDigits } from '../../values/digits.ts'
import { amountsIn, type Amount } from '../../values/number.ts'
import { anyOf } from '../any-of.ts'
import { OTHER_MONEY, PAY_WORD } from './job-words.ts'

export interface Pay {
  min: number | null
  max: number | null
  /** The currency's sign or code, as written. */
  sign: string | null
  period: string | null
}

/** Pay, with the words on each side of it in its sentence. */
interface Figure extends Pay {
  before: string
  after: string
  isMillions: boolean
}

/** The capitals are UN/CEFACT's codes, which schema.org's `unitCode` takes. */
const PERIODS: [string, RegExp][] = [
  ['HOUR', /hour|\bhr\b|\/ ?h\b|\bp\/?h\b|\bhora|heure|stunde|\bstd\b|\buur|\bora\b|godz|час|時給|^HUR$/i],
  ['DAY', /\bday|daily|\bd[ií]a\b|\bjour\b|journalier|\btag\b|\bp\/?d\b|日給/i],
  ['WEEK', /week|semana|semaine|woche|\bwk\b|\bp\/?w\b|^WEE$/i],
  [
    'MONTH',
    /month|\bm[eê]s\b|mens[uai]|\bmois|monat|\bmtl\b|maand|\bmese|\bmo\b|\bpcm\b|mies|měs|månad|мес|月給|月薪|\/月|^MON$/i,
  ],
  [
    'YEAR',
    /year|ann?u[aemo]|\bl?p\.? ?a\b|\byr\b|año|\bann?o?\b(?! \p{L})|jahr|jährlich|jaar|rocznie|в год|年収|年薪|연봉|^ANN$/iu,
  ],
]
const OTHER_PERIOD = /(?:bi|semi)-?(?:week|month)|fortnight|two weeks/i
/** Before a figure, only these words say what it is for: "five years' experience" does not. */
const PERIOD_BEFORE = anyOf(
  'hourly|daily|day rate|weekly|monthly|yearly|ann?u[ae]l\\p{L}*|per (?:hour|day|week|month|year|annum)|mensu[ae]l\\p{L}*|[a-zäöüß]*(?:jahres|monats|stunden|maand|jaar)(?:brutto)?(?:gehalt|lohn|salaris)|時給|日給|月給|月薪|年収|年薪|연봉',
)
const RANGE =
  /^(?:[.,]-)?[^\d,;+()]{0,18}?(?:[-–—~〜～]|(?<!\p{L})(?:to|and|bis|und|à|et|a|y|e|até|tot|en|till?|do|до)(?!\p{L})) ?(?:a max(?:imum)?(?: of)? |maxim\p{L}+ )?(?:[A-Z]{3} ?)?\S{0,3} ?$/iu
const UP_TO =
  /(?<!\p{L})(?:up to|max(?:imum)?\.?(?: \p{L}+){0,2}|salary to|bis(?: zu)?|jusqu'à|hasta|até|fino a|tot|до):? ?\S{0,3} ?$/iu
const FROM =
  /(?<!\p{L})(?:from|start(?:s|ing) at|at least|min(?:imum)?\.?(?: \p{L}+){0,2}|ab|mindestens|[àa] partir de|desde|vanaf|od|от|від):? ?\S{0,3} ?$/iu
/** Bounds on the figures read in a line, and on the lines with money that are read in a page. */
const MOST_FIGURES = 24
const MOST_LINES = 100
const SENTENCE_END = /[.!?;] (?=\p{Lu}\p{Ll})/u
/** A quick test for a line that may hold a currency. */
const MONEY = /\p{Sc}|[円元원]|\b(?:[A-Z]{3}|[Ee]uros?|[Kk]r|Rs|R[pM]|Ft|lei)\b|zł|Kč|руб|грн/u
/** Only pay is followed by these. */
const PAY_AFTER = /^[^,.]{0,12}\b(?:base|DOE|FTE|pro rata)\b/
const DOLLAR_CODE = /\b(?:USD|CAD|AUD|NZD|SGD|HKD|MXN)\b/
const LAST_OTHER_MONEY = new RegExp(`^.*(?:${OTHER_MONEY.source})`, 'iu')

/** The period that the text names first. */
export function periodIn(text: string): string | null {
  if (OTHER_PERIOD.test(text)) return null
  const found = PERIODS.map(([name, words]) => ({ name, at: text.search(words) })).filter(({ at }) => at >= 0)
  return found.sort((one, other) => one.at - other.at)[0]?.name ?? null
}

/** In pay, "50k" is thousands even with no currency beside it. */
function sizeOf({ value, end }: Amount, text: string): number {
  const unit = /^ ?(?:(k|тыс|mil)|(lpa|lacs?))(?!\p{L})/iu.exec(text.slice(end, end + 6))
  return Math.round(Math.abs(value) * (unit?.[1] ? 1e3 : unit?.[2] ? 1e5 : 1) * 1000) / 1000
}

function figureOf(text: string, low: Amount, high: Amount | undefined): Figure {
  const last = high ?? low
  const before =
    text
      .slice(Math.max(0, low.start - 200), low.start)
      .split(SENTENCE_END)
      .at(-1) ?? ''
  // What follows "plus" or another number is about something else.
  const after =
    text.slice(last.end, last.end + 45).split(/[\d;+•·|]|[.!] \p{Lu}| (?:plus|and|with|paid|zzgl) /u)[0] ?? ''
  const max = sizeOf(last, text)
  let min = sizeOf(low, text)
  // In "40-50k" the scale is written once.
  const scale = [1e6, 1e5, 1e4, 1e3].find((size) => min * size <= max && min * size * 5 >= max)
  if (scale && min < 1000) min *= scale
  const signs = [low.sign, last.sign ?? /^ ?k ?(€|EUR|CHF|PLN)/i.exec(after)?.[1] ?? null]
  const code = signs.includes('$') ? DOLLAR_CODE.exec(before.slice(-8) + after)?.[0] : null
  const unit = text.slice(low.end, last.start) + after
  return {
    min: !high && UP_TO.test(before) ? null : min,
    max:
      !high &&
      (FROM.test(before) || /^k?\+(?! ?\p{L}*(?:bonus|benef))/u.test(text.slice(low.end, low.end + 12)))
        ? null
        : max,
    sign: code ?? signs.find((sign) => sign && sign !== '$') ?? signs[0] ?? signs[1] ?? null,
    period: OTHER_PERIOD.test(unit + before)
      ? null
      : (periodIn(unit) ?? periodIn(PERIOD_BEFORE.exec(before)?.[0] ?? '')),
    before,
    after,
    isMillions:
      /(?:m|bn|illions?|mio)\.?$/i.test(text.slice(last.start, last.end)) ||
      /^ ?(?:b|mm|mil\p{L}+|mrd|млн)(?!\p{L})/iu.test(after),
  }
}

function* figuresIn(written: string): Generator<Figure> {
  const text = withPlainDigits(written.slice(0, 2000))
  // With no locale "45.000" is thousands, which is right for pay whatever the page's language.
  const amounts = [...amountsIn(text, null)]
    .filter(({ isPercentage, value }) => !isPercentage && value !== 0)
    .slice(0, MOST_FIGURES)
  for (let at = 0, low = amounts[0]; low; low = amounts[++at]) {
    const next = amounts[at + 1]
    const range =
      next && RANGE.test(text.slice(low.end, next.start).replace(/-$/, '- ')) && figureOf(text, low, next)
    // "Grade 7 - £30,000" is no range.
    const isRange = range && range.min && range.max && range.max >= range.min && range.max <= range.min * 10
    const isGrade =
      !low.sign &&
      /(?:grade|band|level|step|scale|point) $/i.test(text.slice(Math.max(0, low.start - 6), low.start))
    if (isGrade) continue
    if (isRange) at++
    yield isRange ? range : figureOf(text, low, undefined)
  }
}

/** Whether the nearest word that says what the money is for says that it is not pay. */
function isOtherMoney({ before, after }: Figure): boolean {
  const next =
    after.split(/[,.(]| (?:or|depend\w+|based|including|inc|incl|excluding|before) /)[0]?.slice(0, 32) ?? ''
  if (OTHER_MONEY.test(next) && !PAY_WORD.test(next)) return true
  // "Pay, without bonus, is $50,000" is still about pay.
  const lead = before.replace(/\([^()]*\)|(?:not includ|exclu|includ|without)\w* [^,:]*?(?=[,:]| is )/gi, '')
  const other = LAST_OTHER_MONEY.exec(lead)?.[0]
  if (other === undefined) return false
  const isJobName = /sales$/i.test(other) && PAY_WORD.test(other)
  return !isJobName && !PAY_WORD.test(lead.slice(other.length))
}

/** Pay in a text that is known to state it, such as the value of a label. */
export function statedPay(text: string): Pay | null {
  const figures = [...figuresIn(text)].filter((figure) => !isOtherMoney(figure))
  // A bare number may be a grade, a year or a count of hours.
  const isMoney = ({ min, max, period, before, after }: Figure): boolean => {
    const size = min ?? max ?? 0
    if (/^ ?(?:\/|per |an? )(?:hour|hr)/i.test(after)) return true
    const isYear = size >= 1990 && size <= 2050 && size !== 2000 && period === null
    return (
      size >= 1000 && !isYear && !/[\p{L}#-]$/u.test(before) && !/^ ?(?:hours|stunden|heures)/i.test(after)
    )
  }
  return figures.find(({ sign }) => sign) ?? figures.find(isMoney) ?? null
}

/** Pay in running text: a sum that its sentence or heading calls pay, or a rate that stands on a line of its own. */
export function payInProse(lines: string[]): Pay[] {
  const found: Pay[] = []
  let heading = ''
  let read = 0
  for (const line of lines) {
    const hasFigure = /\d/.test(line)
    const hasMoney = hasFigure && MONEY.test(line) && ++read <= MOST_LINES
    for (const figure of hasMoney ? figuresIn(line) : []) {
      const { sign, before, after, period, min, max } = figure
      if (!sign || figure.isMillions || isOtherMoney(figure)) continue
      const isAlone = before.length < 45 && line.length < 120
      // In "a good salary and $900 for books" the sum is another thing. A range seldom is.
      const lead = min === max ? (before.split(/ (?:and|plus|with|und|et) |[+&]/).at(-1) ?? '') : before
      const isNamed =
        PAY_WORD.test(lead) ||
        PAY_WORD.test(after) ||
        PAY_AFTER.test(after) ||
        (isAlone && heading !== '' && min !== max)
      const isRange = min !== null && max !== null && min < max
      const isRate = period === 'HOUR' ? isAlone || isRange : isAlone && isRange && period !== null
      const isBare = before.length < 6 && heading !== ''
      const rate = period ?? (isAlone ? periodIn(PERIOD_BEFORE.exec(heading)?.[0] ?? '') : null)
      // "We pay $50 for each shift covered" has neither a period nor the size of a salary.
      const isSized = rate !== null || (max ?? min ?? 0) >= 1000 || isRange
      if ((isNamed || isRate || isBare) && isSized) found.push({ ...figure, period: rate })
    }
    if (found.length > 20) break
    const end = line.slice(-150)
    if (line.length < 80 || end.endsWith(':')) {
      if (!hasFigure || PAY_WORD.test(end)) heading = PAY_WORD.test(end) && !OTHER_MONEY.test(end) ? end : ''
    } else heading = ''
  }
  return found
}
