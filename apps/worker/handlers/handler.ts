import type { HttpOutcome, HttpRequest } from '../../core/http/fetcher.ts'
import type { Effect, RequestKind } from '../../core/jobs/task-result.ts'
import type { NewTask } from '../../core/jobs/task.ts'
import type { ReceivedPage, RedactionCounts } from '../../core/reading/reading.ts'
import type { LeasedHost } from '../../core/store/hosts/leases.ts'
import type { Crawler } from '../crawler.ts'
import type { RobotsFile } from '../pipeline/gate.ts'
import type { Plan } from '../job-options.ts'

/** A task that has passed the gate, with all that is needed to carry it out. */
export interface Assignment {
  crawler: Crawler
  plan: Plan
  task: NewTask
  host: LeasedHost
  /** The robots.txt of the task's origin; null for robots.txt itself. */
  robots: RobotsFile | null
}

/** What an answer comes to. */
export interface Result {
  effects: Effect[]
  /** The evidence, if the answer was a wall. */
  wall?: string
  savedBytes?: number
  removed?: RedactionCounts
  /** The task used up its attempts on a host that is failing. */
  isExhausted?: boolean
  /** The effects do not stand in for the task, which stays unless one of them removes it. */
  keepsTask?: boolean
  /** The page has yet to run in the browser. */
  toRender?: ReceivedPage
}

/** One request, and how to read its answer. */
export interface Errand extends Pick<HttpRequest, 'headers' | 'maxBytes' | 'truncate'> {
  kind: RequestKind
  method?: 'GET' | 'HEAD'
  read(outcome: HttpOutcome): Promise<Result>
}

export const PAGE_ACCEPT = 'text/html,application/xhtml+xml,application/json;q=0.9,*/*;q=0.8'
