import { asRule } from '../extract/fields.ts'
import type { FieldRule } from '../extract/rules.ts'
import { withPlainDigits } from '../extract/values/digits.ts'
import type { Body } from '../formats/body.ts'
import { recordsOf } from '../read-body.ts'

const MAX_TEXT = 1000
/** A count is whole, so a point or a comma before three digits groups them in any language. */
const GROUPED = /(?<![\d.,])\d{1,3}(?:(?:,\d\d)*,\d{3}(?:,\d{3})*|(?:\.\d{3})+|(?:[ ']\d{3})+)(?!\d)/g
const OF = String.raw`(?:(?:out )?of|von|sur|de|di|su|van|av|af|z|ze|из|з|від|din|dari|από|من|מתוך|/)`
const PAGE = String.raw`(?:pages?|seiten?|p[aá]ginas?|pagine|sida|side|sivu|stron[ay]|strana|sayfa|страниц\p{L}?|стр\.)`
const PER = '(?:per|pro|par|por|na|на|/)'

/** Numbers that count something else: the words searched for, dates, times, pages and page sizes. */
const OTHER_NUMBERS = new RegExp(
  [
    '["“„«「][^"“”»」]*["“”»」]',
    String.raw`\d+-\d+-\d+|\d+/\d+/\d+|\d+(?:[.,:]\d+)+|\d+ ?(?:ms|seconds?|%)(?!\p{L})`,
    String.raw`(?<!${PER} ?)(?<!\p{L})${PAGE}:? \d+(?: ?${OF} ?\d+(?! ?(?:results|items|records)))?`,
    String.raw`\d+ (?:\p{L}+ )?${PER} ?${PAGE}|${PER} ${PAGE}: ?\d+|(?:\d+ ?${OF} ?)?\d+ ?(?:${PAGE}(?!\p{L})|[页頁]|ページ|페이지)`,
  ].join('|'),
  'giu',
)
const RANGE = /(\d+) ?(?:[-–—~〜]|to|through|bis|à|a|al|até|tot|t\/m|till?|do|до|по) ?(\d+)/iu
const AFTER_OF = new RegExp(String.raw`\d ?(?:\p{L}+ ){0,2}${OF} ?(?:\p{L}+\.? ){0,3}(\d+)`, 'iu')
const BESIDE_TOTAL =
  /(?:total|gesamt|totaal|totale|всего|найдено|found|共|全|총)\p{L}*:? ?(\d+)|(\d+) ?(?:件中|건 중|개 중)/iu
const BEFORE_RESULTS =
  /(\d+)\+? ?(?:r[eé]sult|risultat|ergebnis|treffer|match|hits|items|records|entries|wynik|результат|[件条건])/iu

/** The size of the whole listing in a text such as "Results 1 - 20 of 1,234". */
export function totalIn(written: string): number | null {
  const text = withPlainDigits(written.slice(0, MAX_TEXT))
    .replace(GROUPED, (figure) => figure.replace(/\D/g, ''))
    .replace(OTHER_NUMBERS, ' ; ')
  const rest = text.replace(RANGE, ' ; ')
  const marked = AFTER_OF.exec(text) ?? BESIDE_TOTAL.exec(rest) ?? BEFORE_RESULTS.exec(rest)
  const numbers = (marked ? marked.slice(1).filter(Boolean) : (rest.match(/\d+/g) ?? [])).map(Number)
  const isYear = (number: number): boolean => number >= 1900 && number <= 2100
  const total = numbers.find((number) => !isYear(number)) ?? numbers[0]
  return Number.isSafeInteger(total) ? total! : null
}

/** The type `number` would take the first number in the text. */
function asText(field: string | FieldRule, isJson: boolean): FieldRule {
  const rule = typeof field === 'string' && isJson ? { json: field } : asRule(field)
  return {
    ...rule,
    type: 'text',
    all: false,
    or: rule.or === undefined ? undefined : asText(rule.or, isJson),
  }
}

export function readTotal(body: Body, url: string, rule: string | FieldRule, locale?: string): number | null {
  const total = asText(rule, body.format !== null && 'parseValue' in body.format)
  const text = recordsOf(body, url, { fields: { total }, locale }).records[0]?.total
  return typeof text === 'string' ? totalIn(text.replace(/^(\d+)\.0$/, '$1')) : null
}
