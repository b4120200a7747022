import { hostOf } from '../../core/host-name.ts'
import { cookieHeader } from '../../core/http/cookies.ts'
import type { PageWarning } from '../../core/jobs/outcomes.ts'
import { isCounter } from '../../core/jobs/paging.ts'
import { entryOf, sourceOf, type CrawlRequest, type Search } from '../../core/jobs/request.ts'
import { firstTarget, submits } from '../../core/jobs/start-request.ts'
import { keyOf } from '../../core/keys.ts'
import type { Pager } from '../../core/reading/navigation/navigation.ts'
import type { Reading, ReceivedPage } from '../../core/reading/reading.ts'
import type { RequestContext } from '../pipeline/context.ts'
import type { TaskResult } from '../pipeline/handle.ts'
import { countItems, hasRecords } from './listing.ts'
import { goOnTo } from './next-request.ts'
import { pageEnded } from './page-ending.ts'

/** What some frameworks answer to a token or a session that has expired. */
const EXPIRED_STATUSES = [419, 440]

const FORM_RETURNED: PageWarning = {
  code: 'form_returned',
  message:
    'The site answered with the same form, and no records. It may have refused the values that were sent.',
}

export function cookiesKey({ request, crawler }: RequestContext): string {
  const { url, state } = request
  return keyOf(
    cookieHeader(state.cookies, state.search?.formUrl ?? url, crawler.store.clock.now()) ?? '',
  ).slice(0, 8)
}

/** What a reader sees of a page. Tokens in hidden fields are no part of it. */
export async function fingerprintOf(
  { crawler, job, options }: RequestContext,
  page: ReceivedPage,
): Promise<string | undefined> {
  const rules = { ...options.rules, extract: undefined, follow: false }
  const read = await crawler.reader.read(page, rules, { keepBody: false }, job.id)
  return (read.kind === 'read' && read.reading.fingerprint) || undefined
}

function placeOf(url: string): string {
  const { origin, pathname } = new URL(url)
  return origin + pathname.replace(/;.*/, '').replace(/\/$/, '')
}

/** A site may add a parameter, such as `?expired=1`. */
function isBackAtStart({ request: { url, state } }: RequestContext): boolean {
  if (!state.hops?.length) return false
  const landed = new URL(url).searchParams
  return [state.lineage?.start?.url, state.search?.formUrl].some(
    (start) =>
      start !== undefined &&
      placeOf(start) === placeOf(url) &&
      (landed.size === 0 ||
        [...new URL(start).searchParams].every(([name, value]) => landed.get(name) === value)),
  )
}

function resumeAt(request: CrawlRequest): Search['resume'] {
  const { search, paging, depth } = request.state
  if (search?.resume) return search.resume
  if (depth) return { pageNumber: search?.foundOn ?? 1, link: sourceOf(request) }
  return paging && { pageNumber: paging.pageNumber }
}

/** Goes through the search again, up to the page in hand. Pages on the way are not stored twice. */
export function startAgain(context: RequestContext, status: number | null): TaskResult {
  const { request, job } = context
  const { search, lineage } = request.state
  const entry = entryOf(request) ?? ''
  const earlier = request.session?.restarts
  const count = (earlier?.entry === entry ? earlier.count : 0) + 1
  if (!lineage?.start || count >= job.spec.maxAttempts) {
    const message = `The site lost the search's session, and the search has been started ${count} of ${job.spec.maxAttempts} times (maxAttempts).`
    return { ...pageEnded({ code: 'session_lost', message }, status), isExhausted: true }
  }
  // Where the entry's URL led to a form at another host, the session is there.
  const target =
    search?.formUrl && !lineage.start.form && lineage.start.json === undefined
      ? { url: search.formUrl }
      : firstTarget(lineage.start, context.options)
  const again = { foundOn: search?.foundOn, resume: resumeAt(request), isRepeat: true }
  const next = goOnTo(context, target, { paging: undefined, search: again })
  const repeating = again.resume && hostOf(target.url) === context.host.host ? entry : undefined
  return { effects: [], next, session: { restarts: { entry, count }, repeating } }
}

/** A repeated search that broke off leaves the site on an earlier page, where the same link leads to another thing. */
export function isOnWrongPage({ request }: RequestContext): boolean {
  const { search, depth, paging } = request.state
  if (search?.isRepeat || !(depth || paging)) return false
  return request.session?.repeating === (entryOf(request) ?? '')
}

export function saysExpired({ request }: RequestContext, status: number | null): boolean {
  return Boolean(request.session && request.state.lineage?.start) && EXPIRED_STATUSES.includes(status ?? 0)
}

/**
 * Some answers are just what a lost session gives, but may also be true. They are believed the second time,
 * unless they are for a page that has been read before.
 */
export function doubt(context: RequestContext, status: number): TaskResult | null {
  const { search } = context.request.state
  return search?.isRepeat && !search.resume ? null : startAgain(context, status)
}

/** The result of a search's answer that shows its session to be lost, or a warning, or null if it is sound. */
export async function checkSession(
  context: RequestContext,
  page: ReceivedPage,
  reading: Reading,
  pager: Pager | undefined,
): Promise<TaskResult | PageWarning | null> {
  const { request, options } = context
  const { lineage, search, paging, hops } = request.state
  if (!request.session || !lineage?.start) return null
  const { start } = lineage
  const isBack = isBackAtStart(context)
  const isBlank = async (): Promise<boolean> =>
    search?.formPage !== undefined && search.formPage === (await fingerprintOf(context, page))

  if (request.state.depth && !search?.resume) {
    // A withdrawn page often leads to the front page, where a crawl is likely to have started.
    const isFrontPage = !submits(start) && new URL(start.url).href === `${new URL(start.url).origin}/`
    const isElsewhere = !options.rules.extract && ![start.url, search?.formUrl].includes(request.url)
    const isLost = isBack && !isFrontPage && ((await isBlank()) || (!hasRecords(reading) && !isElsewhere))
    return isLost ? startAgain(context, page.status) : null
  }

  const items = countItems(context, reading, pager)
  if (items && options.rules.extract?.each !== undefined) return null
  const cameBlank = await isBlank()
  if (!cameBlank && items !== 0) return null
  if (!paging) {
    const hasNewSession = isBack && search?.sentWith !== undefined && search.sentWith !== cookiesKey(context)
    if (!cameBlank && !hasNewSession) return null
    return doubt(context, page.status) ?? (cameBlank ? FORM_RETURNED : null)
  }
  // A counter expects an empty page at the end. Any other pager has promised more.
  if (options.paginate && isCounter(options.paginate))
    return hops?.length || cameBlank ? doubt(context, page.status) : null
  if (isBack || cameBlank) return startAgain(context, page.status)
  const hasAll = paging.total !== null && paging.items >= paging.total
  return start.steps && pager?.next.kind === 'none' && !hasAll ? doubt(context, page.status) : null
}
