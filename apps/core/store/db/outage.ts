const SOCKET_CODES =
  /^(ECONN(REFUSED|RESET|ABORTED)|EPIPE|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|E(HOST|NET)(UNREACH|DOWN))$/

/**
 * SQLSTATEs: a broken connection, a server going down or coming up, no free slot, an ended session,
 * a full disk, a server that is read-only, as during a failover, and a table that someone keeps locked.
 * 08P01 is what PgBouncer answers while its server is down.
 */
const SERVER_CODES = /^(08...|55P03|57P0[1235]|53300|25P03|53100|25006)$/

const PRISMA_CODES = /^P(1001|1002|1008|1017|2024|2037)$/

const ADAPTER_KINDS = /^(DatabaseNotReachable|ConnectionClosed|SocketTimeout|TooManyConnections)$/

/** A server that comes back may turn connections away until its TLS is known, or its logins are in place. */
const REFUSAL_CODES = /^(28000|28P01|TlsConnectionError)$/
const REFUSAL_START = 'The server does not support SSL connections'

/** pg's own errors have no code. Only the start is matched, since other errors quote crawled text. */
const MESSAGE_STARTS = [
  'Connection terminated',
  'timeout exceeded when trying to connect',
  'timeout expired',
  'Query read timeout',
  'Client has encountered a connection error',
  'Client was closed and is not queryable',
  'Transaction API error: Unable to start a transaction',
]

const CODES = [SOCKET_CODES, SERVER_CODES, PRISMA_CODES, ADAPTER_KINDS]
const DEEPEST_CAUSE = 6

/** Prisma and Node wrap the error that names the cause, so the inner errors are searched too. */
function hasCause(error: unknown, codes: RegExp[], messageStarts: string[], depth: number = 0): boolean {
  if (typeof error !== 'object' || error === null || depth > DEEPEST_CAUSE) return false
  const field = (name: string): unknown => Reflect.get(error, name)
  const own = ['code', 'originalCode', 'kind'].map(field).filter((code) => typeof code === 'string')
  if (own.some((code) => codes.some((pattern) => pattern.test(code)))) return true
  if (messageStarts.some((start) => String(field('message')).startsWith(start))) return true
  const inner = ['cause', 'meta', 'driverAdapterError', 'errors'].flatMap(field)
  return inner.some((cause) => hasCause(cause, codes, messageStarts, depth + 1))
}

/** A bad value, a broken constraint, or a value past one of Postgres's limits. */
export function isDataError(error: unknown): boolean {
  return hasCause(error, [/^(22|23|54)...$/], [])
}

export function isDeadlock(error: unknown): boolean {
  return hasCause(error, [/^(40P01|P2034)$/], [])
}

/**
 * Whether an error from pg or Prisma means that the database cannot be used for now, so that a later try may work.
 * The list cannot be complete, so no politeness guarantee may depend on it.
 */
export function isOutage(error: unknown): boolean {
  return hasCause(error, [...CODES, REFUSAL_CODES], [...MESSAGE_STARTS, REFUSAL_START])
}

/** Whether connecting failed whatever the login and TLS. PgBouncer also answers 08P01 when it refuses those. */
export function isConnectFailure(error: unknown): boolean {
  return hasCause(error, CODES, MESSAGE_STARTS) && !hasCause(error, [/^08P01$/], [])
}
