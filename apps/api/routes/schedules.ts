import { jobInputOf } from '../../core/jobs/job-input.ts'
import { RequestError } from '../../core/request-error.ts'
import { runSchedule } from '../../core/store/schedules/runs.ts'
import { createSchedule, deleteSchedule, updateSchedule } from '../../core/store/schedules/schedules.ts'
import {
  getSchedule,
  getScheduleSeries,
  listRuns,
  listSchedules,
} from '../../core/store/queries/schedules.ts'
import type { Api, RouteContext } from '../context.ts'
import { idOf, listQuery, noContent } from '../schemas/common.ts'
import {
  Schedule,
  ScheduleChanges,
  ScheduleList,
  ScheduleRequest,
  ScheduleRunList,
} from '../schemas/schedule.ts'
import { ACCEPTED, JOB_BODY_LIMIT, accept } from './jobs.ts'

const tags = ['Schedules']
const ofSchedule = { tags, params: idOf('schedule') }

export function scheduleRoutes(api: Api, { store, db, settings }: RouteContext): void {
  async function knownId(params: { id: string }): Promise<string> {
    return (await getScheduleSeries(db, params.id)).id
  }

  api.post('/schedules', {
    bodyLimit: JOB_BODY_LIMIT,
    schema: {
      operationId: 'createSchedule',
      summary: 'Create a schedule that repeats a job',
      tags,
      body: ScheduleRequest,
      response: { 201: Schedule },
    },
    async handler({ body }, reply) {
      const id = await createSchedule(store, { ...body, job: jobInputOf(body.job, settings) })
      reply.code(201).header('location', `/schedules/${id}`)
      return getSchedule(db, id)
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
      response: { 200: Schedule },
    },
    handler: async ({ params }) => getSchedule(db, params.id),
  })

  api.patch('/schedules/:id', {
    bodyLimit: JOB_BODY_LIMIT,
    schema: {
      ...ofSchedule,
      operationId: 'updateSchedule',
      summary: 'Change, pause or resume a schedule',
      body: ScheduleChanges,
      response: { 200: Schedule },
    },
    async handler({ params, body: { job, ...timing } }) {
      const { id, series } = await getScheduleSeries(db, params.id)
      if (job?.series !== undefined && job.series.trim() !== series) {
        throw new RequestError(
          'invalid',
          `job.series stays "${series}". For another series, make a new schedule.`,
        )
      }
      const changes = job ? { ...timing, job: jobInputOf({ ...job, series }, settings) } : timing
      await updateSchedule(store, id, changes)
      return getSchedule(db, id)
    },
  })

  api.delete('/schedules/:id', {
    schema: {
      ...ofSchedule,
      operationId: 'deleteSchedule',
      summary: 'Delete a schedule',
      description: 'Its jobs stay.',
      response: { 204: noContent('The schedule is deleted.') },
    },
    async handler({ params }, reply) {
      await deleteSchedule(store, await knownId(params))
      return reply.code(204).send(null)
    },
  })

  api.post('/schedules/:id/run', {
    schema: { ...ofSchedule, operationId: 'runSchedule', summary: 'Run a schedule now', response: ACCEPTED },
    handler: async ({ params }, reply) => accept(reply, db, await runSchedule(store, await knownId(params))),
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
