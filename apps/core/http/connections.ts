import { Client } from 'undici'
import type { Connector } from './connector.ts'
import { explain } from './failure.ts'

/** One socket to one origin, which carries one request at a time. */
export interface Connection {
  origin: string
  client: Client
  /** Stops an attempt to connect, which undici leaves running when a client is destroyed. */
  connecting?: AbortController
}

export interface Connections {
  take(url: URL): Connection
  /** Keeps a connection whose answer was read to its end for the origin's next request. */
  release(connection: Connection): void
  destroy(connection: Connection): Promise<void>
  close(): Promise<void>
}

const MOST_IDLE = 1024

const CLIENT_OPTIONS: Client.Options = {
  // A request sent just as the server closes an idle socket is lost, and must not be sent again.
  // So we close first: before the shortest common limit of 2 s, or well before one that is announced.
  keepAliveTimeout: 1500,
  keepAliveTimeoutThreshold: 1500,
  keepAliveMaxTimeout: 15_000,
  // These two restart with every byte. The request's deadline does not.
  headersTimeout: 0,
  bodyTimeout: 0,
  // As much as Chromium takes.
  maxHeaderSize: 256 * 1024,
}

/** Holds nothing for an origin beyond one idle socket, and forgets the origin when that closes. */
export function createConnections(connector: Connector): Connections {
  const idle = new Map<string, Connection>()
  const all = new Set<Connection>()

  function destroy(connection: Connection): Promise<void> {
    if (idle.get(connection.origin) === connection) idle.delete(connection.origin)
    all.delete(connection)
    connection.connecting?.abort()
    return connection.client.destroy()
  }

  function open(url: URL): Connection {
    const client = new Client(url.origin, {
      ...CLIENT_OPTIONS,
      connect(_options, done) {
        connection.connecting = new AbortController()
        connector(url, connection.connecting.signal)
          .finally(() => (connection.connecting = undefined))
          .then(
            (socket) => done(null, socket),
            (error: unknown) => done(explain(error, url.host), null),
          )
      },
    })
    const connection: Connection = { origin: url.origin, client }
    client.on('disconnect', () => {
      if (idle.get(connection.origin) === connection) void destroy(connection)
    })
    all.add(connection)
    return connection
  }

  return {
    take(url) {
      const connection = idle.get(url.origin)
      idle.delete(url.origin)
      return connection ?? open(url)
    },
    release(connection) {
      if (!connection.client.stats.connected || idle.has(connection.origin)) return void destroy(connection)
      idle.set(connection.origin, connection)
      const oldest = idle.size > MOST_IDLE ? idle.values().next().value : undefined
      if (oldest) void destroy(oldest)
    },
    destroy,
    async close() {
      await Promise.all([...all].map(destroy))
    },
  }
}
