import { withoutSessionIds } from './session-ids.ts'
import { tidyFoundUrl } from '../urls.ts'
import { wordsOf } from './hashes.ts'

/** The parts of a URL that say which page it is. */
export interface Address {
  host: string
  /** In lower case, without a locale prefix, an index file or a file ending. */
  segments: string[]
  /** As `name=value`, without those that only say how the visitor came. */
  parameters: string[]
}

const LANGUAGES =
  'ar|bg|cs|da|de|el|en|es|et|fi|fr|he|hi|hr|hu|id|it|ja|ko|lt|lv|nb|nl|no|pl|pt|ro|ru|sk|sl|sr|sv|th|tr|uk|vi|zh'
const COUNTRIES = 'at|au|be|br|ca|ch|cn|cz|dk|eu|gb|ie|in|jp|kr|mx|nz|se|tw|ua|us|intl|global'
const LOCALE = new RegExp(
  `^(?:${COUNTRIES}|(?:${LANGUAGES})(?:[-_][a-z]{2,4})?|[a-z]{2}[-_](?:${LANGUAGES}))$`,
)
const FILE_ENDING = /\.(?:[sx]?html?|php|aspx?|jsp|cfm|do)$/
const INDEX_FILE = /^(?:index|default|home|homepage)$/
const PASSING_PARAMETER =
  /^(?:lang(?:uage)?|locale|hl|country|currency|ref(?:errer)?|from|source|src|redirect\w*|return\w*|error|not_?found|msg|message|aspxerrorpath)$/i
const SEARCH_PARAMETER = /^(?:q|s|k|query|search\w*|keywords?|term|text)=/
const ID = /^(?!(?:19|20)\d\d$)(?:\d{4,}|(?=(?:\D*\d){3})[a-z\d]{7,})$/
const BEFORE_AN_ID = /^(?:p|dp|id|itm|items?|products?|jobs?|view|listings?|articles?|posts?)$/

function decoded(text: string): string {
  try {
    return decodeURIComponent(text)
  } catch {
    return text
  }
}

export function addressOf(text: string): Address {
  const url = URL.parse(withoutSessionIds(tidyFoundUrl(text, text) ?? text))
  const segments = (url?.pathname.split('/') ?? [])
    .filter(Boolean)
    .map((segment) => decoded(segment).toLowerCase().replace(FILE_ENDING, ''))
  // A prefix may name both a country and a language, as /ch/fr does.
  for (let parts = 0; parts < 2 && LOCALE.test(segments[0] ?? ''); parts++) segments.shift()
  if (INDEX_FILE.test(segments.at(-1) ?? '')) segments.pop()
  const parameters = [...(url?.searchParams ?? [])]
    .filter(([name]) => !PASSING_PARAMETER.test(name))
    .map(([name, value]) => `${name}=${value}`.toLowerCase())
  return { host: url?.hostname ?? '', segments, parameters }
}

export function isFrontPage({ segments, parameters }: Address): boolean {
  return segments.length === 0 && parameters.length === 0
}

export function isSearch({ segments, parameters }: Address): boolean {
  return segments.includes('search') || parameters.some((parameter) => SEARCH_PARAMETER.test(parameter))
}

/** The host may differ and parameters may be added: a site that moves keeps its paths. */
export function isSamePlace(from: Address, to: Address): boolean {
  const parameters = new Set(to.parameters)
  return (
    from.segments.join('/') === to.segments.join('/') &&
    from.parameters.every((parameter) => parameters.has(parameter))
  )
}

/** As /kitchen is above /kitchen/kettle, and /jobs above /jobs?id=7. */
export function isAbove(upper: Address, lower: Address): boolean {
  if (!upper.segments.every((segment, index) => segment === lower.segments[index])) return false
  if (upper.segments.length < lower.segments.length) return true
  return upper.parameters.length === 0 && lower.parameters.length > 0
}

/** As in /sale to /collections/sale, or /blog to blog.shop.example. */
export function keepsLastSegment(from: Address, to: Address): boolean {
  const last = from.segments.at(-1)
  if (last === undefined || from.parameters.length > 0) return false
  return !isSearch(to) && (to.segments.includes(last) || to.host.startsWith(`${last}.`))
}

/** The words of the last segment that has any, without numbers. */
export function slugWords({ segments }: Address): string[] {
  const words = segments.map((segment) => wordsOf(segment).filter((word) => !/\d/.test(word)))
  return words.findLast((some) => some.length > 0) ?? []
}

export function allWords({ segments, parameters }: Address): string[] {
  return [...segments, ...parameters].flatMap(wordsOf)
}

/** Ids further up the path may be a category's, which its products share. */
function ownIds({ segments, parameters }: Address): string[] {
  const own = segments.filter(
    (_, index) => index === segments.length - 1 || BEFORE_AN_ID.test(segments[index - 1] ?? ''),
  )
  return [...own, ...parameters.filter((parameter) => !/^(?:c|cat\w*)=/.test(parameter))]
    .flatMap(wordsOf)
    .filter((word) => ID.test(word))
}

export function keepsId(from: Address, to: Address): boolean {
  const ids = new Set(ownIds(to))
  return ownIds(from).some((id) => ids.has(id))
}
