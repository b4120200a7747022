import { hasEnded } from '../../core/jobs/outcomes.ts'
import { scrapeInputOf } from '../../core/jobs/scrape-input.ts'
import { createJob } from '../../core/store/jobs/create-job.ts'
import { getJob, unfinishedAmong } from '../../core/store/queries/jobs.ts'
import { listPages } from '../../core/store/queries/pages.ts'
import type { Api, RouteContext } from '../context.ts'
import { IDEMPOTENCY_KEY, idempotencyOf } from '../edit-headers.ts'
import { jobWaiters } from '../job-waiters.ts'
import { described } from '../schemas/common.ts'
import { Job, waitQuery } from '../schemas/job.ts'
import { ScrapedPage, ScrapeRequest } from '../schemas/scrape.ts'

const DEFAULT_WAIT_SECONDS = 30
const SHORTEST_POLL_MS = 8

export function scrapeRoutes(api: Api, { store, db, settings, interruption }: RouteContext): void {
  const waitForJob = jobWaiters((ids) => unfinishedAmong(db, ids), SHORTEST_POLL_MS)

  api.post('/scrape', {
    schema: {
      operationId: 'scrape',
      summary: 'Read one page now',
      description:
        "A job of one page, which is served before other jobs but never sooner than its host's pause allows.",
      tags: ['Jobs'],
      querystring: waitQuery(`The most seconds to wait for the page. Default: ${DEFAULT_WAIT_SECONDS}.`),
      headers: IDEMPOTENCY_KEY,
      body: ScrapeRequest,
      response: {
        200: ScrapedPage,
        202: described(Job, 'The wait ran out. The job goes on, and `Location` gives its address.'),
      },
    },
    async handler({ body, headers, query: { wait = DEFAULT_WAIT_SECONDS } }, reply) {
      const origin = { isScrape: true, idempotency: idempotencyOf(headers, body) }
      const jobId = await createJob(store, scrapeInputOf(body, settings), origin)
      await waitForJob(jobId, wait * 1000, interruption(reply))
      const job = await getJob(db, jobId)
      const [page] = hasEnded(job.status) ? (await listPages(db, job, { limit: 1 })).items : []
      if (page) return { jobId, ...page }
      reply.code(202).header('location', `/jobs/${jobId}`)
      return job
    },
  })
}
