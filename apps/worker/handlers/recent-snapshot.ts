import { NOTHING_REMOVED } from '../../core/reading/reading.ts'
import { hasFormFor } from '../../core/reading/stored-form.ts'
import type { RecentSnapshot } from '../../core/store/bodies/recent-snapshots.ts'
import { redactionOfBaseline } from '../comparing/baseline.ts'
import { redirect } from '../pipeline/classify.ts'
import type { RequestContext } from '../pipeline/context.ts'
import type { TaskResult } from '../pipeline/handle.ts'
import { isShareable, renderKeyOf } from './last-answer.ts'
import { closed, fetched } from './page-content.ts'
import { pageEnded } from './page-ending.ts'
import { followRedirect } from './redirects.ts'
import { isOfOtherRedaction, readStored } from './unmodified.ts'

/** The redirect is taken again without a request. So the URL that it led to passes the gate at its own host. */
function repeatRedirect(context: RequestContext, { url }: RecentSnapshot): TaskResult | null {
  if (context.request.state.hops) return null
  const hop = redirect(context, { location: url, setCookies: [] })
  return hop.kind === 'redirect' ? followRedirect(context, hop.next, null) : null
}

async function readSnapshot(context: RequestContext, snapshot: RecentSnapshot): Promise<TaskResult | null> {
  const { host, options, request } = context
  const { id, hash, size, charset, lastSeenAt } = snapshot
  const { status, headers, redaction, renderKey } = snapshot.lastAnswer
  const facts = { hash, size, charset, headers, redaction, removed: NOTHING_REMOVED }
  const isStoredAlike =
    renderKey === renderKeyOf(options) &&
    !isOfOtherRedaction(facts, options.rules) &&
    hasFormFor(facts, request.url, options.rules, false)
  // A baseline of an earlier redaction can only be compared with the page as it comes.
  if (!isStoredAlike || (await redactionOfBaseline(context)) !== undefined) return null

  const read = await readStored(context, facts)
  if (!read) return null
  if (read.kind === 'failed') return pageEnded(read, null)
  const { reading } = read
  const reason = closed(context, headers, reading)
  if (reason) return pageEnded(reason, null)
  // The licence under which a noarchive page was kept has been taken back.
  if (reading.signals.noarchive && !host.policy.licence) return null
  return fetched(
    context,
    { status, headers, facts, packed: null, reading, stored: { id, at: lastSeenAt } },
    [],
  )
}

/**
 * The page's snapshot within the job's `maxAgeSeconds`. A listing is always asked for, since items move between
 * its pages, and pages from different times could lose one.
 */
export async function findRecentSnapshot({
  crawler,
  job,
  options,
  request,
}: RequestContext): Promise<RecentSnapshot | null> {
  const { maxAgeSeconds } = job.spec
  if (!maxAgeSeconds || options.paginate || !isShareable(request)) return null
  const since = crawler.store.clock.now() - maxAgeSeconds * 1000
  return crawler.lookups.recentSnapshot({ url: request.url, variant: options.variant, since })
}

/** Null if the site must be asked. */
export async function readRecentSnapshot(context: RequestContext): Promise<TaskResult | null> {
  const snapshot = await findRecentSnapshot(context)
  if (!snapshot) return null
  return snapshot.url === context.request.url
    ? readSnapshot(context, snapshot)
    : repeatRedirect(context, snapshot)
}
