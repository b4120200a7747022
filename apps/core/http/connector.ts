import { isIP, type Socket } from 'node:net'
import { addressGuard } from './address-guard.ts'
import { codeOf, detailOf, HttpFailure } from './failure.ts'
import type { DownloadIssuer } from './issuer-downloads.ts'
import { createLookup, type Lookup } from './lookup.ts'
import { bareHostname, openTcp, portOf } from './sockets.ts'
import { createTlsConnector } from './tls-connector.ts'
import { tunnelThrough, type Dial } from './tunnel.ts'

export interface ConnectorOptions {
  /** CIDR ranges that may be reached although they are not public. */
  allowNetworks: string[]
  /** The setting that an error tells the user to change. TREADLIGHT_ALLOW_NETWORKS unless given. */
  allowSetting?: string
  proxyUrl?: string
  lookup?: Lookup
  /** A certificate authority to trust besides the usual ones, in PEM. */
  ca?: string
}

export type Connector = (origin: URL, signal: AbortSignal) => Promise<Socket>

/** How long an address may stay silent while there is another to try. */
const PATIENCE_MS = 3000

async function dialBriefly(dial: Dial, address: string, port: number, signal: AbortSignal): Promise<Socket> {
  const attempt = new AbortController()
  const giveUp = (): void => attempt.abort()
  const timer = setTimeout(giveUp, PATIENCE_MS)
  signal.addEventListener('abort', giveUp)
  try {
    return await dial(address, port, attempt.signal)
  } finally {
    clearTimeout(timer)
    signal.removeEventListener('abort', giveUp)
  }
}

async function dialAny(dial: Dial, addresses: string[], port: number, signal: AbortSignal): Promise<Socket> {
  const [address = '', ...others] = addresses
  signal.throwIfAborted()
  if (others.length === 0) return dial(address, port, signal)
  return dialBriefly(dial, address, port, signal).catch(() => dialAny(dial, others, port, signal))
}

async function addressesOf(hostname: string, lookup: Lookup): Promise<string[]> {
  if (isIP(hostname) !== 0) return [hostname]
  let cause = 'it has no address'
  try {
    const addresses = await lookup(hostname)
    if (addresses.length > 0) return addresses
  } catch (error) {
    cause = codeOf(error) === 'ENOTFOUND' ? 'there is no such name' : detailOf(error)
  }
  throw new HttpFailure('network_error', `The DNS look-up of ${hostname} failed: ${cause}.`)
}

/** Opens sockets to the very addresses that the guard passed, so a name cannot change in between. */
export function createConnector(options: ConnectorOptions, downloadIssuer?: DownloadIssuer): Connector {
  const { lookup = createLookup(), allowSetting = 'TREADLIGHT_ALLOW_NETWORKS', proxyUrl, ca } = options
  const isAllowed = addressGuard(options.allowNetworks)
  const tls = createTlsConnector(ca, downloadIssuer)
  const dial = proxyUrl === undefined ? openTcp : tunnelThrough(new URL(proxyUrl), tls.secureContext)

  return async (origin, signal) => {
    const hostname = bareHostname(origin)
    const addresses = await addressesOf(hostname, lookup)
    const allowed = addresses.filter(isAllowed)
    if (allowed.length === 0) {
      const subject = isIP(hostname) === 0 ? `${hostname} is at ${addresses[0]}, which` : hostname
      throw new HttpFailure(
        'private_address',
        `${subject} is not a public address. To reach it, add it to ${allowSetting}.`,
      )
    }
    const open = (): Promise<Socket> => dialAny(dial, allowed, portOf(origin), signal)
    return origin.protocol === 'https:' ? tls.connect(origin, open, signal) : open()
  }
}
