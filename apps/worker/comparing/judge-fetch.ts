import type { PackedObservation } from '../../core/jobs/change.ts'
import type { PageEnding } from '../../core/jobs/task-commit.ts'
import { judgePage, type Judgement } from '../../core/reading/subject/judge.ts'
import { isStartUrl } from '../handlers/found-urls.ts'
import type { PageFetch } from './page-fetch.ts'

/** Whether the page is the one asked for. `reread` is the baseline as today's code reads it, if other code read it. */
export function judgeFetch(
  { context, url, baseline: { version } }: PageFetch,
  { basis, records }: Extract<PageEnding, { kind: 'fetched' }>,
  reread: PackedObservation | null,
): Judgement {
  const { request, options } = context
  const now = { finalUrl: request.url, subject: basis.subject ?? null }
  const last = version && {
    finalUrl: version.finalUrl ?? url,
    subject: (reread ?? version).basis.subject ?? null,
  }
  const judgement = judgePage(url, now, last, records ? options.rules.extract : undefined)
  if (!isStartUrl(context)) return judgement

  // A crawl may well start at a URL that leads to a listing. Its links are wanted, though not its fields.
  const isWayIn = options.rules.follow !== false && !version && request.url !== url && !now.subject?.notice
  if (judgement.kind === 'not_found' && isWayIn)
    return {
      kind: 'another',
      message: `${judgement.message} Its links were followed, but no fields were read.`,
    }
  const doubt = version?.finalUrl === request.url && version.basis.doubt
  return judgement.kind === 'same' && doubt
    ? { kind: 'unsure', code: 'redirected', message: doubt }
    : judgement
}
