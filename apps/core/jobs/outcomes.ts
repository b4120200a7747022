export const OPEN_STATUSES = ['queued', 'running', 'paused'] as const
export const JOB_STATUSES = [...OPEN_STATUSES, 'completed', 'blocked', 'failed', 'cancelled'] as const
export const OUTCOMES = ['pending', 'fetched', 'skipped', 'failed'] as const
export const CHANGES = ['new', 'changed', 'unchanged', 'gone'] as const
export const RUN_OUTCOMES = ['started', 'skipped', 'failed'] as const
export const DELIVERY_STATUSES = ['pending', 'delivered', 'failed'] as const

export const SKIP_CODES = [
  'robots_disallowed',
  'robots_unreachable',
  'host_blocked',
  'host_unavailable',
  'do_not_crawl',
  'rights_reserved',
  'private_address',
  'out_of_scope',
  'login_required',
  'capped',
  'cancelled',
  'no_snapshot',
] as const

export const FAILURE_CODES = [
  'wall',
  'http_error',
  'timeout',
  'network_error',
  'too_large',
  'too_complex',
  'too_many_redirects',
  'bad_response',
  'render_failed',
  'interrupted',
  'not_found',
  'maintenance',
  'consent_required',
  'form_refused',
  'form_not_found',
  'session_lost',
] as const

export const PAGE_WARNING_CODES = [
  'redirected',
  'maybe_gone',
  'not_compared',
  'request_refused',
  'not_whole',
  'no_text',
  'form_returned',
  'more_pages',
  'no_total',
  'cut_value',
  'unsure_value',
  'erased',
] as const

/** Why a job left a link that its scope and its patterns would have let it follow. */
export const LEFT_REASONS = ['action', 'form', 'view', 'nofollow', 'next_page', 'trap', 'file'] as const

export type JobStatus = (typeof JOB_STATUSES)[number]
export type Outcome = (typeof OUTCOMES)[number]
export type Change = (typeof CHANGES)[number]
export type RunOutcome = (typeof RUN_OUTCOMES)[number]
export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number]
export type SkipCode = (typeof SKIP_CODES)[number]
export type FailureCode = (typeof FAILURE_CODES)[number]

export type LeftReason = (typeof LEFT_REASONS)[number]

export type PageWarning = Reason<(typeof PAGE_WARNING_CODES)[number]>

export interface Reason<Code extends string = SkipCode | FailureCode> {
  code: Code
  /** A plain sentence. */
  message: string
}

export const ERASED: PageWarning = {
  code: 'erased',
  message: 'What was read from this page has been erased.',
}

/** A job counts and lists this many left links for each reason. */
export const MOST_LEFT_LINKS = 10_000

export function hasEnded(status: string): boolean {
  return !OPEN_STATUSES.some((open) => open === status)
}

/** Whether a failed page's answer was "not found", in whatever form. */
export function isNotFound({ code }: Reason, httpStatus: number | null): boolean {
  return code === 'not_found' || (code === 'http_error' && (httpStatus === 404 || httpStatus === 410))
}

export function isSkipCode(code: string): code is SkipCode {
  return SKIP_CODES.some((skipCode) => skipCode === code)
}
