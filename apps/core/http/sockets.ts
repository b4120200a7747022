import { once } from 'node:events'
import { connect, isIP, type Socket } from 'node:net'
import { checkServerIdentity, connect as connectTls, type SecureContext, type TLSSocket } from 'node:tls'
import { chainOf } from './certificates.ts'
import { codeOf } from './failure.ts'
import { certificateFailure, handshakeFailure, type TlsFailure } from './tls-failure.ts'

/** The TCP socket that carries a TLS socket. */
const carriers = new WeakMap<Socket, Socket>()

/** A URL's host as a socket takes it: an IPv6 address has no brackets. */
export function bareHostname(url: URL): string {
  return url.hostname.startsWith('[') ? url.hostname.slice(1, -1) : url.hostname
}

export function portOf(url: URL): number {
  if (url.port !== '') return Number(url.port)
  return url.protocol === 'https:' ? 443 : 80
}

async function ready(socket: Socket, event: string, signal: AbortSignal): Promise<Socket> {
  // An error with no listener ends the process, and one can come between two owners of the socket.
  socket.on('error', () => {})
  try {
    await once(socket, event, { signal })
    return socket
  } catch (error) {
    socket.destroy()
    throw error
  }
}

export function openTcp(host: string, port: number, signal: AbortSignal): Promise<Socket> {
  signal.throwIfAborted()
  return ready(connect({ host, port, noDelay: true }), 'connect', signal)
}

/**
 * For a socket that has just ended. Node reports a reset that arrives together with data as an orderly end.
 * An empty write sends nothing, and brings the reset out.
 */
export function findReset(socket: Socket, done: (reset: Error | undefined) => void): void {
  const tcp = carriers.get(socket) ?? socket
  tcp.write('', (error) => done(error && codeOf(error) === 'ECONNRESET' ? error : undefined))
}

/** Starts TLS on an open socket, and checks the certificate against the URL's host. Rejects with a `TlsFailure`. */
export async function secure(
  socket: Socket,
  url: URL,
  secureContext: SecureContext,
  signal: AbortSignal,
): Promise<Socket> {
  const host = bareHostname(url)
  // RFC 6066 §3: a server name is no IP address and has no final dot.
  const servername = isIP(host) === 0 ? host.replace(/\.$/, '') : undefined
  try {
    const secured = connectTls({
      socket,
      host,
      servername,
      secureContext,
      ALPNProtocols: ['http/1.1'],
      // Node still checks. The listener below does the rejecting, since Node would not let us see the certificate.
      rejectUnauthorized: false,
    })
    carriers.set(secured, carriers.get(socket) ?? socket)
    // This also runs after a renegotiation.
    secured.on('secureConnect', () => {
      if (!secured.authorized) secured.destroy(refusalOf(secured, url))
    })
    await ready(secured, 'secureConnect', signal)
    if (!secured.authorized) throw secured.errored
    return secured
  } catch (error) {
    socket.destroy()
    throw handshakeFailure(url.host, error)
  }
}

function refusalOf(socket: TLSSocket, url: URL): TlsFailure {
  const code = String(socket.authorizationError)
  try {
    const peer = socket.getPeerCertificate(true)
    const isForHost = checkServerIdentity(bareHostname(url), peer) === undefined
    return certificateFailure(url.host, code, chainOf(peer), isForHost)
  } catch {
    // A certificate that cannot be read is refused all the same.
    return certificateFailure(url.host, code, [], true)
  }
}
