import { keyOf } from '../keys.ts'
import type { Paginate, Pager, Target } from '../reading/navigation/navigation.ts'
import { paramOf, withParam } from '../reading/navigation/params.ts'
import type { Reason } from './outcomes.ts'

/** After one of these, the listing has been read to its end. */
const WHOLE_CODES = ['no_next', 'repeated', 'no_records', 'past_the_end'] as const

/** Why paging stopped. */
export const PAGING_END_CODES = [
  ...WHOLE_CODES,
  'error_answer',
  'nofollow',
  'not_followed',
  'capped',
] as const

export interface PagingEnd extends Reason<(typeof PAGING_END_CODES)[number]> {
  /** It looked like the end, but the site counts more records. Stored for a retry, and not shown. */
  isShort?: true
}

/** What a listing's pages so far pass on to the next. Stored with its task. */
export interface Paging {
  pageNumber: number
  /** The records, or links, on the pages before this one. */
  items: number
  /** The site's own count. */
  total: number | null
  /** Short digests of the first page and of the latest ones. */
  seen: string[]
  /** Whether the page before this one was. */
  isWebPage?: boolean
  /** With `param`: the request that it is put into. */
  base?: Target
  /** The counter's value for this page. */
  counter?: number
}

/** One page of a listing, as paging sees it. */
export interface ListingPage {
  /** What was sent for it. */
  target: Target
  /** The URL before any redirect, which may have dropped the counter. */
  askedUrl?: string
  isWebPage?: boolean
  /** Null where the job reads neither records nor links, so that there is nothing to count. */
  items: number | null
  /** Of its records or links, or else of its content. */
  digest: string
  pager: Pager
}

export type PageTurn =
  | { kind: 'next'; target: Target; paging: Paging }
  /** `isPage` is false for a page past the end. */
  | { kind: 'end'; end: PagingEnd; isPage: boolean; items: number; total: number | null }

export const FIRST_PAGE: Paging = { pageNumber: 1, items: 0, total: null, seen: [] }

/** Sites repeat their last page or go round to their first. A longer loop ends at the job's cap. */
const PAGES_REMEMBERED = 100

export function isCounter(paginate: Paginate): boolean {
  return paginate !== true && paginate.param !== undefined && paginate.json === undefined
}

export function isWhole({ code }: PagingEnd): boolean {
  return WHOLE_CODES.some((whole) => whole === code)
}

/** Whether the pages before this one have given all that the site counts. */
export function hasReachedTotal({ items, total }: Paging): boolean {
  return total !== null && items >= total
}

export function pastTheEnd({ items, total }: Paging, end: PagingEnd): Extract<PageTurn, { kind: 'end' }> {
  return { kind: 'end', end, isPage: false, items, total }
}

function nextCounter(
  { param = '', start, step = 1 }: Exclude<Paginate, true>,
  paging: Paging,
  page: ListingPage,
): number {
  const given = paramOf(page.target, param) ?? start ?? paramOf({ url: page.askedUrl ?? '' }, param)
  const isNumber = typeof given === 'number' || (typeof given === 'string' && /^\d+$/.test(given))
  const value = paging.counter ?? (isNumber ? Number(given) : (start ?? 1))
  return value + (step === 'records' ? (page.items ?? 0) : step)
}

function missingWayOn(paginate: Paginate): string {
  const { link, json } = paginate === true ? {} : paginate
  if (json !== undefined) return `no value at ${JSON.stringify(json)}`
  return link === undefined ? 'no rel=next' : `no link to follow at ${JSON.stringify(link)}`
}

/** The request for the next page, or why there is none. */
function wayOn(
  paginate: Paginate,
  paging: Paging,
  page: ListingPage,
): (Pick<Paging, 'base' | 'counter'> & { target: Target }) | PagingEnd {
  const { next } = page.pager
  const base = paging.base ?? page.target
  if (paginate !== true && paginate.param !== undefined) {
    if (next.kind === 'cursor') return { target: withParam(base, paginate.param, next.value), base }
    if (isCounter(paginate)) {
      if (page.items === 0) return { code: 'no_records', message: 'The page has no records.' }
      const counter = nextCounter(paginate, paging, page)
      return { target: withParam(base, paginate.param, counter), base, counter }
    }
  }
  switch (next.kind) {
    case 'link':
      return { target: { url: next.url } }
    case 'form':
      return { target: next.target }
    case 'nofollow':
      return {
        code: 'nofollow',
        message: 'The page says nofollow, so its link to the next one was left. Page by paginate.param.',
      }
    case 'unusable':
      return { code: 'not_followed', message: next.message }
    case 'refused':
      return { code: 'not_followed', message: next.reason.message }
    default:
      return { code: 'no_next', message: `The page has ${missingWayOn(paginate)}.` }
  }
}

/** What follows a page of a listing. */
export function turnPage(paginate: Paginate, paging: Paging, page: ListingPage): PageTurn {
  const { pageNumber } = paging
  if (page.pager.isError && !page.items) {
    const end: PagingEnd = {
      code: 'error_answer',
      message: `Page ${pageNumber} had an error in place of records.`,
    }
    return { ...pastTheEnd(paging, end), isPage: pageNumber === 1 }
  }
  // An API that filters may give several empty pages in a row, each with a cursor that leads on.
  const digest = keyOf(page.items === 0 ? JSON.stringify(page.pager.next) : page.digest).slice(-12)
  if (pageNumber > 1 && page.items === 0 && isCounter(paginate))
    return pastTheEnd(paging, { code: 'no_records', message: `Page ${pageNumber} had no records.` })
  if (paging.seen.includes(digest)) {
    const doubt =
      pageNumber === 2 ? ' If the listing has more pages, the site ignores what paginate sends.' : ''
    return pastTheEnd(paging, {
      code: 'repeated',
      message: `Page ${pageNumber} repeated an earlier one.${doubt}`,
    })
  }

  const items = paging.items + (page.items ?? 0)
  const total = pageNumber === 1 ? page.pager.total : paging.total
  const way = wayOn(paginate, paging, page)
  if ('code' in way) return { kind: 'end', end: way, isPage: true, items, total }
  const { target, ...kept } = way
  const [first, ...later] = [...paging.seen, digest]
  const seen = [first, ...later.slice(-PAGES_REMEMBERED)]
  const { isWebPage } = page
  return {
    kind: 'next',
    target,
    paging: { ...kept, pageNumber: pageNumber + 1, items, total, seen, isWebPage },
  }
}

/** A further page is known by its entry and its number, never by a token. Stored: never change it. */
export function listingPageKey(entry: string, pageNumber: number): string {
  return pageNumber === 1 ? entry : keyOf(entry, 'page', String(pageNumber))
}
