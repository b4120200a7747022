import { createClient } from '../../client/index.ts'
import { serviceUrlOf, type ServiceFlags } from '../connect.ts'
import { EXIT } from '../exit-codes.ts'
import { invalid, textOf } from '../../service/variables.ts'

/** Under the time-out of the container's health check, so that its log names the part that hangs. */
const LIMIT_MS = 5000

async function checkPostgres(url: string): Promise<void> {
  const [{ connectToPostgres }, { pino }] = await Promise.all([
    import('../../core/store/db/postgres.ts'),
    import('pino'),
  ])
  const pool = await connectToPostgres(url, pino({ level: 'silent' }))
  await pool.end()
}

async function checkRedis(url: string): Promise<void> {
  const { promptConnection } = await import('../../core/queue/redis-connection.ts')
  const redis = await promptConnection(url)
  redis.disconnect()
}

async function checkService(baseUrl: string): Promise<void> {
  await createClient({ baseUrl }).call('getHealth')
}

/** Checks each of Postgres, Redis and the service that has an address. It changes nothing in them. */
export async function health(flags: ServiceFlags): Promise<number> {
  const parts = [
    { name: 'Postgres', url: textOf(process.env, 'DATABASE_URL'), check: checkPostgres },
    { name: 'Redis', url: textOf(process.env, 'REDIS_URL'), check: checkRedis },
    { name: 'The service', url: serviceUrlOf(flags), check: checkService },
  ].filter(({ url }) => url !== undefined)
  if (parts.length === 0)
    throw invalid('Nothing to check. Set DATABASE_URL and REDIS_URL, or give --service URL.')

  const waiting = new Set(parts.map(({ name }) => name))
  // A frozen server keeps its connection open, and with it this process.
  setTimeout(() => {
    for (const name of waiting) console.error(`${name} gave no answer within ${LIMIT_MS / 1000} s.`)
    process.exit(waiting.size > 0 ? EXIT.error : undefined)
  }, LIMIT_MS).unref()

  const outcomes = await Promise.allSettled(
    parts.map(async ({ name, url = '', check }) => {
      await check(url).finally(() => waiting.delete(name))
      console.log(`${name} answers.`)
    }),
  )
  const failures = outcomes.filter((outcome) => outcome.status === 'rejected')
  for (const { reason } of failures) console.error(reason instanceof Error ? reason.message : reason)
  return failures.length === 0 ? EXIT.completed : EXIT.error
}
