import type { TypeBoxTypeProvider } from '@fastify/type-provider-typebox'
import Fastify, { LogController, type FastifyBaseLogger, type FastifyInstance } from 'fastify'
import { Type } from 'typebox'
import { packagePath } from '../core/package-root.ts'
import { guardAccess } from './access.ts'
import { acceptJsonBodies, MEBIBYTE } from './bodies.ts'
import type { Api, ApiDependencies, RouteContext } from './context.ts'
import { describeRoutes } from './openapi.ts'
import { answerWithProblems, MAX_HEAD_BYTES, sendProblem, sendSocketProblem } from './problems.ts'
import { alertRoutes } from './routes/alerts.ts'
import { channelRoutes } from './routes/channels.ts'
import { dashboardRoutes } from './routes/dashboard.ts'
import { docsRoutes } from './routes/docs.ts'
import { exportRoutes } from './routes/exports.ts'
import { extractRoutes } from './routes/extract.ts'
import { historyRoutes } from './routes/history.ts'
import { hostRoutes } from './routes/hosts.ts'
import { jobRoutes } from './routes/jobs.ts'
import { mcpRoutes } from './routes/mcp.ts'
import { preflightRoutes } from './routes/preflight.ts'
import { recordViewRoutes } from './routes/record-views.ts'
import { reportRoutes } from './routes/report.ts'
import { resultRoutes } from './routes/results.ts'
import { robotsRoutes } from './routes/robots.ts'
import { scheduleRoutes } from './routes/schedules.ts'
import { scrapeRoutes } from './routes/scrape.ts'
import { seriesExportRoutes } from './routes/series-export.ts'
import { seriesRoutes } from './routes/series.ts'
import { serviceRoutes } from './routes/service.ts'
import { CLOSED } from './schemas/common.ts'
import { closeGracefully } from './shutdown.ts'
import { compileValidator } from './validation.ts'

const ROUTES = [
  jobRoutes,
  scrapeRoutes,
  resultRoutes,
  exportRoutes,
  reportRoutes,
  seriesRoutes,
  recordViewRoutes,
  seriesExportRoutes,
  historyRoutes,
  scheduleRoutes,
  channelRoutes,
  alertRoutes,
  hostRoutes,
  robotsRoutes,
  extractRoutes,
  preflightRoutes,
  serviceRoutes,
  mcpRoutes,
]

const NO_QUERY = Type.Object({}, CLOSED)

function createServer(loggerInstance: FastifyBaseLogger): Api {
  const api = Fastify({
    loggerInstance,
    // Polling would fill the log, and a query can hold a URL that is being erased.
    logController: new LogController({ disableRequestLogging: true }),
    bodyLimit: MEBIBYTE,
    requestTimeout: 300_000,
    return503OnClosing: false,
    http: { maxHeaderSize: MAX_HEAD_BYTES },
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: MAX_HEAD_BYTES },
    frameworkErrors: sendProblem,
    clientErrorHandler: sendSocketProblem,
  }).withTypeProvider<TypeBoxTypeProvider>()

  api.setValidatorCompiler(compileValidator)
  // Records are unions of values, and for those a serializer compiled from the schema is slower.
  api.setSerializerCompiler(() => (data) => JSON.stringify(data))
  api.addHook('onRoute', ({ schema }) => {
    if (schema?.operationId) schema.querystring ??= NO_QUERY
  })
  api.addHook('onRequest', async (_request, reply) => {
    // A browser's cache would keep crawled text after it is erased.
    reply.header('x-content-type-options', 'nosniff').header('cache-control', 'no-store')
  })
  return api
}

/** The whole API, ready to listen. Closing it leaves `deps` open. */
export async function buildApi(deps: ApiDependencies): Promise<FastifyInstance> {
  const api = createServer(deps.log)
  const interruption = closeGracefully(api)
  answerWithProblems(api)
  guardAccess(api, deps.settings)
  acceptJsonBodies(api)
  await describeRoutes(api)

  const context: RouteContext = { ...deps, db: deps.store.database, interruption }
  for (const addRoutes of ROUTES) addRoutes(api, context)
  await docsRoutes(api)
  await dashboardRoutes(api, deps.dashboardFolder ?? packagePath('dist/dashboard'))
  return api
}
