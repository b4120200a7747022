import pg from 'pg'
import type { Logger } from 'pino'
import { RequestError } from '../../request-error.ts'
import { isOutage } from './outage.ts'
import { watchForSilence } from './watchdog.ts'

const CONNECTIONS = 10
const CONNECT_TIMEOUT_MS = 3000
/** Waiting behind other queries is no sign of an outage, so it is given longer than connecting. */
const POOL_WAIT_MS = 10_000
const QUERY_TIMEOUT_MS = 30_000

/**
 * Compiling a plan takes longer than any of our queries. The last setting ends the transaction
 * of a frozen worker, whose row locks would hold up all the others.
 */
const SESSION_SETTINGS = `
  SET jit = off;
  SET TIME ZONE 'UTC';
  SET idle_in_transaction_session_timeout = '10s'`

class PromptClient extends pg.Client {
  constructor(config?: pg.ClientConfig) {
    super({ ...config, connectionTimeoutMillis: CONNECT_TIMEOUT_MS })
    // An error with no listener ends the process. The query under way is rejected with it as well.
    this.on('error', () => {})
  }
}

function connectionError(error: unknown): RequestError {
  const cause: unknown = error instanceof AggregateError ? error.errors[0] : error
  const detail = cause instanceof Error ? cause.message : String(cause)
  // PgBouncer also answers 08P01 to a wrong password or database name.
  if (isOutage(error) && !(error instanceof pg.DatabaseError && error.code === '08P01')) {
    const advice = 'Check its host and port, and that Postgres is running.'
    return new RequestError('unavailable', `Postgres does not answer at DATABASE_URL (${detail}). ${advice}`)
  }
  const advice = 'Check its user, password, database name and sslmode.'
  return new RequestError('invalid', `Postgres cannot be used through DATABASE_URL (${detail}). ${advice}`)
}

async function checkEncoding(pool: pg.Pool): Promise<void> {
  const { rows } = await pool.query<{ server_encoding: string }>('SHOW server_encoding')
  const encoding = rows[0]?.server_encoding
  if (encoding === 'UTF8' || encoding === 'SQL_ASCII') return
  throw new RequestError(
    'invalid',
    `The database at DATABASE_URL is in ${encoding}, which cannot hold every page. Create it with ENCODING 'UTF8'.`,
  )
}

/** A pool on a Postgres server that has been seen to answer. */
export async function connectToPostgres(databaseUrl: string, log: Logger): Promise<pg.Pool> {
  if (!/^postgres(ql)?:\/\//i.test(databaseUrl)) {
    throw new RequestError(
      'invalid',
      'DATABASE_URL must look like postgres://user:password@host:5432/database.',
    )
  }
  const pool = new pg.Pool({
    Client: PromptClient,
    connectionString: databaseUrl,
    fallback_application_name: 'treadlight',
    max: CONNECTIONS,
    idleTimeoutMillis: 60_000,
    connectionTimeoutMillis: POOL_WAIT_MS,
    query_timeout: QUERY_TIMEOUT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: 5000,
    onConnect: (client) => client.query(SESSION_SETTINGS),
  })
  pool.on('error', (error) => log.warn({ reason: error.message }, 'A connection to Postgres was lost.'))
  watchForSilence(pool, databaseUrl)
  try {
    await checkEncoding(pool)
    return pool
  } catch (error) {
    await pool.end()
    throw error instanceof RequestError ? error : connectionError(error)
  }
}
