import { hash } from 'node:crypto'
import type { FastifyReply } from 'fastify'
import { Type } from 'typebox'
import { checkedHost } from '../../core/jobs/checks.ts'
import { jobInputOf } from '../../core/jobs/job-input.ts'
import { hasEnded } from '../../core/jobs/outcomes.ts'
import { createJob } from '../../core/store/jobs/create-job.ts'
import type { Db } from '../../core/store/db/database.ts'
import { reextractJob, retryJob } from '../../core/store/jobs/derive-job.ts'
import { cancelJob, deleteJob, pauseJob, resumeJob } from '../../core/store/jobs/job-control.ts'
import { jobOutlooks } from '../../core/store/queries/job-outlook.ts'
import {
  getJob,
  listJobs,
  SCRAPE_FILTERS,
  unfinishedAmong,
  type JobView,
} from '../../core/store/queries/jobs.ts'
import { MEBIBYTE } from '../bodies.ts'
import type { Api, RouteContext } from '../context.ts'
import { IDEMPOTENCY_KEY, idempotencyOf } from '../edit-headers.ts'
import { jobWaiters } from '../job-waiters.ts'
import {
  CLOSED,
  described,
  idOf,
  listQuery,
  named,
  noContent,
  oneOf,
  optionalText,
  text,
} from '../schemas/common.ts'
import { ExtractRules } from '../schemas/extract.ts'
import { JobRequest } from '../schemas/job-request.ts'
import { Job, JobList, JobStatus, JobWaits, waitQuery } from '../schemas/job.ts'
import { Overrides } from '../schemas/site-options.ts'
import { periodOf } from '../typed-time.ts'

export const JOB_BODY_LIMIT = 64 * MEBIBYTE
export const ACCEPTED = { 202: described(Job, 'The new job. `Location` gives its address.') }

const tags = ['Jobs']
const params = idOf('job')

const CONTROLS = [
  { verb: 'pause', act: pauseJob, description: 'Requests stop until it is resumed.' },
  { verb: 'resume', act: resumeJob, description: 'A paused job goes on from where it stopped.' },
  { verb: 'cancel', act: cancelJob, description: 'Pending pages are skipped. What was fetched stays.' },
]

const ReextractRequest = named(
  'ReextractRequest',
  Type.Object(
    { extract: ExtractRules, overrides: Type.Optional(described(Overrides, "Default: the job's own.")) },
    { ...CLOSED, description: 'New rules for stored pages.' },
  ),
)

export function accept(reply: FastifyReply, db: Db, jobId: string): Promise<JobView> {
  reply.code(202).header('location', `/jobs/${jobId}`)
  return getJob(db, jobId)
}

/** RFC 9110 §13.1.2: a list, compared weakly, since a proxy that compresses makes a tag weak. */
function isAmong(etag: string, ifNoneMatch = ''): boolean {
  return ifNoneMatch.split(',').some((sent) => [etag, `W/${etag}`, '*'].includes(sent.trim()))
}

export function jobRoutes(api: Api, { store, db, settings, interruption }: RouteContext): void {
  const waitForJob = jobWaiters((ids) => unfinishedAmong(db, ids))
  const { withEstimates, waitsOf } = jobOutlooks(store, settings.minDelayMs)

  async function withEstimate(job: JobView): Promise<JobView> {
    return (await withEstimates([job]))[0]!
  }

  api.post('/jobs', {
    bodyLimit: JOB_BODY_LIMIT,
    schema: {
      operationId: 'createJob',
      summary: 'Start a job',
      tags,
      headers: IDEMPOTENCY_KEY,
      body: JobRequest,
      response: ACCEPTED,
    },
    async handler({ body, headers }, reply) {
      const input = jobInputOf(body, settings)
      const idempotency = idempotencyOf(headers, body)
      return accept(reply, db, await createJob(store, input, { idempotency }))
    },
  })

  api.get('/jobs', {
    schema: {
      operationId: 'listJobs',
      summary: 'List jobs, newest first',
      tags,
      querystring: listQuery({
        status: Type.Optional(described(JobStatus, 'Only jobs with this status.')),
        scheduleId: Type.Optional(text("Only this schedule's runs.")),
        series: Type.Optional(text('Only jobs of this series.')),
        host: optionalText(300, 'Only jobs with work at this host.'),
        from: Type.Optional(text('Only jobs that had not ended by this ISO 8601 time or date.')),
        to: Type.Optional(
          text('Only jobs that were made by this ISO 8601 time, or by the end of this date.'),
        ),
        scrapes: Type.Optional(oneOf(SCRAPE_FILTERS, 'Default: `exclude`, or `include` with `series`.')),
      }),
      response: { 200: JobList },
    },
    async handler({ query }) {
      const host = query.host && checkedHost(query.host)
      const { items, nextCursor } = await listJobs(db, { ...query, ...periodOf(query), host })
      return { items: await withEstimates(items), nextCursor }
    },
  })

  api.get('/jobs/:id', {
    schema: {
      operationId: 'getJob',
      summary: 'Read a job, or wait for its end',
      tags,
      params,
      querystring: waitQuery('Hold the answer until the job ends, for up to this many seconds.'),
      headers: Type.Object({ 'if-none-match': Type.Optional(text('The `ETag` of an earlier answer.')) }),
      response: { 200: Job, 304: noContent('The job has not changed.') },
    },
    async handler({ params: { id }, query: { wait }, headers }, reply) {
      let job = await getJob(db, id)
      if (wait && !hasEnded(job.status)) {
        await waitForJob(job.id, wait * 1000, interruption(reply))
        job = await getJob(db, id)
      }
      job = await withEstimate(job)
      const etag = `"${hash('sha1', JSON.stringify(job), 'base64url')}"`
      reply.header('etag', etag).header('cache-control', 'private, no-cache')
      return isAmong(etag, headers['if-none-match']) ? reply.code(304).send(null) : job
    },
  })

  api.get('/jobs/:id/waits', {
    schema: {
      operationId: 'getJobWaits',
      summary: 'See why a job waits at each host, and until when',
      description: 'A job that is paused or has ended waits for no host.',
      tags,
      params,
      response: { 200: JobWaits },
    },
    handler: async (request) => waitsOf(await getJob(db, request.params.id)),
  })

  for (const { verb, act, description } of CONTROLS) {
    const summary = `${verb.replace(/^./, (first) => first.toUpperCase())} a job`
    api.post(`/jobs/:id/${verb}`, {
      schema: { operationId: `${verb}Job`, summary, description, tags, params, response: { 200: Job } },
      async handler(request) {
        const { id } = await getJob(db, request.params.id)
        await act(store, id)
        return withEstimate(await getJob(db, id))
      },
    })
  }

  api.post('/jobs/:id/retry', {
    schema: {
      operationId: 'retryJob',
      summary: 'Retry what a job left undone',
      description:
        'Starts a new job in the same series for the pages, sitemaps, listings and inputs that failed, were blocked or were cancelled.',
      tags,
      params,
      headers: IDEMPOTENCY_KEY,
      response: ACCEPTED,
    },
    async handler(request, reply) {
      const { id } = await getJob(db, request.params.id)
      const idempotency = idempotencyOf(request.headers, { retry: id })
      return accept(reply, db, await retryJob(store, id, idempotency))
    },
  })

  api.post('/jobs/:id/reextract', {
    schema: {
      operationId: 'reextractJob',
      summary: "Read a job's snapshots with new rules",
      description: 'Starts a new job that sends no request.',
      tags,
      params,
      headers: IDEMPOTENCY_KEY,
      body: ReextractRequest,
      response: ACCEPTED,
    },
    async handler(request, reply) {
      const { id } = await getJob(db, request.params.id)
      const idempotency = idempotencyOf(request.headers, { reextract: id, ...request.body })
      return accept(reply, db, await reextractJob(store, id, request.body, settings, idempotency))
    },
  })

  api.delete('/jobs/:id', {
    schema: {
      operationId: 'deleteJob',
      summary: 'Delete a job',
      description: "Its series' history stays, as do snapshots that something else needs.",
      tags,
      params,
      response: { 204: noContent('The job is deleted.') },
    },
    async handler(request, reply) {
      const { id } = await getJob(db, request.params.id)
      await deleteJob(store, id)
      return reply.code(204).send(null)
    },
  })
}
