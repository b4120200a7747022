import { Type } from 'typebox'
import { DIRECTORY_PATH, DIRECTORY_TYPE, signedDirectory } from '../../core/http/web-bot-auth.ts'
import { VERSION } from '../../core/package-root.ts'
import { withinLimit } from '../../core/queue/time-limit.ts'
import { RequestError } from '../../core/request-error.ts'
import { hasKeys, type Access } from '../access.ts'
import type { Api, RouteContext } from '../context.ts'
import { METRICS_TYPE, metricsText } from '../metrics.ts'
import { fileOf, flag, named, oneOf, text } from '../schemas/common.ts'

const tags = ['Service']

const DATABASE_PATIENCE_MS = 3000
const QUEUE_PATIENCE_MS = 1000

const ServiceHealth = named(
  'ServiceHealth',
  Type.Object(
    {
      status: oneOf(['ok', 'degraded'], '`degraded` accepts jobs, but they wait until the queue is back.'),
      queue: oneOf(['up', 'away'], 'Whether the queue answers and takes new work.'),
      version: text("Treadlight's version."),
    },
    { description: 'The database answers, so work can be accepted.' },
  ),
)

const CallerAccess = named(
  'CallerAccess',
  Type.Object(
    {
      level: oneOf(['read', 'write', 'admin'], 'Each level may also do what those before it may.'),
      needsKey: flag('False for a service without keys, which lets a local caller do everything.'),
    },
    { description: 'What the caller may do.' },
  ),
)

const KeyDirectory = fileOf(
  'A JSON Web Key Set, signed by each of its keys for the host in TREADLIGHT_SIGNATURE_AGENT.',
  DIRECTORY_TYPE,
)

/** Null if `work` fails or takes too long: a health check must answer even when a dependency hangs. */
function within<Result>(ms: number, work: Promise<Result>): Promise<Result | null> {
  return withinLimit(work, ms).catch(() => null)
}

export function serviceRoutes(api: Api, { store, db, settings }: RouteContext): void {
  const waitingTurns = (): Promise<number | null> => within(QUEUE_PATIENCE_MS, store.queue.waiting())

  api.get('/healthz', {
    config: { access: 'public' },
    schema: {
      operationId: 'getHealth',
      summary: 'See whether work can be accepted',
      description: 'Answers 503 while the database is unreachable or read-only.',
      tags,
      response: { 200: ServiceHealth },
    },
    async handler() {
      const [answer, turns] = await Promise.all([
        within(
          DATABASE_PATIENCE_MS,
          db.query("select 1 where current_setting('transaction_read_only') = 'off'"),
        ),
        waitingTurns(),
      ])
      if (!answer)
        throw new RequestError('unavailable', 'The database does not answer, so no work can be accepted.')
      if (answer.rows.length === 0)
        throw new RequestError('unavailable', 'The database is read-only, so no work can be accepted.')
      if (turns === null) return { status: 'degraded', queue: 'away', version: VERSION } as const
      return { status: 'ok', queue: 'up', version: VERSION } as const
    },
  })

  api.get('/access', {
    schema: {
      operationId: 'getAccess',
      summary: 'See what a key may do',
      tags,
      response: { 200: CallerAccess },
    },
    handler: async ({ access }) => ({
      level: access as Exclude<Access, 'public'>,
      needsKey: hasKeys(settings),
    }),
  })

  api.get('/metrics', {
    schema: {
      operationId: 'getMetrics',
      summary: 'Read metrics for Prometheus',
      description: 'They come from the database, so one API process reports on all workers.',
      tags,
      response: { 200: fileOf("Gauges in Prometheus's text format.", 'text/plain') },
    },
    async handler(_request, reply) {
      const metrics = await metricsText(db, store.clock.now(), await waitingTurns())
      return reply.type(METRICS_TYPE).send(metrics)
    },
  })

  api.get(DIRECTORY_PATH, {
    config: { access: 'public' },
    schema: {
      operationId: 'getKeyDirectory',
      summary: 'Read the public keys that requests to sites are signed with',
      description: 'The key directory of Web Bot Auth. Answers 404 while requests are not signed.',
      tags,
      response: { 200: KeyDirectory },
    },
    async handler(_request, reply) {
      if (!settings.signing) {
        throw new RequestError(
          'not_found',
          'This service does not sign its requests. To do so, set TREADLIGHT_SIGNING_KEY_FILE and TREADLIGHT_SIGNATURE_AGENT.',
        )
      }
      const { headers, body } = signedDirectory(settings.signing, store.clock.now())
      return reply.headers(headers).send(body)
    },
  })

  api.get('/openapi.json', {
    config: { access: 'public' },
    schema: {
      operationId: 'getOpenApi',
      summary: 'Read this description of the API',
      tags,
      response: { 200: Type.Unsafe<object>({ type: 'object', description: 'An OpenAPI 3.1 document.' }) },
    },
    handler: async () => api.swagger(),
  })
}
