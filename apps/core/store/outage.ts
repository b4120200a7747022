const SOCKET_CODES =
  /^(ECONN(REFUSED|RESET|ABORTED)|EPIPE|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|E(HOST|NET)(UNREACH|DOWN))$/

/** SQLSTATEs: a broken connection, a server going down or coming up, no free slot, an ended session. */
const SERVER_CODES = /^(0800[0-7]|57P0[1235]|53300|25P03)$/

const PRISMA_CODES = /^P(1001|1002|1008|1017|2024|2037)$/

const ADAPTER_KINDS = /^(DatabaseNotReachable|ConnectionClosed|SocketTimeout|TooManyConnections)$/

/** pg gives its own errors no code, and Prisma passes them on, or wraps them, as text. */
const MESSAGES = new RegExp(
  [
    'Connection terminated',
    'timeout exceeded when trying to connect',
    'timeout expired',
    'Query read timeout',
    'is not queryable',
    'Unable to start a transaction in the given time',
  ].join('|'),
)

const CODES = [SOCKET_CODES, SERVER_CODES, PRISMA_CODES, ADAPTER_KINDS]
const DEEPEST_CAUSE = 6

function showsOutage(error: unknown, depth: number): boolean {
  if (typeof error !== 'object' || error === null || depth > DEEPEST_CAUSE) return false
  const field = (name: string): unknown => Reflect.get(error, name)
  const codes = ['code', 'originalCode', 'kind'].map(field).filter((code) => typeof code === 'string')
  if (codes.some((code) => CODES.some((pattern) => pattern.test(code)))) return true
  // The server's own messages quote the values in a statement, which may be crawled text.
  if (field('severity') !== undefined || field('originalCode') !== undefined) return false
  const inner = ['cause', 'meta', 'driverAdapterError', 'errors'].flatMap(field).filter(Boolean)
  if (inner.some((cause) => showsOutage(cause, depth + 1))) return true
  return field('meta') === undefined || field('code') === 'P2028'
    ? MESSAGES.test(String(field('message')))
    : false
}

/** Whether an error from pg or Prisma means that the database is out of reach, so that a later try may work. */
export function isOutage(error: unknown): boolean {
  return showsOutage(error, 0)
}
