import type { Socket } from 'node:net'
import { Client } from 'undici'
import type { Connector } from './connector.ts'
import { explain } from './failure.ts'
import { MOST_HEAD_BYTES } from './repair-response.ts'
import { RepairingSocket } from './repairing-socket.ts'

/** One socket to one origin, which carries one request at a time. */
export interface Connection {
  origin: string
  client: Client
  socket?: RepairingSocket
  /** Stops an attempt to connect, which undici leaves running when a client is destroyed. */
  connecting?: AbortController
}

export interface Connections {
  take(url: URL): Connection
  /** Keeps a connection whose answer was read to its end for the origin's next request. */
  release(connection: Connection): void
  /** Takes back a `release`, unless the next request has the connection already. */
  retire(connection: Connection): void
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
  // The repair keeps the limit, and may lengthen a head.
  maxHeaderSize: 4 * MOST_HEAD_BYTES,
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

  function retire(connection: Connection): void {
    if (idle.get(connection.origin) === connection) void destroy(connection)
  }

  function open(url: URL): Connection {
    const client = new Client(url.origin, {
      ...CLIENT_OPTIONS,
      connect(_options, done) {
        connection.connecting = new AbortController()
        connector(url, connection.connecting.signal)
          .finally(() => (connection.connecting = undefined))
          .then(
            (socket) => {
              connection.socket = new RepairingSocket(socket, url.host)
              // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- undici needs only a stream.
              done(null, connection.socket as unknown as Socket)
            },
            (error: unknown) => done(explain(error, url.host), null),
          )
      },
    })
    const connection: Connection = { origin: url.origin, client }
    client.on('disconnect', () => retire(connection))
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
      const isReusable = connection.client.stats.connected && connection.socket?.isReusable
      if (!isReusable || idle.has(connection.origin)) return void destroy(connection)
      idle.set(connection.origin, connection)
      const oldest = idle.size > MOST_IDLE ? idle.values().next().value : undefined
      if (oldest) void destroy(oldest)
    },
    retire,
    destroy,
    async close() {
      await Promise.all([...all].map(destroy))
    },
  }
}
