import type { FastifyReply } from 'fastify'
import { Type } from 'typebox'
import {
  getScheduleAlerts,
  putScheduleAlerts,
  type ScheduleAlerts as Stored,
} from '../../core/store/alerts/schedule-alerts.ts'
import { listSentAlerts } from '../../core/store/alerts/sent.ts'
import { tryAlert } from '../../core/store/alerts/trial.ts'
import { getScheduleSeries } from '../../core/store/queries/schedules.ts'
import type { Api, RouteContext } from '../context.ts'
import { expectedTags, IF_MATCH, sendTag } from '../edit-headers.ts'
import { AlertTrialResult, SentAlertList } from '../schemas/alert-results.ts'
import { AlertTrial, ScheduleAlerts, ScheduleAlertsRequest } from '../schemas/alerts.ts'
import { idOf, listQuery, text } from '../schemas/common.ts'

const tags = ['Alerts']
const ofSeries = {
  tags,
  params: Type.Object({ series: text('The name of the series.') }),
  querystring: listQuery({}),
}
const ofSchedule = { tags, params: idOf('schedule'), response: { 200: ScheduleAlerts } }

function withTag(reply: FastifyReply, { tag, ...alerts }: Stored): Omit<Stored, 'tag'> {
  sendTag(reply, tag)
  return alerts
}

export function alertRoutes(api: Api, { store, db }: RouteContext): void {
  api.get('/schedules/:id/alerts', {
    schema: {
      ...ofSchedule,
      operationId: 'getScheduleAlerts',
      summary: "Read a schedule's alerts",
      description: "Its `ETag` is the schedule's.",
    },
    async handler({ params }, reply) {
      const { id } = await getScheduleSeries(db, params.id)
      return withTag(reply, await getScheduleAlerts(db, id))
    },
  })

  api.put('/schedules/:id/alerts', {
    schema: {
      ...ofSchedule,
      operationId: 'putScheduleAlerts',
      summary: "Replace a schedule's alerts",
      description: 'The rest of the schedule stays as it is. A run that has started keeps its old alerts.',
      headers: IF_MATCH,
      body: ScheduleAlertsRequest,
    },
    async handler({ params, headers, body }, reply) {
      const { id } = await getScheduleSeries(db, params.id)
      return withTag(reply, await putScheduleAlerts(store, id, body.alerts, expectedTags(headers)))
    },
  })

  api.get('/series/:series/alerts/sent', {
    schema: {
      ...ofSeries,
      operationId: 'listSentAlerts',
      summary: "List the messages of a series' alerts, newest first",
      description: "With those that failed or are still waiting. A job's deliveries have their whole bodies.",
      response: { 200: SentAlertList },
    },
    handler: async ({ params, query }) => listSentAlerts(db, params.series, query),
  })

  api.post('/series/:series/alerts/test', {
    config: { access: 'read' },
    schema: {
      ...ofSeries,
      operationId: 'testAlert',
      summary: 'List the past changes that would have fired an alert',
      description:
        'Newest first, and nothing is sent. One call looks through at most 20,000 changes, so a slice may be ' +
        'short or empty and still have a `nextCursor`.',
      body: AlertTrial,
      response: { 200: AlertTrialResult },
    },
    handler: async ({ params, query, body }) => tryAlert(db, params.series, body.when, query),
  })
}
