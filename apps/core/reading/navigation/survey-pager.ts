import type { Document, Element } from 'domhandler'
import type { Body } from '../formats/body.ts'
import { allElements } from '../html/elements.ts'
import { selectAll } from '../html/select.ts'
import { webPageOf } from '../read-body.ts'
import { hasMark } from '../redaction/edits.ts'
import { captionOf, isSubmitButton } from './controls.ts'
import { lineage } from './forms.ts'
import type { FoundPager, Suggestion } from './findings.ts'
import type { NextPage } from './navigation.ts'
import { findNextLink, isClickable, namesNext, nextLooking, saysNext, withWrapper } from './next-link.ts'
import { nextPage } from './pager.ts'
import { cssString, isQuotable, ownSelectors } from './selectors.ts'

const MAX_TRIED = 8
const MAX_JSON_DEPTH = 4
const MAX_JSON_KEYS = 2000
/** Levels from a page number up to the element that holds the whole pager. */
const PAGER_DEPTH = 7

const CAROUSEL = /carousel|slide|swiper|slick|gallery|lightbox/i
const NEXT_URL = /(?:^|\.)next(?:page|records)?(?:ur[il]|link|href)?(?:\.(?:href|ur[il]|link))?$/
const TOTAL =
  /^(?:(?:meta(?:data)?|pag\w+|info)\.)*(?:total(?:count|results|items|records|hits|elements|entries)?|@odata\.count|count)$/
/** A cursor's key, and the usual names of the parameter that takes it, the likeliest first. */
const CURSORS: [RegExp, string[]][] = [
  [/nextpagetoken$/, ['pageToken', 'page_token']],
  [/nexttoken$/, ['nextToken', 'next_token', 'pagination_token']],
  [/continuation(?:token)?$/, ['continuationToken', 'continuation']],
  [/nextcursormark$/, ['cursorMark']],
  [/(?:endcursor|(?:^|\.)after)$/, ['after', 'cursor']],
  [/nextpage$/, ['page']],
  [/nextoffset$/, ['offset', 'start', 'skip']],
  [/(?:cursor|(?:^|\.)next)$/, ['cursor', 'after', 'page', 'offset']],
]

/** Selectors for a next link that rest on its saying "next", and so find it on later pages too. */
function linkSelectors(link: Element): string[] {
  const [, wrapper] = withWrapper(link)
  const isTelling = (selector: string): boolean =>
    namesNext(selector) || saysNext(/"(.*)"/.exec(selector)?.[1])
  const caption = captionOf(link)
  const byCaption =
    link.name === 'input'
      ? `input[value=${cssString(caption)}]`
      : `${link.name}:contains(${cssString(caption.replace(/ ?\d.*/, ''))})`
  const picture = selectAll('img', link).flatMap(ownSelectors)
  const plain = [
    ...[...ownSelectors(link), ...(wrapper ? ownSelectors(wrapper) : []), ...picture].filter(isTelling),
    ...(isQuotable(caption) ? [byCaption] : []),
  ]
  const scopes = lineage(link).slice(1, PAGER_DEPTH).flatMap(ownSelectors)
  return [...plain, ...scopes.flatMap((scope) => plain.map((selector) => `${scope} ${selector}`))]
}

/** Whether the selector finds this link, and besides it only copies of it, as in a pager above and below a list. */
function findsOnly(document: Document, selector: string, link: Element): boolean {
  const captions = new Set(selectAll(selector, document).map(captionOf))
  return captions.size === 1 && findNextLink(document, selector) === link
}

/** Carousels have "next" buttons too, and a search box may have an arrow on its button. */
function mayPage(link: Element): boolean {
  if (
    lineage(link)
      .slice(0, 3)
      .some(({ attribs }) => CAROUSEL.test(attribs.class ?? ''))
  )
    return false
  return !isSubmitButton(link) || link.attribs.name !== undefined || saysNext(captionOf(link))
}

function* linkSuggestions(document: Document): Generator<Suggestion> {
  const clickable = allElements(document).filter(isClickable)
  for (const link of nextLooking(clickable).filter(mayPage).slice(0, MAX_TRIED)) {
    const selector = linkSelectors(link).find((candidate) => findsOnly(document, candidate, link))
    if (selector) yield { link: selector }
  }
  // A pager of numbers alone is selected as a whole.
  for (const second of clickable.filter((link) => captionOf(link) === '2').slice(0, MAX_TRIED)) {
    const pagers = lineage(second)
      .slice(1, PAGER_DEPTH)
      .filter((around) => /^(?:\D{0,20} )?1 ?\W? ?2/.test(captionOf(around)))
    const selector = pagers
      .flatMap(ownSelectors)
      .find((candidate) => findNextLink(document, candidate) === second)
    if (selector) yield { link: selector }
  }
}

interface JsonKey {
  path: string
  /** The path in lower case, without hyphens and underscores. */
  words: string
  value: unknown
}

/** The keys outside lists, where an answer's own facts stand, the outermost first. */
function jsonKeys(root: unknown): JsonKey[] {
  const keys: (JsonKey & { depth: number })[] = [{ path: '', words: '', value: root, depth: 0 }]
  for (const { path, words, value, depth } of keys) {
    if (depth === MAX_JSON_DEPTH || typeof value !== 'object' || value === null || Array.isArray(value))
      continue
    for (const [key, inner] of Object.entries(value).slice(0, MAX_JSON_KEYS - keys.length)) {
      if (!isQuotable(key) || key.includes('"')) continue
      const dot = path === '' ? '' : '.'
      const step = /^[\w@:-]+$/.test(key) ? dot + key : `["${key}"]`
      keys.push({
        path: path + step,
        words: words + dot + key.toLowerCase().replace(/[_-]/g, ''),
        value: inner,
        depth: depth + 1,
      })
    }
  }
  return keys
}

function* jsonSuggestions(root: unknown, url: string): Generator<Suggestion> {
  const keys = jsonKeys(root)
  const counted = keys.find(({ words, value }) => TOTAL.test(words) && Number.isInteger(value))
  const total = counted && { total: { json: counted.path, type: 'number' as const } }
  const given = keys.filter(
    ({ words, value }) =>
      /^(?:string|number)$/.test(typeof value) && !/prev|before|start|hasnext/.test(words),
  )
  for (const { path } of given.filter(({ words }) => NEXT_URL.test(words)).slice(0, MAX_TRIED))
    yield { json: path, ...total }

  const query = new URL(url).searchParams
  for (const [pattern, names] of CURSORS) {
    const key =
      given.findLast(({ words }) => pattern.test(words) && words.includes('next')) ??
      given.find(({ words }) => pattern.test(words))
    if (key) yield { json: key.path, param: names.find((name) => query.has(name)) ?? names[0], ...total }
  }
  // Some answers hold the very parameters to send next.
  const continued = given.find(({ words }) => /^continue\.(?!continue$)\w+$/.test(words))
  if (continued) yield { json: continued.path, param: continued.path.split('.')[1] }
}

/** A job with no rules takes broken JSON as it is, so that is no obstacle. */
function jsonOf({ format, text }: Body): unknown {
  try {
    return format && 'parseValue' in format ? format.parseValue(text) : null
  } catch {
    return null
  }
}

function* suggestions(body: Body, url: string): Generator<Suggestion> {
  yield true
  const document = webPageOf(body)
  yield* document ? linkSuggestions(document) : jsonSuggestions(jsonOf(body), url)
}

function noteOn(next: NextPage): string | null {
  if (next.kind === 'refused') return next.reason.message
  if (next.kind === 'nofollow') return 'The page says nofollow, so a job would not follow its next link.'
  return next.kind === 'cursor'
    ? 'The name in "param" is a guess. Check it against the documentation of the API.'
    : null
}

/** Each suggestion is tried as a job would try it, so only one that leads on is given. */
export function findPager(body: Body, url: string, productToken: string): FoundPager | null {
  for (const paginate of suggestions(body, url)) {
    const next = nextPage(body, url, paginate, productToken)
    if (next.kind === 'none' || next.kind === 'unusable') continue
    const nextUrl = next.kind === 'link' && !hasMark(next.url) ? next.url : null
    const isFollowed = next.kind !== 'refused' && next.kind !== 'nofollow'
    return { paginate, nextUrl, isFollowed, note: noteOn(next) }
  }
  return null
}
