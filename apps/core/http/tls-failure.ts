import type { X509Certificate } from 'node:crypto'
import { codeOf, detailOf, HttpFailure } from './failure.ts'

export const TRUST_ADVICE = 'To trust a private authority, add its root certificate to NODE_EXTRA_CA_CERTS'

const MISSING_ISSUER = [
  'UNABLE_TO_VERIFY_LEAF_SIGNATURE',
  'UNABLE_TO_GET_ISSUER_CERT_LOCALLY',
  'UNABLE_TO_GET_ISSUER_CERT',
]

/** OpenSSL's codes, with the cause and what to do. */
const CAUSES: [RegExp, string][] = [
  [/^CERT_HAS_EXPIRED$/, 'a certificate in its chain has expired. The site must renew it'],
  [/^CERT_NOT_YET_VALID$/, "a certificate in its chain is not valid yet. Check this machine's clock"],
  [
    /^DEPTH_ZERO_SELF_SIGNED_CERT$/,
    'its certificate is self-signed. To trust it, add it to NODE_EXTRA_CA_CERTS',
  ],
  [
    /^SELF_SIGNED_CERT_IN_CHAIN$/,
    `its chain ends at a self-signed root that is not trusted. ${TRUST_ADVICE}`,
  ],
  [
    /^(INVALID_CA|INVALID_PURPOSE|PATH_LENGTH_EXCEEDED)$/,
    'a certificate in its chain is used for what it was not issued for. The site needs a new one',
  ],
  [
    /UNSUPPORTED_PROTOCOL|ALERT_PROTOCOL_VERSION|VERSION_TOO_LOW/,
    'it offers only an obsolete protocol, which browsers refuse too. The site must turn on TLS 1.2 or later',
  ],
  [
    /WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/,
    'the port does not answer in TLS, and may serve plain HTTP. Try the URL with http://',
  ],
  [/CERTIFICATE_REQUIRED/, 'it requires a client certificate, which this service cannot send'],
  [/UNRECOGNIZED_NAME/, "it has no certificate for this host name. Check the URL's host"],
  [
    /ALERT_HANDSHAKE_FAILURE/,
    'it refused the handshake. It may have only obsolete ciphers, require a client certificate or not know this host name',
  ],
  [
    /^ECONNRESET$/,
    'it closed the connection during the handshake. Check that the port serves TLS 1.2 or later',
  ],
]

/** A handshake that failed, so that no request was sent. */
export class TlsFailure extends HttpFailure {
  /** The code from OpenSSL or Node. */
  readonly tlsCode: string
  /** If a better chain may help: the certificates that the server sent, its own first. */
  readonly chain: X509Certificate[] | undefined

  constructor(host: string, tlsCode: string, cause: string, chain?: X509Certificate[]) {
    super('network_error', `The TLS connection to ${host} failed: ${cause}.`)
    this.tlsCode = tlsCode
    this.chain = chain
  }
}

export function lacksIssuer(tlsCode: string): boolean {
  return MISSING_ISSUER.includes(tlsCode)
}

function causeOf(tlsCode: string): string | undefined {
  if (lacksIssuer(tlsCode)) return `the issuer of its certificate is not trusted. ${TRUST_ADVICE}`
  return CAUSES.find(([codes]) => codes.test(tlsCode))?.[1]
}

export function handshakeFailure(host: string, error: unknown): TlsFailure {
  if (error instanceof TlsFailure) return error
  return new TlsFailure(host, codeOf(error), causeOf(codeOf(error)) ?? detailOf(error))
}

/** Says why a certificate was refused. A fault of the server's own certificate comes before one of its chain. */
export function certificateFailure(
  host: string,
  tlsCode: string,
  chain: X509Certificate[],
  isForHost: boolean,
): TlsFailure {
  const [own] = chain
  if (own && !isForHost) {
    const names = own.subjectAltName?.slice(0, 200) ?? 'none'
    const cause = `its certificate is for another host name (altnames: ${names}). Check the URL's host`
    return new TlsFailure(host, tlsCode, cause)
  }
  if (own && Date.parse(own.validTo) < Date.now()) {
    return new TlsFailure(host, tlsCode, `its certificate expired on ${own.validTo}. The site must renew it`)
  }
  const cause = causeOf(tlsCode) ?? `its certificate is not valid (${tlsCode}). The site needs a new one`
  const mayHaveBetterChain =
    lacksIssuer(tlsCode) || tlsCode === 'CERT_HAS_EXPIRED' || tlsCode === 'SELF_SIGNED_CERT_IN_CHAIN'
  return new TlsFailure(host, tlsCode, cause, mayHaveBetterChain ? chain : undefined)
}
