import type { FastifyReply } from 'fastify'
import { Type, type TSchema } from 'typebox'
import { periodPage, REPORT_POLICY, reportPage } from '../../core/exports/report-page.ts'
import { conductReport, periodReport } from '../../core/exports/report.ts'
import { checkedHost } from '../../core/jobs/checks.ts'
import { getJob } from '../../core/store/queries/jobs.ts'
import type { Api, RouteContext } from '../context.ts'
import { CLOSED, idOf, oneOf, optionalText } from '../schemas/common.ts'
import { ConductReport, PeriodReport } from '../schemas/report.ts'
import { changeFilters } from '../schemas/series.ts'
import { periodOf } from '../typed-time.ts'

const tags = ['Results']
const format = Type.Optional(oneOf(['json', 'html'], '`html` gives a page to print. Default: `json`.'))

function inEitherFormat<Report extends TSchema>(schema: Report): Type.TUnsafe<Type.Static<Report> | string> {
  return Type.Unsafe({
    description: 'The report.',
    content: { 'application/json': { schema }, 'text/html': { schema: Type.String() } },
  })
}

function asPage(reply: FastifyReply, page: string): string {
  reply.type('text/html; charset=utf-8').header('content-security-policy', REPORT_POLICY)
  return page
}

/** A report changes nothing, so the URL of any page may stand for its host. */
function withoutPath(typed: string): string {
  return typed.replace(/(?<=[^/:])[/?#].*/s, '')
}

export function reportRoutes(api: Api, { store, db, settings }: RouteContext): void {
  api.get('/jobs/:id/report', {
    schema: {
      tags,
      params: idOf('job'),
      operationId: 'getReport',
      summary: 'See how a job behaved at each host',
      description: 'Computed from the request log, for a compliance review.',
      querystring: Type.Object({ format }, CLOSED),
      response: { 200: inEitherFormat(ConductReport) },
    },
    async handler({ params, query }, reply) {
      const job = await getJob(db, params.id)
      const report = await conductReport(store.database, job, {
        userAgent: settings.userAgent,
        now: store.clock.now(),
      })
      return query.format === 'html' ? asPage(reply, reportPage(report)) : report
    },
  })

  api.get('/report', {
    schema: {
      tags,
      operationId: 'getPeriodReport',
      summary: 'See how all jobs behaved at a host, or in a period',
      description:
        'Computed from the request log, which outlives deleted jobs. `warnings` says if it is not whole.',
      querystring: Type.Object(
        {
          host: optionalText(16_000, 'Only this host: its name, or any URL on it.'),
          from: changeFilters.from,
          to: changeFilters.to,
          after: optionalText(
            300,
            'Without `host`: only the hosts after this name, as given in `nextAfter`.',
          ),
          format,
        },
        CLOSED,
      ),
      response: { 200: inEitherFormat(PeriodReport) },
    },
    async handler({ query }, reply) {
      const host = query.host && checkedHost(withoutPath(query.host))
      const report = await periodReport(
        store.database,
        { host, ...periodOf(query), after: query.after },
        store.clock.now(),
      )
      reply.header('content-disposition', `inline; filename="conduct-report.${query.format ?? 'json'}"`)
      return query.format === 'html' ? asPage(reply, periodPage(report)) : report
    },
  })
}
