import pg from 'pg'
import type { Logger } from 'pino'
import { reasonOf } from '../../reason.ts'
import { refuse, RequestError } from '../../request-error.ts'
import { findConnector } from './connector.ts'
import type { Sql } from './database.ts'
import { findSchema } from './find-schema.ts'
import { isConnectFailure } from './outage.ts'
import { watchForSilence } from './watchdog.ts'

const CONNECTIONS = 10
/** Waiting behind other queries is no sign of an outage, so it is given longer than connecting. */
const POOL_WAIT_MS = 10_000
const QUERY_TIMEOUT_MS = 30_000

/**
 * Compiling a plan takes longer than any of our queries. The third setting ends the transaction of a frozen worker,
 * whose row locks would hold up all the others. They are statements, since PgBouncer refuses them as start-up options.
 */
function sessionSettings(schema: string): pg.QueryConfig & { query_timeout: number } {
  const text = `
    SET jit = off;
    SET TIME ZONE 'UTC';
    SET idle_in_transaction_session_timeout = '10s';
    SET search_path = ${pg.escapeIdentifier(schema)}`
  // A pooler accepts a connection at once, and makes its first statement wait for a server.
  return { text, query_timeout: POOL_WAIT_MS }
}

/** A statement that we have given up on would run on, and keep its locks. Not every server has this setting. */
const END_ABANDONED_STATEMENTS = `SET client_connection_check_interval = '1s'`

function connectionError(error: unknown): RequestError {
  const tries: unknown[] = error instanceof AggregateError ? error.errors : [error]
  // That a server has no TLS is not the cause, where a connection without TLS was tried too.
  const causes = tries.map(reasonOf).filter((text) => tries.length === 1 || !text.includes('not support SSL'))
  const detail = [...new Set(causes)].join('; ') || reasonOf(tries[0])
  if (tries.every(isConnectFailure)) {
    const advice = 'Check its host and port, and that Postgres is running.'
    return new RequestError('unavailable', `Postgres does not answer at DATABASE_URL (${detail}). ${advice}`)
  }
  if (detail.includes('client password must be'))
    return new RequestError(
      'invalid',
      'Postgres asks for a password. Put it in DATABASE_URL or in PGPASSWORD.',
    )
  const advice = 'Check its user, password, database name and sslmode.'
  return new RequestError('invalid', `Postgres cannot be used through DATABASE_URL (${detail}). ${advice}`)
}

async function checkDatabase(sql: Sql): Promise<void> {
  const { rows } = await sql.query<{ encoding: string; readOnly: string }>(
    `SELECT current_setting('server_encoding') AS encoding, current_setting('transaction_read_only') AS "readOnly"`,
  )
  const { encoding, readOnly } = rows[0] ?? {}
  if (encoding !== 'UTF8' && encoding !== 'SQL_ASCII') {
    refuse(
      `The database at DATABASE_URL is in ${encoding}, which cannot hold every page. Create it with ENCODING 'UTF8'.`,
    )
  }
  if (readOnly === 'on') {
    refuse(
      'The database at DATABASE_URL is read-only: it is a standby, or default_transaction_read_only is on. ' +
        'Give the address of one that can be written to.',
    )
  }
}

async function openPool(databaseUrl: string, log: Logger): Promise<pg.Pool> {
  const { Client, schema: wanted } = await findConnector(databaseUrl)
  const first = new Client({ query_timeout: POOL_WAIT_MS })
  const schema = await first
    .connect()
    .then(() => checkDatabase(first))
    .then(() => findSchema(first, wanted, log))
    .finally(() => first.end())
  const pool = new pg.Pool({
    Client,
    fallback_application_name: 'treadlight',
    max: CONNECTIONS,
    idleTimeoutMillis: 60_000,
    connectionTimeoutMillis: POOL_WAIT_MS,
    query_timeout: QUERY_TIMEOUT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: 5000,
    async onConnect(client) {
      await client.query(sessionSettings(schema))
      await client.query(END_ABANDONED_STATEMENTS).catch(() => {})
    },
  })
  pool.on('error', (error) => log.warn({ reason: error.message }, 'A connection to Postgres was lost.'))
  watchForSilence(pool, () => new Client())
  return pool
}

/** A pool on a Postgres server that has been seen to answer. Its search path is Treadlight's schema alone. */
export function connectToPostgres(databaseUrl: string, log: Logger): Promise<pg.Pool> {
  return openPool(databaseUrl, log).catch((error: unknown) => {
    throw error instanceof RequestError ? error : connectionError(error)
  })
}
