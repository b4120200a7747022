import { hostOf } from '../../core/host-name.ts'
import { hasReadValues } from '../../core/jobs/carried.ts'
import type { PageWarning } from '../../core/jobs/outcomes.ts'
import { hasReachedTotal, isCounter } from '../../core/jobs/paging.ts'
import { entryOf, sourceOf, type CrawlRequest, type Search } from '../../core/jobs/request.ts'
import type { StartRequest } from '../../core/jobs/spec.ts'
import { firstTarget, submits } from '../../core/jobs/start-request.ts'
import type { Pager } from '../../core/reading/navigation/navigation.ts'
import type { Reading, ReceivedPage } from '../../core/reading/reading.ts'
import { readsFields } from '../../core/reading/stored-form.ts'
import type { RequestContext } from '../pipeline/context.ts'
import type { TaskResult } from '../pipeline/handle.ts'
import { countItems } from './listing.ts'
import { goOnTo } from './next-request.ts'
import { pageEnded } from './page-ending.ts'

/** What some frameworks answer to a token or a session that has expired. */
const EXPIRED_STATUSES = [419, 440]

const FORM_RETURNED: PageWarning = {
  code: 'form_returned',
  message:
    'The site answered with the same form, and no records. It may have refused the values that were sent.',
}

/** What a reader sees of a page. Tokens in hidden fields are no part of it. */
async function fingerprintOf(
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
  if (!depth) return search?.resume ?? (paging && { pageNumber: paging.pageNumber })
  return { pageNumber: search?.foundOn ?? 1, links: [search?.row?.url ?? [], sourceOf(request)].flat() }
}

function startsSoFar({ request }: RequestContext): number {
  const earlier = request.session?.restarts
  return 1 + (earlier?.entry === (entryOf(request) ?? '') ? earlier.count : 0)
}

/** Goes through the search again, up to the page in hand. Pages on the way are not stored twice. */
export function startAgain(context: RequestContext, status: number | null): TaskResult {
  const { request, job } = context
  const { search, lineage } = request.state
  const entry = entryOf(request) ?? ''
  const count = startsSoFar(context)
  if (!lineage?.start || count >= job.spec.maxAttempts) {
    const message = `The site lost the search's session, and the search has been started ${count} of ${job.spec.maxAttempts} times (maxAttempts).`
    return { ...pageEnded({ code: 'session_lost', message }, status), isExhausted: true }
  }
  // Where the entry's URL led to a form at another host, the session is there.
  const target =
    search?.formUrl && !lineage.start.form && lineage.start.json === undefined
      ? { url: search.formUrl }
      : firstTarget(lineage.start, context.options)
  const again = { foundOn: search?.foundOn, row: search?.row, resume: resumeAt(request), isRepeat: true }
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

/** What an answer says of its session. `lost` has the result to give in place of the page's. */
export type SessionCheck = { kind: 'lost'; result: TaskResult } | { kind: 'sound'; warning?: PageWarning }

const SOUND: SessionCheck = { kind: 'sound' }

function lostIf(result: TaskResult | null | false): SessionCheck {
  return result ? { kind: 'lost', result } : SOUND
}

/** Whether the answer is the page on which the search's last form stood. */
async function isBlankForm(
  context: RequestContext,
  page: ReceivedPage,
  { fingerprint }: Reading,
): Promise<boolean> {
  const formPage = context.request.state.search?.formPage
  // A reading has a fingerprint only where it has no records.
  return formPage !== undefined && formPage === (fingerprint ?? (await fingerprintOf(context, page)))
}

async function checkLink(
  context: RequestContext,
  start: StartRequest,
  page: ReceivedPage,
  reading: Reading,
): Promise<SessionCheck> {
  const { request, options } = context
  const { search, hops } = request.state
  const { extract } = options.rules
  const hasValues = hasReadValues(reading.records, extract)
  // A withdrawn page often leads to the front page, where a crawl is likely to have started.
  const isFrontPage = !submits(start) && new URL(start.url).href === `${new URL(start.url).origin}/`
  if (isBackAtStart(context) && !isFrontPage) {
    const isElsewhere = !extract && ![start.url, search?.formUrl].includes(request.url)
    const isLost = (!hasValues && !isElsewhere) || (await isBlankForm(context, page, reading))
    return lostIf(isLost && startAgain(context, page.status))
  }
  // Some sites have a page of their own for saying that the session has timed out.
  const wantsValues = readsFields(sourceOf(request), options.rules)
  const isSentAway = Boolean(submits(start) && hops?.length && wantsValues && !hasValues)
  return lostIf(isSentAway && doubt(context, page.status))
}

/** For a first page with nothing on it. */
function checkFirstPage(context: RequestContext, status: number, isBlank: boolean): SessionCheck {
  const { search } = context.request.state
  if (!isBlank && !(search?.step && isBackAtStart(context))) return SOUND
  if (!search?.isRepeat && startsSoFar(context) >= context.job.spec.maxAttempts)
    return { kind: 'sound', warning: FORM_RETURNED }
  const result = doubt(context, status)
  return result || !isBlank ? lostIf(result) : { kind: 'sound', warning: FORM_RETURNED }
}

/** A site seldom says that a session has expired. It sends us back to the start, or shows nothing. */
export async function checkSession(
  context: RequestContext,
  page: ReceivedPage,
  reading: Reading,
  pager: Pager | undefined,
): Promise<SessionCheck> {
  const { request, options } = context
  const { lineage, search, paging, hops, depth } = request.state
  if (!request.session || !lineage?.start) return SOUND
  if (depth && !search?.resume) return checkLink(context, lineage.start, page, reading)

  const items = countItems(context, reading, pager)
  if (items && options.rules.extract?.each !== undefined) return SOUND
  const isBlank = await isBlankForm(context, page, reading)
  if (!isBlank && items !== 0) return SOUND
  if (!paging) return checkFirstPage(context, page.status, isBlank)
  // A counter expects an empty page at the end. Any other pager has promised more.
  if (options.paginate && isCounter(options.paginate))
    return lostIf((isBlank || Boolean(hops?.length)) && doubt(context, page.status))
  if (isBlank || isBackAtStart(context)) return lostIf(startAgain(context, page.status))
  const isCutOff =
    lineage.start.steps !== undefined && pager?.next.kind === 'none' && !hasReachedTotal(paging)
  return lostIf(isCutOff && doubt(context, page.status))
}
