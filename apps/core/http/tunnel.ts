import { once } from 'node:events'
import { request, type IncomingMessage } from 'node:http'
import { isIPv6, type Socket } from 'node:net'
import { unescape } from 'node:querystring'
import type { SecureContext } from 'node:tls'
import { detailOf, HttpFailure } from './failure.ts'
import { bareHostname, openTcp, portOf, secure } from './sockets.ts'

export type Dial = (address: string, port: number, signal: AbortSignal) => Promise<Socket>

function credentialsOf(proxy: URL): Record<string, string> {
  if (proxy.username === '' && proxy.password === '') return {}
  const pair = `${unescape(proxy.username)}:${unescape(proxy.password)}`
  return { 'proxy-authorization': `Basic ${Buffer.from(pair).toString('base64')}` }
}

function refusalOf(status: number, target: string): HttpFailure {
  let advice = ''
  if (status === 407) advice = ' Check the user and password in TREADLIGHT_PROXY_URL.'
  else if (status < 500) advice = ' It must allow CONNECT to that address and port.'
  return new HttpFailure(
    'network_error',
    `The proxy answered ${status} when asked to connect to ${target}.${advice}`,
  )
}

/**
 * Reaches addresses through a proxy. Plain http is tunnelled too: given a URL, a proxy would look the
 * name up again, past the guard, and given an address it would replace Host (RFC 9112 §3.2.2).
 */
export function tunnelThrough(proxy: URL, secureContext: SecureContext): Dial {
  const credentials = credentialsOf(proxy)

  return async (address, port, signal) => {
    const target = isIPv6(address) ? `[${address}]:${port}` : `${address}:${port}`
    let socket: Socket | undefined
    try {
      socket = await openTcp(bareHostname(proxy), portOf(proxy), signal)
      if (proxy.protocol === 'https:') socket = await secure(socket, proxy, secureContext, signal)
      const headers = { host: target, connection: 'keep-alive', ...credentials }
      const call = request({ method: 'CONNECT', path: target, headers, createConnection: () => socket })
      call.on('error', () => {}).end()
      const [answer]: IncomingMessage[] = await once(call, 'connect', { signal })
      const status = answer?.statusCode ?? 0
      if (status < 200 || status > 299) throw refusalOf(status, target)
      return socket
    } catch (error) {
      socket?.destroy()
      if (error instanceof HttpFailure) throw error
      throw new HttpFailure(
        'network_error',
        `The proxy at ${proxy.host} cannot be reached: ${detailOf(error)}.`,
      )
    }
  }
}
