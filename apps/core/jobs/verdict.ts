import { figure } from '../words.ts'
import type { HostFindings } from './host-notes.ts'
import type { JobStatus, Reason } from './outcomes.ts'

/** A host's latest failure. A page that is not there counts only while nothing else has failed. */
export interface Trouble extends Reason {
  isNotFound?: boolean
}

export interface HostEnding {
  host: string
  blocked: boolean
  capped: boolean
  fetched: number
  failed: number
  trouble: Trouble | null
  shortfall?: HostFindings['shortfall'] | null
}

/** The pages that were skipped for one reason, with the first one's URL and message. */
export interface Skipped extends Reason {
  pages: number
  url: string
}

export interface Verdict {
  status: JobStatus
  reason: Reason<string> | null
}

const HOSTS_NAMED = 3
const MANY_NOT_FOUND = 5

/** "Not found" is an answer, unless a site gives it for most pages: then it has moved them, or is broken. */
function hasLostMost({ trouble, fetched, failed }: HostEnding): boolean {
  return trouble !== null && failed >= MANY_NOT_FOUND && failed > fetched
}

function nameHosts(hosts: HostEnding[]): string {
  const names = hosts.slice(0, HOSTS_NAMED).map(({ host }) => host)
  const more = hosts.length - names.length
  return names.join(', ') + (more > 0 ? ` and ${more} more` : '')
}

function allSkipped({ code, message, pages, url }: Skipped, total: number): Reason {
  const first = url.slice(0, 300)
  const which =
    total > 1
      ? `${figure(pages)} of ${figure(total)} were skipped for the same reason as ${first}`
      : `${first} was skipped`
  return { code, message: `No page was fetched. ${which}: ${message}` }
}

/** The final state of a job that has nothing left to do. `skipped` is the commonest reason, if it fetched nothing. */
export function verdictOf(
  counts: { fetched: number; skipped: number },
  hosts: HostEnding[],
  skipped: Skipped | undefined,
): Verdict {
  const blocked = hosts.filter((host) => host.blocked)
  if (blocked[0]) {
    const message =
      `${nameHosts(blocked)} put up a wall against automated visits, so we stopped there. ` +
      `Ask the site for permission, then lift the block with POST /hosts/${blocked[0].host}/unblock and retry the job.`
    return { status: 'blocked', reason: { code: 'wall', message } }
  }

  const failing = hosts.filter(({ trouble }) => trouble && !trouble.isNotFound)
  const notFound = hosts.filter((host) => (counts.fetched > 0 ? hasLostMost(host) : host.trouble))
  const troubled = failing.length > 0 ? failing : notFound
  const trouble = troubled[0]?.trouble
  const remedy = trouble?.isNotFound
    ? 'Check the URLs: the site may have moved its pages.'
    : "The job's pages give each reason; retry the job when the cause is fixed."
  const advice = `${trouble?.message} ${remedy}`
  if (trouble && counts.fetched === 0) {
    const message = `No page was fetched from ${nameHosts(troubled)}. ${advice}`
    return { status: 'failed', reason: { code: trouble.code, message } }
  }

  const missing = trouble ? `Some pages of ${nameHosts(troubled)} could not be fetched. ${advice}` : ''
  const capped = hosts.filter((host) => host.capped)
  if (capped.length > 0) {
    const message =
      `A cap left out URLs of ${nameHosts(capped)}. ` +
      `Raise maxPages, maxPagesPerHost or maxDurationSeconds to get them. ${missing}`
    return { status: 'completed', reason: { code: 'capped', message: message.trim() } }
  }
  const shortfalls = hosts.flatMap(({ shortfall }) => shortfall ?? [])
  if (shortfalls[0]) {
    const others = shortfalls.reduce((sum, { count }) => sum + count, -1)
    const more = others > 0 ? ` ${figure(others)} more fell short too.` : ''
    const message = `${shortfalls[0].message}${more} ${missing}`.trim()
    return { status: 'completed', reason: { code: 'incomplete', message } }
  }
  if (skipped) return { status: 'completed', reason: allSkipped(skipped, counts.skipped) }
  return { status: 'completed', reason: trouble ? { code: 'partial', message: missing } : null }
}
