import { Type } from 'typebox'
import { tryAlert } from '../../core/store/alerts/trial.ts'
import type { Api, RouteContext } from '../context.ts'
import { AlertTrial } from '../schemas/alerts.ts'
import { listQuery, text } from '../schemas/common.ts'
import { RecordChangeList } from '../schemas/records.ts'

export function alertRoutes(api: Api, { db }: RouteContext): void {
  api.post('/series/:series/alerts/test', {
    config: { access: 'read' },
    schema: {
      operationId: 'testAlert',
      summary: 'List the past changes that would have fired an alert',
      description:
        'Newest first, and nothing is sent. One call looks through at most 20,000 changes, so a slice may be ' +
        'short or empty and still have a `nextCursor`.',
      tags: ['Alerts'],
      params: Type.Object({ series: text('The name of the series.') }),
      querystring: listQuery({}),
      body: AlertTrial,
      response: { 200: RecordChangeList },
    },
    handler: async ({ params, query, body }) => tryAlert(db, params.series, body.when, query),
  })
}
