import type { Finding, PageEnding } from '../../core/jobs/task-commit.ts'
import type { Baseline } from '../../core/store/records/baselines.ts'
import type { Run } from '../job-options.ts'
import type { RequestContext } from '../pipeline/context.ts'

export type Fetched = Extract<PageEnding, { kind: 'fetched' }>

/** One answer for a page, with what its series knew of the page until then. */
export interface PageFetch {
  context: RequestContext
  run: Run
  /** As it was asked for, before any redirect. */
  url: string
  pageKey?: string
  at: number
  baseline: Baseline
  seriesHost: Finding['seriesHost']
}
