import { constants, type X509Certificate } from 'node:crypto'
import type { Socket } from 'node:net'
import { createSecureContext, type SecureContext } from 'node:tls'
import { LRUCache } from 'lru-cache'
import { readCertificates, trustedAuthorities } from './certificates.ts'
import { completeChain } from './complete-chain.ts'
import type { DownloadIssuer } from './issuer-downloads.ts'
import { secure } from './sockets.ts'
import { lacksIssuer, TlsFailure, TRUST_ADVICE } from './tls-failure.ts'

export interface TlsConnector {
  /** For a server that needs nothing special. */
  secureContext: SecureContext
  /** Gives a verified socket. `dial` opens a new TCP connection for each handshake. */
  connect(origin: URL, dial: () => Promise<Socket>, signal: AbortSignal): Promise<Socket>
}

/** What one server needs beyond the usual settings. `ca` is its completed chain, with the trusted root. */
interface Needs {
  secureOptions?: number
  ca?: string
}

/** The first option alone would also allow the renegotiation that RFC 5746 shows to be unsafe. */
const WITHOUT_RENEGOTIATION = constants.SSL_OP_LEGACY_SERVER_CONNECT | constants.SSL_OP_NO_RENEGOTIATION

const REMEMBER_MS = 3_600_000
const REMEMBER_BYTES = 8 * 1024 * 1024

/** Tries the usual settings first, and shakes hands again if the failure is one that browsers get around. */
export function createTlsConnector(ca: string | undefined, downloadIssuer?: DownloadIssuer): TlsConnector {
  const authorities = (): string[] => [...trustedAuthorities(), ...(ca === undefined ? [] : [ca])]
  const usual = ca === undefined ? {} : { ca: authorities() }
  const secureContext = createSecureContext(usual)
  const remembered = new LRUCache<string, Needs>({
    maxSize: REMEMBER_BYTES,
    sizeCalculation: (needs) => 1024 + (needs.ca?.length ?? 0),
    ttl: REMEMBER_MS,
  })
  let trusted: X509Certificate[] | undefined

  async function chainFor(failure: TlsFailure, { host }: URL, signal: AbortSignal): Promise<string> {
    if (!failure.chain || !downloadIssuer) throw failure
    trusted ??= authorities().flatMap((pem) => readCertificates(Buffer.from(pem)))
    const search = await completeChain(failure.chain, trusted, (url) => {
      signal.throwIfAborted()
      return downloadIssuer(url, host)
    })
    if (search.kind === 'found') return search.authorities.map((authority) => authority.toString()).join('')
    if (!lacksIssuer(failure.tlsCode)) throw failure
    const cause =
      `an intermediate certificate is missing or its authority is unknown, and ` +
      `${search.problem ?? 'the certificate gives no address for it'}. ` +
      `The site should send its whole chain. ${TRUST_ADVICE}`
    throw new TlsFailure(host, failure.tlsCode, cause)
  }

  /** What to add for the next handshake. Each remedy is tried once, and without one it throws. */
  async function remedyFor(
    failure: TlsFailure,
    needs: Needs,
    origin: URL,
    signal: AbortSignal,
  ): Promise<Needs> {
    if (failure.tlsCode.includes('UNSAFE_LEGACY_RENEGOTIATION') && needs.secureOptions === undefined)
      return { secureOptions: WITHOUT_RENEGOTIATION }
    if (needs.ca !== undefined) throw failure
    return { ca: await chainFor(failure, origin, signal) }
  }

  const connect: TlsConnector['connect'] = async (origin, dial, signal) => {
    let needs = remembered.get(origin.host)
    let isFromMemory = needs !== undefined
    for (;;) {
      const socket = await dial()
      try {
        const context = needs ? createSecureContext({ ...usual, ...needs }) : secureContext
        const secured = await secure(socket, origin, context, signal)
        if (needs && !isFromMemory) remembered.set(origin.host, needs)
        return secured
      } catch (error) {
        socket.destroy()
        if (!(error instanceof TlsFailure) || signal.aborted) throw error
        // The server may have a new certificate or new settings, so what was remembered is not built upon.
        if (isFromMemory) remembered.delete(origin.host)
        needs = isFromMemory
          ? undefined
          : { ...needs, ...(await remedyFor(error, needs ?? {}, origin, signal)) }
        isFromMemory = false
      }
    }
  }

  return { secureContext, connect }
}
