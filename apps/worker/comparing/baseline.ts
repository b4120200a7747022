import { hostOf } from '../../core/host-name.ts'
import { pageOf } from '../../core/jobs/request.ts'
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
    ...page,
    baseline,
    seriesHost: { id, series, host, headers: job.spec.headers, revision: baseline.revision },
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
