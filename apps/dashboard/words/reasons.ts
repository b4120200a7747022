import type { Page } from '../../client/index.ts'

const TITLES: Record<string, string> = {
  robots_disallowed: 'Closed by robots.txt',
  robots_unreachable: 'robots.txt could not be read',
  host_blocked: 'The host is blocked',
  host_unavailable: 'The host is not answering',
  do_not_crawl: 'Marked as do not crawl',
  rights_reserved: 'The site reserves this use',
  private_address: 'A private address',
  out_of_scope: 'Leads off the site',
  login_required: 'Behind a login or paywall',
  capped: 'Stopped at a limit',
  cancelled: 'Cancelled',
  no_snapshot: 'No snapshot',
  wall: 'The site put up a wall',
  http_error: 'The site answered with an error',
  timeout: 'No answer in time',
  network_error: 'No connection',
  too_large: 'Too large',
  too_complex: 'Too complex to read',
  too_many_redirects: 'Too many redirects',
  bad_response: 'An unreadable answer',
  render_failed: 'Its scripts could not be run',
  interrupted: 'Interrupted',
  not_found: 'No longer there',
  maintenance: 'The site is down for maintenance',
  consent_required: 'A consent page came instead',
  form_refused: 'The form was not sent',
  form_not_found: 'The form is not as expected',
  session_lost: 'The search lost its session',
  request_refused: 'A request of its scripts was refused',
  not_whole: 'Not read whole',
  no_text: 'No text to read',
  form_returned: 'The form came back',
  more_pages: 'Has further pages',
  no_total: 'No total to check against',
  cut_value: 'A value is not whole',
  unsure_value: 'A value is not sure',
  erased: 'Erased',
  incomplete: 'A listing was not read to its end',
  redirected: 'May lead to something else',
  maybe_gone: 'May no longer be there',
  not_compared: 'Not compared in full',
  field_empty: 'The site may have changed its layout',
  field_not_found: 'A field is empty in every record',
  many_missing: 'Many records went missing at once',
  copies_differ: 'Copies of a record differ',
  values_unsure: 'Some values are not sure or not whole',
  pages_unsure: 'Some pages may not be the ones asked for',
  pages_left: 'Some pages are no longer followed',
  partial: 'Some pages could not be fetched',
}

const WAITS: Record<string, string> = {
  floor: 'shortest pause',
  policy: 'host policy',
  job: 'the job’s pause',
  crawl_delay: 'Crawl-delay',
  error_delay: 'recent errors',
  latency: 'slow answers',
  retry_after: 'Retry-After',
  rate_limit: 'rate limit',
  backoff: 'a failed request',
  window: 'off-peak hours',
  spread: 'spread run',
  takeover: 'change of worker',
}

/** `ai-train` and `burn_in` as "Ai train" and "Burn in". Lists of codes may grow. */
export function sentenceCase(code: string): string {
  return code.replaceAll(/[_-]/g, ' ').replace(/^./, (first) => first.toUpperCase())
}

export function reasonTitle(code: string): string {
  return TITLES[code] ?? sentenceCase(code)
}

export function pageReasonTitle({ reason, httpStatus }: Pick<Page, 'reason' | 'httpStatus'>): string {
  if (!reason) return ''
  return reason.code === 'http_error' && (httpStatus === 404 || httpStatus === 410)
    ? 'Not found'
    : reasonTitle(reason.code)
}

export function waitWords(code: string): string {
  return WAITS[code] ?? code.replaceAll('_', ' ')
}

/** The API's messages tell a program's author what to call. Here there are buttons for that. */
export function withoutCalls(message: string): string {
  return message
    .replace(/ with POST \/hosts\/\S+\/unblock/, '')
    .replace('maxPages, maxPagesPerHost or maxDurationSeconds', 'the limit on pages or time')
    .replace(/ \((\w+)\)$/, (said, code: string) =>
      Object.hasOwn(TITLES, code) ? `. ${TITLES[code]}.` : said,
    )
    .replace(
      'maxDepth left pages out. Raise it, or narrow follow or include.',
      'The limit on depth left pages out.',
    )
}
