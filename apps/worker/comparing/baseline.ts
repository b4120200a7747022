import { hostOf } from '../../core/host-name.ts'
import type { Basis } from '../../core/jobs/change.ts'
import { pageOf } from '../../core/jobs/request.ts'
import { FIRST_REDACTION_VERSION, REDACTION_VERSION } from '../../core/reading/versions.ts'
import { seriesHostId } from '../../core/records/record.ts'
import type { Run } from '../job-options.ts'
import type { RequestContext } from '../pipeline/context.ts'
import type { PageFetch } from './page-fetch.ts'

type Known = Pick<PageFetch, 'url' | 'pageKey' | 'baseline' | 'seriesHost'>

const askedEarly = new WeakMap<RequestContext, Promise<Known | null>>()

async function load(
  { crawler, job, options, request }: RequestContext,
  { series, headersKey }: Run,
): Promise<Known> {
  const page = pageOf(request)
  const host = hostOf(page.url)
  const id = seriesHostId(series, host, headersKey)
  const baseline = await crawler.lookups.baseline({
    series,
    seriesHostId: id,
    ...page,
    variant: options.variant,
  })
  return {
    baseline,
    seriesHost: { id, series, host, headers: job.spec.headers, revision: baseline.revision },
    ...page,
  }
}

/** Loads the baseline during the pause and the download. The commit notices if it has changed since. */
export function askForBaseline(context: RequestContext, run: Run): void {
  askedEarly.set(
    context,
    load(context, run).catch(() => null),
  )
}

/** What the series knows of the page. A second call loads it anew. */
export async function takeBaseline(context: RequestContext, run: Run): Promise<Known> {
  const early = askedEarly.get(context)
  askedEarly.delete(context)
  return (await early) ?? load(context, run)
}

/** The version of the redaction that a basis was read with, unless it is today's. */
export function earlierRedaction({ redaction = FIRST_REDACTION_VERSION }: Basis): number | undefined {
  return redaction < REDACTION_VERSION ? redaction : undefined
}

/** The same for the page's baseline, which is left for `takeBaseline`. */
export async function redactionOfBaseline(context: RequestContext): Promise<number | undefined> {
  const { run } = context.job
  if (!run || !context.options.rules.redact) return undefined
  if (!askedEarly.has(context)) askForBaseline(context, run)
  const known = await askedEarly.get(context)
  // While the database is unreachable, the page is read in both ways in case that is needed.
  if (!known) return REDACTION_VERSION - 1
  const { version } = known.baseline
  return version ? earlierRedaction(version.basis) : undefined
}
