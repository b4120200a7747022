import { currencyCode } from '../../values/currency.ts'
import { withPlainDigits } from '../../values/digits.ts'
import type { FieldType } from '../../fields.ts'
import { isItem, localName, type Item, type Value } from '../../structured-data/item.ts'
import { amountsIn } from '../../values/number.ts'
import type { Page } from '../../page.ts'
import type { FieldRecord } from '../../rules.ts'
import { subjectsOfType, valuesAt } from '../../structured-data/schema-path.ts'
import { firstOf, fromSchemaValue, type Scalar } from '../../values/values.ts'
import { regionsOf } from '../regions.ts'

interface Salary {
  min: Scalar | null
  max: Scalar | null
  currency: string | null
  period: string | null
}

const PERIODS: [string, RegExp][] = [
  ['HOUR', /hour|\bhr\b|\/ ?h\b|hora|heure|stunde|\buur/i],
  ['DAY', /\bday|daily|\bd[ií]a\b|\bjour|\btag\b/i],
  ['WEEK', /week|semana|semaine|woche/i],
  ['MONTH', /month|\bmes\b|mensu|\bmois|monat|maand|\bmese/i],
  ['YEAR', /year|ann?u[am]|\bp\.a\b|año|\bann?o?\b|jahr|jaar/i],
]

function read(items: Item[], paths: string[], type: FieldType, page: Page): Scalar | null {
  return firstOf(
    paths.flatMap((path) => valuesAt(items, path.split('.'))),
    type,
    page,
  )
}

function joined(texts: (Scalar | null)[], separator: string): string | null {
  return [...new Set(texts)].filter((text) => text !== null).join(separator) || null
}

function placeName(place: Value, page: Page): Scalar | null {
  if (!isItem(place)) return fromSchemaValue(place, 'text', page)
  const address = place.properties.get('address')?.[0] ?? place
  const keys = ['addresslocality', 'addressregion', 'addresscountry']
  const parts = isItem(address) ? keys.map((key) => read([address], [key], 'text', page)) : []
  return joined(parts, ', ') ?? firstOf([address, place], 'text', page)
}

/** `Full-time`, `fulltime` and `FULL_TIME` are one value. */
function employmentTypes(posting: Item[], page: Page): string | null {
  const written = valuesAt(posting, ['employmenttype']).map((value) =>
    String(fromSchemaValue(value, 'text', page) ?? ''),
  )
  const types = written
    .flatMap((text) => text.split(','))
    .map((text) => {
      const name = (text.includes('//') ? localName(text) : text).trim()
      const code = name.toUpperCase().replace(/^(FULL|PART|PER)[-_ ]?/, '$1_')
      return /^(?:(?:FULL|PART)_TIME|PER_DIEM|CONTRACTOR|TEMPORARY|INTERN|VOLUNTEER|OTHER)$/.test(code)
        ? code
        : name || null
    })
  return joined(types, ', ')
}

function periodIn(text: Scalar | null): string | null {
  return PERIODS.find(([, words]) => words.test(String(text ?? '')))?.[0] ?? null
}

function salaryOf(posting: Item[], page: Page): Salary {
  const [salary] = [...valuesAt(posting, ['basesalary']), ...valuesAt(posting, ['estimatedsalary'])]
  const amount = isItem(salary) ? [salary] : []
  const stated =
    read(amount, ['value.value', 'value'], 'text', page) ??
    (salary === undefined || isItem(salary) ? null : fromSchemaValue(salary, 'text', page))
  // The figure may be words, such as "£30,000 - £35,000 a year".
  const words = withPlainDigits(String(stated ?? '').slice(0, 200))
  const [low, high] = /^\d+(?:\.\d+)?$/.test(words) ? [] : amountsIn(words, page.locale())

  const upper = low && high && high.start - low.end <= 10 && high.value >= low.value ? high : undefined
  // In "40-50k" the thousands are written once.
  const scale = low && upper && low.value < 1000 && /k/i.test(words.charAt(upper.end - 1)) ? 1000 : 1
  const single = low ? low.value * scale : firstOf(stated === null ? [] : [stated], 'number', page)
  const sign = low?.sign ?? upper?.sign
  const currency =
    read(amount, ['currency', 'pricecurrency', 'value.currency'], 'text', page) ??
    read(posting, ['salarycurrency'], 'text', page) ??
    sign
  // Boards write zero for a salary that is not disclosed.
  const min = read(amount, ['value.minvalue', 'minvalue'], 'number', page) || single || null
  const max = read(amount, ['value.maxvalue', 'maxvalue'], 'number', page) || upper?.value || single || null
  if (min === null && max === null) return { min, max, currency: null, period: null }
  return {
    min,
    max,
    currency: currency ? currencyCode(String(currency), regionsOf(page)) : null,
    period: periodIn(read(amount, ['value.unittext', 'unittext'], 'text', page)) ?? periodIn(words),
  }
}

function postingOf(page: Page): Item[] {
  for (const items of subjectsOfType(page, 'jobposting')) if (items.length > 0) return items.slice(0, 1)
  return []
}

export function readJobPosting(page: Page): FieldRecord {
  const posting = postingOf(page)
  const placesAt = (key: string): string | null =>
    joined(
      valuesAt(posting, [key]).map((place) => placeName(place, page)),
      '; ',
    )
  const heading = page.heading()
  const isRemote = /telecommute|remote/i.test(String(read(posting, ['joblocationtype'], 'text', page)))
  const salary = salaryOf(posting, page)
  return {
    title:
      read(posting, ['title', 'name'], 'text', page) ??
      firstOf([...(heading ? [heading] : []), ...page.meta('og:title')], 'text', page),
    company: read(posting, ['hiringorganization', 'hiringorganization.legalname'], 'text', page),
    location: placesAt('joblocation') ?? placesAt('applicantlocationrequirements'),
    remote: posting.length === 0 ? null : String(isRemote),
    employmentType: employmentTypes(posting, page),
    datePosted: read(posting, ['dateposted'], 'date', page),
    validThrough: read(posting, ['validthrough'], 'date', page),
    salaryMin: salary.min,
    salaryMax: salary.max,
    salaryCurrency: salary.currency,
    salaryPeriod: salary.period,
    description: read(posting, ['description'], 'markdown', page),
  }
}
