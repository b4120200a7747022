import type { Reason } from '../../core/jobs/outcomes.ts'
import { sentUrlOf, type Search, type Session } from '../../core/jobs/request.ts'
import type { Step } from '../../core/reading/navigation/navigation.ts'
import type { ReceivedPage } from '../../core/reading/reading.ts'
import { canonicalJson, keyOf } from '../../core/keys.ts'
import type { RequestContext } from '../pipeline/context.ts'
import type { TaskResult } from '../pipeline/handle.ts'
import { readPager, turnOf } from './listing.ts'
import { goOnTo } from './next-request.ts'
import { pageEnded, unreadable, withheld } from './page-ending.ts'
import { followRefresh } from './redirects.ts'
import { checkSession, doubt } from './search.ts'

const STEPS_REMEMBERED = 20
const ARRIVED: Session = { repeating: undefined }

function stepKey(step: Step): string {
  return keyOf(canonicalJson(step)).slice(0, 8)
}

/** The steps still to be submitted. A further page or a link has none, unless its search is being repeated. */
function stepsLeft({ request: { state } }: RequestContext): Step[] {
  const isFromEntry = !state.paging && (!state.depth || state.search?.resume)
  return isFromEntry ? (state.lineage?.start?.steps?.slice(state.search?.step ?? 0) ?? []) : []
}

/** Whether the answer is only on the way to the task's page: a form to fill in, or a page of a search that is repeated. */
export function isOnTheWay(context: RequestContext): boolean {
  return stepsLeft(context).length > 0 || context.request.state.search?.resume !== undefined
}

async function submitStep(
  context: RequestContext,
  page: ReceivedPage,
  steps: Step[],
  formPage?: string,
): Promise<TaskResult> {
  const { crawler, job, request } = context
  const { search } = request.state
  const done = request.session?.steps ?? []
  for (const [index, step] of steps.entries()) {
    const submission = await crawler.reader.submitForm({ ...page, url: sentUrlOf(request) }, step, job.id)
    if (submission.kind === 'failed') return pageEnded(submission, page.status)
    if (submission.kind === 'form') {
      const progress = {
        step: (search?.step ?? 0) + index + 1,
        formUrl: search?.formUrl ?? request.url,
        formPage,
      }
      const next = goOnTo(context, submission.target, {
        search: { ...search, ...progress },
        referer: request.url,
      })
      const key = stepKey(step)
      // The last step is never passed over, so it need not be remembered.
      const session =
        index < steps.length - 1
          ? { steps: [...done.filter((one) => one !== key), key].slice(-STEPS_REMEMBERED) }
          : {}
      return { effects: [], next, session }
    }
    const { reason } = submission
    // A notice to accept is shown once in a session, so later searches come straight to the form behind it.
    if (reason.code === 'form_not_found' && index < steps.length - 1 && done.includes(stepKey(step))) continue
    const mayBeLost = reason.code === 'form_not_found' && search?.step && request.state.hops?.length
    return (
      (mayBeLost && job.spec.maxAttempts > 1 && doubt(context, page.status)) || pageEnded(reason, page.status)
    )
  }
  throw new Error('A search has no step left to submit.')
}

function takeLink(context: RequestContext, search: Search, [url = '', ...links]: string[]): TaskResult {
  const isThere = links.length === 0
  const state = {
    search: isThere ? search : { ...search, resume: { pageNumber: 1, links } },
    paging: undefined,
  }
  return { effects: [], next: goOnTo(context, { url }, state), session: isThere ? ARRIVED : {} }
}

/** A 404 on the way says nothing of the page at its end, so it must not make that page's records go. */
export function missingOnTheWay(context: RequestContext, status: number | null): Reason | null {
  if ((status !== 404 && status !== 410) || !isOnTheWay(context)) return null
  return stepsLeft(context).length > 0
    ? { code: 'form_not_found', message: `The page that should have the form answered ${status}.` }
    : {
        code: 'session_lost',
        message: `The search was started again, and a page on the way answered ${status}.`,
      }
}

/** Takes the next step towards the task's page. Nothing of this answer is stored. */
export async function passThrough(context: RequestContext, page: ReceivedPage): Promise<TaskResult> {
  const { crawler, job, options, request } = context
  const steps = stepsLeft(context)
  const rules = steps.length > 0 ? { ...options.rules, extract: undefined, follow: false } : options.rules
  const read = await crawler.reader.read(page, rules, { keepBody: false }, job.id)
  if (read.kind === 'refresh') return followRefresh(context, page, read.location)
  if (read.kind !== 'read') return unreadable(context, read, page.status)
  const reason = withheld(context, page.headers, { ...read.reading.signals, noindex: false })
  if (reason) return pageEnded(reason, page.status)
  if (steps.length > 0) return submitStep(context, page, steps, read.reading.fingerprint ?? undefined)

  const pager = await readPager(context, page)
  if (pager?.kind === 'failed') return pageEnded(pager, page.status)
  const session = await checkSession(context, page, read.reading, pager)
  if (session.kind === 'lost') return session.result

  const { resume, ...search } = request.state.search ?? {}
  const { pageNumber = 1 } = request.state.paging ?? {}
  if (resume?.links && pageNumber >= resume.pageNumber) return takeLink(context, search, resume.links)
  const turn = turnOf(context, read.reading, pager, read.facts.hash)
  if (turn?.kind !== 'next') {
    const message = `The site lost the search's session. Started again, the search ended before page ${resume?.pageNumber}.`
    return pageEnded({ code: 'session_lost', message }, page.status)
  }
  const isThere = !resume?.links && turn.paging.pageNumber === resume?.pageNumber
  const state = {
    search: isThere ? search : { ...search, resume },
    paging: turn.paging,
    referer: turn.target.post && request.url,
  }
  return { effects: [], next: goOnTo(context, turn.target, state), session: isThere ? ARRIVED : {} }
}
