import type { Reason } from '../../core/jobs/outcomes.ts'
import type { Effect } from '../../core/jobs/task-commit.ts'
import { MB, MOST_RESULT_BYTES, sizeOf } from '../../core/reading/size.ts'
import type { CrawlJob } from '../job-options.ts'

/** New pages are written this many at a time, so more of them take no more memory. */
const PAGES_AT_ONCE = 5000

export const INHERITS_TOO_MUCH: Reason = {
  code: 'too_complex',
  message:
    `The inputs and meta that it hands on to its links come to more than the limit of ${MOST_RESULT_BYTES / MB} MB. ` +
    'Each link stores a copy of those that rules read. Make them shorter, or follow fewer links.',
}

/** What the URLs that were found take for their copies of the page's lineage. */
export function inheritedBytes(effects: Effect[], spec?: Pick<CrawlJob['spec'], 'maxPages'>): number {
  const most = Math.min(PAGES_AT_ONCE, spec?.maxPages ?? Infinity)
  let bytes = 0
  for (const effect of effects) {
    if (effect.kind === 'add_pages')
      bytes += Math.min(effect.urls.length, most) * sizeOf(effect.state.lineage)
    if (effect.kind === 'add_sitemaps') bytes += effect.urls.length * sizeOf(effect.lineage)
  }
  return bytes
}
