import type { CrawlRequest } from '../../core/jobs/request.ts'
import type { LeasedHost } from '../../core/store/hosts/leases.ts'
import type { Crawler } from '../crawler.ts'
import type { CrawlJob, UrlOptions } from '../job-options.ts'
import type { Lease } from '../scheduling/lease-keeper.ts'
import type { RobotsFile } from '../site-file-cache.ts'

export interface JobAtHost {
  crawler: Crawler
  job: CrawlJob
  host: LeasedHost
}

/** Whoever wants a request sent: a turn or a direct fetch, with the lease that gives it the right. */
export interface Caller extends JobAtHost {
  lease: Lease
}

/** What each step of the pipeline, and each handler, knows about a request. */
export interface RequestContext extends JobAtHost {
  request: CrawlRequest
  options: UrlOptions
  /** The robots.txt that decided on the request. Null for robots.txt itself. */
  robots: RobotsFile | null
}

export function contextOf(
  request: CrawlRequest,
  { crawler, job, host }: JobAtHost,
  robots: RobotsFile | null = null,
): RequestContext {
  const options = job.optionsFor(request)
  return { crawler, job, host, request, options, robots: request.kind === 'robots' ? null : robots }
}
