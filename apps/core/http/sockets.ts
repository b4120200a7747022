import { once } from 'node:events'
import { connect, isIP, type Socket } from 'node:net'
import { connect as connectTls, type SecureContext } from 'node:tls'
import { detailOf, HttpFailure } from './failure.ts'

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

/** Starts TLS on an open socket, and checks the certificate against the URL's host. */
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
    const options = {
      socket,
      host,
      servername,
      secureContext,
      rejectUnauthorized: true,
      ALPNProtocols: ['http/1.1'],
    }
    return await ready(connectTls(options), 'secureConnect', signal)
  } catch (error) {
    socket.destroy()
    throw new HttpFailure('network_error', `The TLS connection to ${url.host} failed: ${detailOf(error)}.`)
  }
}
