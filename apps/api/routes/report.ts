import { Type } from 'typebox'
import { REPORT_POLICY, reportPage } from '../../core/exports/report-page.ts'
import { conductReport } from '../../core/exports/report.ts'
import { getJob } from '../../core/store/queries/jobs.ts'
import type { Api, RouteContext } from '../context.ts'
import { CLOSED, idOf, oneOf } from '../schemas/common.ts'
import { ConductReport } from '../schemas/report.ts'

const ofJob = { tags: ['Results'], params: idOf('job') }

const ReportInEitherFormat = Type.Unsafe<Type.Static<typeof ConductReport> | string>({
  description: 'The report.',
  content: { 'application/json': { schema: ConductReport }, 'text/html': { schema: Type.String() } },
})

export function reportRoutes(api: Api, { store, db, settings }: RouteContext): void {
  api.get('/jobs/:id/report', {
    schema: {
      ...ofJob,
      operationId: 'getReport',
      summary: 'See how a job behaved at each host',
      description: 'Computed from the request log, for a compliance review.',
      querystring: Type.Object(
        { format: Type.Optional(oneOf(['json', 'html'], '`html` gives a page to print. Default: `json`.')) },
        CLOSED,
      ),
      response: { 200: ReportInEitherFormat },
    },
    async handler({ params, query }, reply) {
      const job = await getJob(db, params.id)
      const report = await conductReport(db, job, { userAgent: settings.userAgent, now: store.clock.now() })
      if (query.format !== 'html') return report
      reply.type('text/html; charset=utf-8').header('content-security-policy', REPORT_POLICY)
      return reportPage(report)
    },
  })
}
