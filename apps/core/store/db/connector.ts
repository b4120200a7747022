import pg from 'pg'
import { refuse } from '../../request-error.ts'
import { isConnectFailure } from './outage.ts'
import { TLS_PARAMETERS, tlsChoices, type Tls } from './ssl-mode.ts'

export interface Connector {
  /** Its `connect` uses the kind of TLS that the server last accepted. */
  Client: new (config?: pg.ClientConfig) => pg.Client
  /** The URL's `schema` parameter. */
  schema: string | undefined
}

const CONNECT_TIMEOUT_MS = 3000

/** Works on the text, since a URL for a Unix socket has no host, which the URL standard does not allow. */
function splitUrl(databaseUrl: string): { connectionString: string; parameters: URLSearchParams } {
  const [, base, query = ''] = /^(postgres(?:ql)?:\/\/[^?#]*)(?:\?([^#]*))?/i.exec(databaseUrl) ?? []
  if (!base) refuse('DATABASE_URL must look like postgres://user:password@host:5432/database.')
  const forPg = query.split('&').filter((pair) => !TLS_PARAMETERS.includes(pair.split('=')[0] ?? ''))
  return { connectionString: `${base}?${forPg.join('&')}`, parameters: new URLSearchParams(query) }
}

/** Throws an AggregateError with the error of each choice that was tried. */
async function firstAccepted(config: pg.ClientConfig, choices: Tls[]): Promise<Tls> {
  const errors: unknown[] = []
  for (const ssl of choices) {
    const client = new pg.Client({ ...config, ssl }).on('error', () => {})
    try {
      await client.connect()
      await client.end()
      return ssl
    } catch (error) {
      client.connection.stream.destroy()
      errors.push(error)
      if (isConnectFailure(error)) break
    }
  }
  throw new AggregateError(errors)
}

/** Reads DATABASE_URL as psql does, and finds a way to connect that the server accepts. */
export async function findConnector(databaseUrl: string): Promise<Connector> {
  const { connectionString, parameters } = splitUrl(databaseUrl)
  const base = { connectionString, connectionTimeoutMillis: CONNECT_TIMEOUT_MS }
  const isSocket = new pg.Client({ ...base, ssl: true }).host.startsWith('/')
  const choices = isSocket ? [false as const] : tlsChoices(parameters, process.env)
  let ssl = await firstAccepted(base, choices)
  let choosing: Promise<unknown> | undefined

  /** After a restart or a failover, the server may want TLS where it had none, or the reverse. */
  function chooseAgain(): void {
    if (choices.length === 1) return
    choosing ??= firstAccepted(base, choices)
      .then((accepted) => (ssl = accepted))
      .catch(() => {})
      .finally(() => (choosing = undefined))
  }

  class Client extends pg.Client {
    constructor(config?: pg.ClientConfig) {
      super({ ...config, ...base, ssl })
      // An error with no listener ends the process. The query under way is rejected with it as well.
      this.on('error', () => {})
      this.once('end', chooseAgain).once('connect', () => this.off('end', chooseAgain))
    }
  }
  return { Client, schema: parameters.get('schema') || undefined }
}
