import { STATUS_CODES } from 'node:http'
import { cookieHeader, rememberCookies } from '../../core/http/cookies.ts'
import type { HttpFailed, HttpOutcome, HttpResponse } from '../../core/http/fetcher.ts'
import type { FailureCode, Reason } from '../../core/jobs/outcomes.ts'
import { sourceOf, type NewTask } from '../../core/jobs/task.ts'
import { keyOf } from '../../core/keys.ts'
import { isRetryable } from '../../core/politeness/pace.ts'
import { findWall, wallInHeaders } from '../../core/politeness/walls.ts'
import { tidyStartUrl } from '../../core/reading/urls.ts'
import type { Assignment } from '../handlers/handler.ts'

/** What any kind of request can meet, sorted out once for all of them. */
export type Answer =
  | { kind: 'content' | 'not_modified'; response: HttpResponse }
  | { kind: 'wall'; evidence: string; status: number }
  | { kind: 'redirect' | 'retry'; next: NewTask; status: number | null }
  | { kind: 'private'; reason: Reason<'private_address'> }
  | { kind: 'failed'; reason: Reason<FailureCode>; status: number | null; isExhausted: boolean }

const REDIRECTS = new Set([301, 302, 303, 307, 308])
/** RFC 9309 §2.3.1.2 for robots.txt. Ten is room enough for any other honest chain. */
const MOST_HOPS = { robots: 5, other: 10 }
/** A wall has little on it, so its evidence is within this much. */
const WALL_BYTES = 256 * 1024

function failed(code: FailureCode, message: string, status: number | null): Answer {
  return { kind: 'failed', reason: { code, message }, status, isExhausted: false }
}

function retryOrFail({ task, plan }: Assignment, reason: Reason<FailureCode>, status: number | null): Answer {
  const attempts = (task.state.attempts ?? 0) + 1
  if (attempts < plan.spec.maxAttempts)
    return { kind: 'retry', next: { ...task, state: { ...task.state, attempts } }, status }
  const message = attempts > 1 ? `${reason.message} It was tried ${attempts} times.` : reason.message
  return { kind: 'failed', reason: { ...reason, message }, status, isExhausted: true }
}

function errorStatus(assignment: Assignment, status: number): Answer {
  const words = `${status} ${STATUS_CODES[status] ?? ''}`.trim()
  const message = `${assignment.host.host} answered ${words}.`
  if (!isRetryable(status)) return failed('http_error', message, status)
  return retryOrFail(assignment, { code: 'http_error', message }, status)
}

function noAnswer(assignment: Assignment, { code, message, status, headers }: HttpFailed): Answer {
  if (code === 'private_address') return { kind: 'private', reason: { code, message } }
  const evidence = status === null ? null : wallInHeaders(status, headers)
  if (status !== null && evidence) return { kind: 'wall', evidence, status }
  if (status !== null && status >= 400) return errorStatus(assignment, status)
  if (code === 'too_large' || (code === 'bad_response' && status !== null))
    return failed(code, message, status)
  return retryOrFail(assignment, { code: code === 'aborted' ? 'network_error' : code, message }, status)
}

function redirect({ task, crawler }: Assignment, { status, location, setCookies }: HttpResponse): Answer {
  const target = location === null ? { problem: 'it is missing or is no URL' } : tidyStartUrl(location)
  if ('problem' in target)
    return failed('bad_response', `The redirect's Location cannot be followed: ${target.problem}.`, status)

  // A hop that sets a cookie may come back to the same URL. Only the same URL with the same cookies is a loop.
  const now = crawler.store.clock.now()
  const hopKey = (url: string, jar: NewTask['state']['cookies']): string =>
    keyOf(url, cookieHeader(jar, url, now) ?? '').slice(0, 8)
  const hops = [...(task.state.hops ?? []), hopKey(task.url, task.state.cookies)]
  const cookies = rememberCookies(task.state.cookies, task.url, setCookies, now)
  if (hops.includes(hopKey(target.url, cookies)))
    return failed('too_many_redirects', 'The redirects go round in a loop.', status)
  const most = MOST_HOPS[task.kind === 'robots' ? 'robots' : 'other']
  if (hops.length > most)
    return failed('too_many_redirects', `There were more than ${most} redirects.`, status)
  const state = { ...task.state, source: sourceOf(task), hops, cookies }
  return { kind: 'redirect', next: { ...task, url: target.url, state }, status }
}

/** For bodies that are not read as pages, where the reader would look for a wall. */
export function wallIn({ status, headers, bytes }: HttpResponse): string | null {
  return findWall(status, headers, Buffer.from(bytes.subarray(0, WALL_BYTES)).toString())
}

/** A wall comes with any status, so it is looked for first. In a 2xx body, that is left to whoever reads it. */
export async function sortAnswer(assignment: Assignment, outcome: HttpOutcome): Promise<Answer> {
  if (outcome.kind === 'failed') return noAnswer(assignment, outcome)
  const { status, headers, bytes } = outcome
  const evidence = wallInHeaders(status, headers)
  if (evidence) return { kind: 'wall', evidence, status }
  if (status >= 200 && status < 300) return { kind: 'content', response: outcome }
  if (status === 304) return { kind: 'not_modified', response: outcome }
  if (REDIRECTS.has(status)) return redirect(assignment, outcome)
  const { crawler, task, plan } = assignment
  const page = { url: task.url, status, headers, bytes }
  const read = bytes.length > 0 ? await crawler.reader.read(page, plan.rules, { keepBody: false }) : null
  return read?.kind === 'wall'
    ? { kind: 'wall', evidence: read.evidence, status }
    : errorStatus(assignment, status)
}
