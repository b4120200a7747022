import { hostOf } from '../../core/host-name.ts'
import { hasReadValues } from '../../core/jobs/carried.ts'
import type { FailureCode, PageWarning, Reason } from '../../core/jobs/outcomes.ts'
import {
  FIRST_PAGE,
  hasReachedTotal,
  isCounter,
  listingPageKey,
  pastTheEnd,
  turnPage,
  type PageTurn,
  type PagingEnd,
} from '../../core/jobs/paging.ts'
import { entryOf, sentUrlOf, sourceOf } from '../../core/jobs/request.ts'
import { scopeName } from '../../core/jobs/scope.ts'
import { postOf } from '../../core/jobs/start-request.ts'
import type { Effect, ListingEnd } from '../../core/jobs/task-commit.ts'
import { matchesAny } from '../../core/politeness/patterns.ts'
import { headerTargets } from '../../core/reading/navigation/link-header.ts'
import type { Pager } from '../../core/reading/navigation/navigation.ts'
import type { ReadFailure, Reading, ReceivedPage } from '../../core/reading/reading.ts'
import { redactText } from '../../core/reading/redaction/text.ts'
import { judgePage } from '../../core/reading/subject/judge.ts'
import type { RequestContext } from '../pipeline/context.ts'
import type { TaskResult } from '../pipeline/handle.ts'
import { isStartUrl, lineageOf, scopeAfterRedirects } from './found-urls.ts'
import { requestFor } from './next-request.ts'

const CAPPED: PagingEnd = {
  code: 'capped',
  message: "The job's maxPages or maxPagesPerHost left no room for the next page.",
}

function namesNext(link: string): boolean {
  return headerTargets(link, 'next').length > 0
}

/** Undefined for a page that is not part of a listing. */
export async function readPager(
  { crawler, job, options, request }: RequestContext,
  page: ReceivedPage,
): Promise<Pager | ReadFailure | undefined> {
  const { paginate, rules } = options
  const { productToken } = rules
  const sent = { ...page, url: sentUrlOf(request) }
  return (
    paginate &&
    crawler.reader.readPager(sent, paginate, { locale: rules.extract?.locale, productToken }, job.id)
  )
}

/**
 * Whether a 304 could stand for the pager too. A body's validators say nothing of its headers, a form's token
 * expires, and a cursor is not redacted.
 */
export function canCachePager(
  { options: { paginate } }: RequestContext,
  { next }: Pager,
  reading: Reading,
  link = '',
): boolean {
  const { link: selector, json, param, totalHeader } = typeof paginate === 'object' ? paginate : {}
  const isByRel = (selector ?? json ?? param) === undefined
  if (totalHeader !== undefined || (isByRel && (reading.subject === null || namesNext(link)))) return false
  const text = JSON.stringify(next)
  return next.kind !== 'form' && redactText(text) === text
}

/** The links to follow. The one to the next page is left to paging. */
export function linksOf({ links }: Reading, pager: Pager | undefined): string[] {
  const next = pager?.next
  return next?.kind === 'link' ? links.filter((url) => url !== next.url) : links
}

/** Further pages are left to paging, whatever their links say. */
export function leftOf({ left = {} }: Reading, pager: Pager | undefined): Reading['left'] {
  if (!pager) return left
  const next = pager.next.kind === 'link' ? pager.next.url : undefined
  return Object.fromEntries(Object.entries(left).filter(([url, why]) => url !== next && why !== 'next_page'))
}

/** What a listing's page lists: its records, or else the links that the job picks. Null if there is no telling. */
export function countItems(
  { options: { rules } }: RequestContext,
  reading: Reading,
  pager?: Pager,
): number | null {
  const isListing = rules.extract?.each !== undefined && reading.records !== null
  const hasValues = hasReadValues(reading.records, rules.extract)
  if (isListing && reading.records && hasValues) return reading.records.length
  if (Array.isArray(rules.follow) && !reading.isNofollow) return linksOf(reading, pager).length
  return isListing || (reading.records && !rules.follow) ? Number(hasValues) : null
}

/** What tells a page from the others of its listing: its records, or else the links that the job picks, with their rows. */
function contentOf({ options: { rules } }: RequestContext, reading: Reading, pager: Pager): string | null {
  const { records, labels, carried } = reading
  const hasValues = hasReadValues(records, rules.extract)
  if (rules.extract?.each !== undefined && hasValues) return JSON.stringify(records)
  const links = Array.isArray(rules.follow) ? linksOf(reading, pager) : []
  if (links.length > 0) return JSON.stringify(links.map((url) => [url, labels?.[url], carried?.[url]]))
  return hasValues && !rules.follow ? JSON.stringify(records) : null
}

function outOfReach(context: RequestContext, url: string): PagingEnd | null {
  const { spec } = context.job
  if (!scopeAfterRedirects(context).includes(scopeName(url, spec)))
    return {
      code: 'not_followed',
      message: `The next page is at ${new URL(url).host}, outside the job's scope.`,
    }
  return matchesAny(spec.exclude, url)
    ? { code: 'not_followed', message: 'The job excludes the URL of the next page.' }
    : null
}

/** What follows this page of a listing. Undefined if it is none. */
export function turnOf(
  context: RequestContext,
  reading: Reading,
  pager: Pager | undefined,
  bodyHash: string,
): PageTurn | undefined {
  const { request, options } = context
  if (!pager || !options.paginate) return undefined
  const { paging = FIRST_PAGE, post, lineage } = request.state
  const start = lineage?.start
  // An entry's POST may have been redirected to a GET, but `param` belongs in the POST.
  const ownPost = start && !start.steps && !post ? postOf(start) : undefined
  const target = start && ownPost ? { url: start.url, post: ownPost } : { url: sentUrlOf(request), post }
  const digest = contentOf(context, reading, pager) ?? reading.fingerprint ?? bodyHash

  const turn = turnPage(options.paginate, paging, {
    target,
    askedUrl: sourceOf(request),
    isWebPage: reading.subject !== null,
    items: countItems(context, reading, pager),
    digest,
    pager,
  })
  const end = turn.kind === 'next' && outOfReach(context, turn.target.url)
  return end ? { kind: 'end', end, isPage: true, items: turn.paging.items, total: turn.paging.total } : turn
}

function listingEnd(
  context: RequestContext,
  { end, isPage, items, total }: Extract<PageTurn, { kind: 'end' }>,
): ListingEnd {
  const { request, options } = context
  const { each, key } = options.rules.extract ?? {}
  const { pageNumber } = request.state.paging ?? FIRST_PAGE
  const url = request.state.lineage?.start?.url ?? sourceOf(request)
  return {
    url,
    entry: entryOf(request) ?? '',
    lastPage: isPage ? pageNumber : pageNumber - 1,
    end,
    items,
    hasKey: each !== undefined && key !== undefined,
    total,
  }
}

/** The next page as a task of its own, or the record of where the listing stopped. */
export function turnEffects(context: RequestContext, turn: PageTurn): Effect[] {
  if (turn.kind === 'end')
    return [
      ...(turn.isPage ? [] : [{ kind: 'drop_page' as const }]),
      { kind: 'end_listing', ...listingEnd(context, turn) },
    ]
  const { paging } = turn
  const ifCapped = listingEnd(context, {
    kind: 'end',
    end: CAPPED,
    isPage: true,
    items: paging.items,
    total: paging.total,
  })
  const { entry, url: entryUrl } = ifCapped
  const { url, state } = requestFor(context, turn.target)
  const { search } = context.request.state
  const own = {
    // Its records belong with those of the first page, at that page's host.
    source: state.post || hostOf(url) !== hostOf(entryUrl) ? entryUrl : undefined,
    pageKey: listingPageKey(entry, paging.pageNumber),
    referer: context.request.session && state.post ? context.request.url : undefined,
    search: search && { formUrl: search.formUrl, formPage: search.formPage },
  }
  const inherited = { entry, scope: scopeAfterRedirects(context), lineage: lineageOf(context, true), paging }
  return [{ kind: 'add_next_page', request: { url, state: { ...state, ...own, ...inherited } }, ifCapped }]
}

/** A counter knows no last page, so it takes a refusal of the next one, or an empty answer, for the end. */
export function endsCounter(
  context: RequestContext,
  status: number | null,
  isEmpty: boolean = false,
): TaskResult | null {
  const { paginate } = context.options
  const { paging, search } = context.request.state
  if (!paginate || !paging || search?.resume || !isCounter(paginate)) return null
  if (!isEmpty && ![400, 404, 410, 416].includes(status ?? 0)) return null
  const message = `Page ${paging.pageNumber} ${isEmpty ? 'was empty' : `answered ${status}`}.`
  return { effects: turnEffects(context, pastTheEnd(paging, { code: 'past_the_end', message })) }
}

/** Why a page with nothing new on it is no sign of the listing's end, or null. */
export function falseEnd({ request }: RequestContext, { subject }: Reading): Reason<FailureCode> | null {
  const { paging } = request.state
  if (!paging || hasReachedTotal(paging)) return null
  const judgement = judgePage(sourceOf(request), { finalUrl: request.url, subject }, null, undefined)
  if (judgement.kind === 'maintenance' || judgement.kind === 'consent_required')
    return { code: judgement.kind, message: judgement.message }
  if (paging.isWebPage === (subject !== null)) return null
  return {
    code: 'bad_response',
    message: 'The answer is in another format than the page before it. It may be an error sent as a success.',
  }
}

/** What a listing's first page should say about the rest. */
export function pagingWarnings(
  context: RequestContext,
  reading: Reading,
  pager: Pager | undefined,
  link = '',
): PageWarning[] {
  const { paginate, rules } = context.options
  const { paging, lineage } = context.request.state
  if (!isStartUrl(context) || paging) return []
  if (!paginate && !rules.follow && rules.extract?.each !== undefined && namesNext(link))
    return [
      { code: 'more_pages', message: 'The answer names a next page. Set paginate to true to read them all.' },
    ]
  const wantsTotal = typeof paginate === 'object' && (paginate.total ?? paginate.totalHeader) !== undefined
  // A search that finds nothing seldom gives a count.
  if (
    !wantsTotal ||
    pager?.total !== null ||
    (lineage?.start?.steps && countItems(context, reading, pager) === 0)
  )
    return []
  return [
    {
      code: 'no_total',
      message: "The site's own count was not found, so the listing was not checked against it.",
    },
  ]
}
