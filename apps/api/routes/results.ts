import { Type } from 'typebox'
import { checkedHost, checkedUrl } from '../../core/jobs/checks.ts'
import { rendersAny } from '../../core/jobs/site-options.ts'
import { writeLongLists } from '../../core/store/jobs/long-lists.ts'
import { listDeliveries } from '../../core/store/queries/deliveries.ts'
import { jobDoubts } from '../../core/store/queries/doubts.ts'
import { jobHealth } from '../../core/store/queries/health.ts'
import { getJob, getJobRow, listJobHosts, listSitemaps } from '../../core/store/queries/jobs.ts'
import { listLeftLinks } from '../../core/store/queries/left-links.ts'
import { listMissing } from '../../core/store/queries/missing.ts'
import { listPages } from '../../core/store/queries/pages.ts'
import { listJobRequests } from '../../core/store/queries/requests.ts'
import type { Api, RouteContext } from '../context.ts'
import { createRepairOffers } from '../repair-offers.ts'
import { described, idOf, listQuery, oneOf, optionalText } from '../schemas/common.ts'
import { JobHostList, LeftLinkList, LeftReason } from '../schemas/job.ts'
import {
  Change,
  DeliveryList,
  DeliveryStatus,
  JobDoubts,
  JobHealth,
  MissingPageList,
  Outcome,
  PageList,
  RequestList,
  SitemapList,
} from '../schemas/results.ts'

const ofJob = { tags: ['Results'], params: idOf('job') }
const listOfJob = { ...ofJob, querystring: listQuery({}) }

export function resultRoutes(api: Api, { store, db, reader }: RouteContext): void {
  const offers = createRepairOffers(db, reader)

  async function knownId(params: { id: string }): Promise<string> {
    return (await getJob(db, params.id)).id
  }

  /** A long list of URLs gets its rows in the moments after it is accepted. */
  async function withRows<Job extends { id: string; finishedAt: Date | null }>(job: Job): Promise<Job> {
    if (!job.finishedAt) await writeLongLists(store, job.id)
    return job
  }

  api.get('/jobs/:id/pages', {
    schema: {
      ...ofJob,
      operationId: 'listPages',
      summary: "List a job's pages with their records",
      description: 'One item for each URL of the job, in the order in which they were found.',
      querystring: listQuery({
        outcome: Type.Optional(described(Outcome, 'Only pages with this outcome.')),
        change: Type.Optional(described(Change, 'Only pages with this change.')),
        host: optionalText(300, 'Only pages of this host.'),
        url: optionalText(16_000, 'Only pages with this URL.'),
        only: Type.Optional(oneOf(['warned'], 'Only pages that have a warning.')),
        q: optionalText(
          500,
          'Only pages with this text in their URL, in upper or lower case, percent-encoded or not.',
        ),
      }),
      response: { 200: PageList },
    },
    async handler({ params, query }) {
      const host = query.host && checkedHost(query.host)
      const job = await withRows(await getJob(db, params.id))
      const url = query.url && checkedUrl('url', query.url, rendersAny(job.spec))
      return listPages(db, job, { ...query, host, url })
    },
  })

  api.get('/jobs/:id/hosts', {
    schema: {
      ...listOfJob,
      operationId: 'listJobHosts',
      summary: "List a job's counts for each host",
      response: { 200: JobHostList },
    },
    handler: async ({ params, query }) =>
      listJobHosts(db, await withRows(await getJobRow(db, params.id)), query),
  })

  api.get('/jobs/:id/requests', {
    schema: {
      ...listOfJob,
      operationId: 'listJobRequests',
      summary: 'List every request sent for a job',
      description: 'Oldest first, with robots.txt, redirects and retries.',
      response: { 200: RequestList },
    },
    handler: async ({ params, query }) => listJobRequests(db, await knownId(params), query),
  })

  api.get('/jobs/:id/missing', {
    schema: {
      ...listOfJob,
      operationId: 'listMissingPages',
      summary: "List what the series' last run fetched and this one did not find",
      description:
        'Leaves out hosts where a cap, a block, a cancellation or a failure other than 404 or 410 may have ' +
        'hidden links. After such a run, it looks back to the last one that had no such gap. Answers 409 until the job has ended.',
      response: { 200: MissingPageList },
    },
    handler: async ({ params, query }) => listMissing(db, await getJobRow(db, params.id), query),
  })

  api.get('/jobs/:id/doubts', {
    schema: {
      ...ofJob,
      operationId: 'getJobDoubts',
      summary: 'See what a job could not tell',
      description: 'An empty list of changes means that nothing changed only if there is no doubt.',
      response: { 200: JobDoubts },
    },
    handler: async ({ params }) => jobDoubts(db, await getJobRow(db, params.id)),
  })

  api.get('/jobs/:id/sitemaps', {
    schema: {
      ...listOfJob,
      operationId: 'listSitemaps',
      summary: 'List the sitemap files that a job found',
      response: { 200: SitemapList },
    },
    handler: async ({ params, query }) => listSitemaps(db, await knownId(params), query),
  })

  api.get('/jobs/:id/left-links', {
    schema: {
      ...ofJob,
      operationId: 'listLeftLinks',
      summary: 'List the links that a job did not follow',
      description: "In no particular order. The job's `linksLeft` has their counts.",
      querystring: listQuery({
        reason: Type.Optional(described(LeftReason, 'Only links left for this reason.')),
      }),
      response: { 200: LeftLinkList },
    },
    handler: async ({ params, query }) => listLeftLinks(db, await knownId(params), query),
  })

  api.get('/jobs/:id/deliveries', {
    schema: {
      ...ofJob,
      operationId: 'listDeliveries',
      summary: "List a job's webhook events and their attempts",
      querystring: listQuery({
        status: Type.Optional(described(DeliveryStatus, 'Only deliveries with this status.')),
      }),
      response: { 200: DeliveryList },
    },
    handler: async ({ params, query }) => listDeliveries(db, await knownId(params), query),
  })

  api.get('/jobs/:id/health', {
    schema: {
      ...ofJob,
      operationId: 'getJobHealth',
      summary: 'See how often each field was found',
      description: 'A warning that a field has emptied offers a rule that finds it again, if there is one.',
      response: { 200: JobHealth },
    },
    async handler({ params }) {
      const job = await getJobRow(db, params.id)
      const { fields, warnings } = await jobHealth(db, job)
      return { fields, warnings: await offers.forJob(job, warnings) }
    },
  })
}
