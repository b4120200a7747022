import type { FastifyReply } from 'fastify'
import { jobInputOf } from '../../core/jobs/job-input.ts'
import { RequestError } from '../../core/request-error.ts'
import { unwatchDroppedUrls } from '../../core/store/records/unwatch.ts'
import { createSchedule } from '../../core/store/schedules/create.ts'
import { changeScheduleUrls, deleteSchedule, updateSchedule } from '../../core/store/schedules/edit.ts'
import { runSchedule } from '../../core/store/schedules/runs.ts'
import {
  getSchedule,
  getScheduleSeries,
  listRuns,
  listSchedules,
  listScheduleUrls,
  type ScheduleView,
} from '../../core/store/queries/schedules.ts'
import type { Api, RouteContext } from '../context.ts'
import { expectedTags, IDEMPOTENCY_KEY, idempotencyOf, IF_MATCH, sendTag } from '../edit-headers.ts'
import { idOf, listQuery, noContent, optionalText } from '../schemas/common.ts'
import {
  Schedule,
  ScheduleChanges,
  ScheduleList,
  ScheduleRequest,
  ScheduleRunList,
  ScheduleUrlChanges,
  ScheduleUrlList,
  ScheduleWithUrlCounts,
} from '../schemas/schedule.ts'
import { ACCEPTED, JOB_BODY_LIMIT, accept } from './jobs.ts'

const tags = ['Schedules']
const ofSchedule = { tags, params: idOf('schedule') }

export function scheduleRoutes(api: Api, { store, db, settings }: RouteContext): void {
  async function knownId(params: { id: string }): Promise<string> {
    return (await getScheduleSeries(db, params.id)).id
  }

  async function taggedSchedule(reply: FastifyReply, id: string): Promise<ScheduleView> {
    const { schedule, tag } = await getSchedule(db, id)
    sendTag(reply, tag)
    return schedule
  }

  api.post('/schedules', {
    bodyLimit: JOB_BODY_LIMIT,
    schema: {
      operationId: 'createSchedule',
      summary: 'Create a schedule that repeats a job',
      description: 'With no `name` or `series` in its job, it gets a series of its own.',
      tags,
      headers: IDEMPOTENCY_KEY,
      body: ScheduleRequest,
      response: { 201: Schedule },
    },
    async handler({ body, headers }, reply) {
      const job = jobInputOf(body.job, settings)
      const isSeriesNamed = Boolean(body.job.series?.trim() || job.name)
      const idempotency = idempotencyOf(headers, body)
      const id = await createSchedule(store, { ...body, job }, { isSeriesNamed, idempotency })
      reply.code(201).header('location', `/schedules/${id}`)
      return taggedSchedule(reply, id)
    },
  })

  api.get('/schedules', {
    schema: {
      operationId: 'listSchedules',
      summary: 'List schedules, newest first',
      tags,
      querystring: listQuery({}),
      response: { 200: ScheduleList },
    },
    handler: async ({ query }) => listSchedules(db, query),
  })

  api.get('/schedules/:id', {
    schema: {
      ...ofSchedule,
      operationId: 'getSchedule',
      summary: 'Read a schedule',
      description: 'Its `ETag` changes with each edit, and not with a run.',
      response: { 200: Schedule },
    },
    handler: async ({ params }, reply) => taggedSchedule(reply, params.id),
  })

  api.patch('/schedules/:id', {
    bodyLimit: JOB_BODY_LIMIT,
    schema: {
      ...ofSchedule,
      operationId: 'updateSchedule',
      summary: 'Change, pause or resume a schedule',
      headers: IF_MATCH,
      body: ScheduleChanges,
      response: { 200: Schedule },
    },
    async handler({ params, headers, body: { job, ...timing } }, reply) {
      const { id, series } = await getScheduleSeries(db, params.id)
      if (job?.series !== undefined && job.series.trim() !== series) {
        throw new RequestError(
          'invalid',
          `job.series stays "${series}". For another series, make a new schedule.`,
        )
      }
      const changes = job ? { ...timing, job: jobInputOf({ ...job, series }, settings) } : timing
      await updateSchedule(store, id, changes, expectedTags(headers))
      await unwatchDroppedUrls(store, id)
      return taggedSchedule(reply, id)
    },
  })

  api.get('/schedules/:id/urls', {
    schema: {
      ...ofSchedule,
      operationId: 'listScheduleUrls',
      summary: "List a schedule's URLs",
      querystring: listQuery({
        q: optionalText(500, 'Only those with this text in their URL or `meta`, in upper or lower case.'),
      }),
      response: { 200: ScheduleUrlList },
    },
    handler: async ({ params, query }) => listScheduleUrls(db, await knownId(params), query),
  })

  api.post('/schedules/:id/urls', {
    bodyLimit: JOB_BODY_LIMIT,
    schema: {
      ...ofSchedule,
      operationId: 'changeScheduleUrls',
      summary: 'Add URLs to a schedule, or take them off',
      description:
        'The rest of the schedule stays as it is. The records of a removed URL become `unwatched`.',
      headers: IF_MATCH,
      body: ScheduleUrlChanges,
      response: { 200: ScheduleWithUrlCounts },
    },
    async handler({ params, headers, body }, reply) {
      const id = await knownId(params)
      const counts = await changeScheduleUrls(store, id, body, expectedTags(headers))
      await unwatchDroppedUrls(store, id)
      return { ...(await taggedSchedule(reply, id)), ...counts }
    },
  })

  api.delete('/schedules/:id', {
    schema: {
      ...ofSchedule,
      operationId: 'deleteSchedule',
      summary: 'Delete a schedule',
      description: 'Its jobs stay.',
      headers: IF_MATCH,
      response: { 204: noContent('The schedule is deleted.') },
    },
    async handler({ params, headers }, reply) {
      await deleteSchedule(store, await knownId(params), expectedTags(headers))
      return reply.code(204).send(null)
    },
  })

  api.post('/schedules/:id/run', {
    schema: {
      ...ofSchedule,
      operationId: 'runSchedule',
      summary: 'Run a schedule now',
      description: 'While its last run is still going, the answer is 409.',
      headers: IDEMPOTENCY_KEY,
      response: ACCEPTED,
    },
    async handler({ params, headers }, reply) {
      const id = await knownId(params)
      return accept(reply, db, await runSchedule(store, id, idempotencyOf(headers, { run: id })))
    },
  })

  api.get('/schedules/:id/runs', {
    schema: {
      ...ofSchedule,
      operationId: 'listScheduleRuns',
      summary: "List a schedule's past runs and skips, newest first",
      querystring: listQuery({}),
      response: { 200: ScheduleRunList },
    },
    handler: async ({ params, query }) => listRuns(db, await knownId(params), query),
  })
}
