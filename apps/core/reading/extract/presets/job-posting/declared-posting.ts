import type { FieldType } from '../../fields.ts'
import type { Page } from '../../page.ts'
import { isItem, localName, type Item, type Value } from '../../structured-data/item.ts'
import { valuesAt } from '../../structured-data/schema-path.ts'
import { firstOf, fromSchemaValue } from '../../values/values.ts'
import { periodIn, statedPay, type Pay } from './pay.ts'
import { employmentCodes, saysRemote } from './terms.ts'

/** What one source says of a posting. */
export interface Posting {
  title: string | null
  company: string | null
  location: string | null
  remote: boolean | null
  employmentType: string | null
  datePosted: string | null
  validThrough: string | null
  pay: Pay | null
  description: string | null
}

/** What templates print for a value that they do not have. */
const PLACEHOLDER = /^(?:null|undefined|none|unavailable|not specified|n\/a|[-,. ]+|\{\{.*)$/i

function valuesOf(items: Item[], paths: string[]): Value[] {
  return paths.flatMap((path) => valuesAt(items, path.split('.')))
}

function textOf(values: Value[], page: Page, type: FieldType = 'text'): string | null {
  const value = firstOf(values, type, page)
  return value === null || PLACEHOLDER.test(String(value)) ? null : String(value)
}

export function joined(texts: (string | null)[], separator: string): string | null {
  return [...new Set(texts)].filter(Boolean).join(separator) || null
}

function placeName(place: Value, page: Page): string | null {
  if (!isItem(place)) return textOf([place], page)
  const address = place.properties.get('address')?.[0] ?? place
  const part = (...keys: string[]): string | null =>
    isItem(address) ? textOf(valuesOf([address], keys), page) : null
  const parts = [
    part('addresslocality', 'city'),
    part('addressregion', 'region', 'state'),
    part('addresscountry', 'country'),
  ]
  return joined(parts, ', ') ?? textOf([address, place], page) ?? part('streetaddress')
}

function employmentTypes(posting: Item[], page: Page): string | null {
  const types = valuesAt(posting, ['employmenttype'])
    .flatMap((value) => textOf([value], page)?.split(',') ?? [])
    .flatMap((text) => {
      const name = (text.includes('//') ? localName(text) : text).trim()
      const codes = employmentCodes(name)
      return codes.length > 0 ? codes : [name]
    })
  return joined(types, ', ')
}

function payOf(posting: Item[], page: Page): Pay | null {
  const [salary] = valuesOf(posting, ['basesalary', 'estimatedsalary'])
  if (salary === undefined) return null
  const amount = isItem(salary) ? [salary] : []
  const own = (...keys: string[]): Value[] =>
    valuesOf(
      amount,
      keys.flatMap((key) => [`value.${key}`, key]),
    )
  const period = periodIn(textOf(own('unittext', 'unitcode', 'period', 'interval'), page) ?? '')
  const size = (values: Value[]): number | null => {
    const [first] = values
    // Nobody is paid 45 a year, so "45.000" is thousands even here.
    const isGrouped = typeof first === 'string' && /^[1-9]\d{0,2}\.\d{3}$/.test(first) && period !== 'HOUR'
    // Boards write zero for a salary that is not disclosed.
    return Number(isGrouped ? first.replace('.', '') : firstOf(values, 'number', page)) || null
  }
  const stated = isItem(salary) ? own('value').filter((value) => !isItem(value)) : [salary]
  const sign = textOf(
    [...own('currency', 'pricecurrency', 'currencycode'), ...valuesAt(posting, ['salarycurrency'])],
    page,
  )
  // The figure may be words, such as "£30,000 - £35,000 a year".
  const words = textOf(stated, page) ?? ''
  const isNumber = /^\d+(?:\.\d+)?$/.test(words)
  const worded = isNumber ? null : (statedPay(words) ?? (/^\d/.test(words) ? statedPay(`¤${words}`) : null))
  const single = isNumber ? size(stated) : null
  const min = size(own('minvalue', 'min')) ?? worded?.min ?? single
  const max = size(own('maxvalue', 'max')) ?? worded?.max ?? single
  if (min === null && max === null) return null
  return { min, max, sign: sign ?? worded?.sign ?? null, period: period ?? worded?.period ?? null }
}

/** What a schema.org `JobPosting` says. */
export function declaredPosting(item: Item | undefined, page: Page): Posting {
  const posting = item ? [item] : []
  const read = (paths: string[], type?: FieldType): string | null =>
    textOf(valuesOf(posting, paths), page, type)
  const placesAt = (key: string): string | null =>
    joined(
      valuesAt(posting, [key]).map((place) => placeName(place, page)),
      '; ',
    )
  const companies = valuesOf(posting, ['hiringorganization', 'hiringorganization.legalname'])
  return {
    title: read(['title', 'name']),
    // An organisation with no name stands for its address, which is not one.
    company: textOf(
      companies
        .slice(0, 10)
        .filter((value) => !/^https?:/.test(String(fromSchemaValue(value, 'text', page)))),
      page,
    ),
    location: placesAt('joblocation') ?? placesAt('applicantlocationrequirements'),
    remote: saysRemote(read(['joblocationtype'])?.slice(0, 100) ?? ''),
    employmentType: employmentTypes(posting, page),
    datePosted: read(['dateposted'], 'date'),
    validThrough: read(['validthrough'], 'date'),
    pay: payOf(posting, page),
    description: read(['description'], 'markdown'),
  }
}
