import { X509Certificate } from 'node:crypto'
import { readFileSync } from 'node:fs'
import tls, { type DetailedPeerCertificate } from 'node:tls'

const PEM_BLOCK = /-----BEGIN [A-Z\d ]+-----([A-Za-z\d+/=\s]+)-----END/g
/** A DER sequence with a length of two bytes, which is how a certificate starts. */
const SEQUENCE = Buffer.from([0x30, 0x82])
const MOST_SENT = 10

function parse(der: Buffer): X509Certificate | undefined {
  try {
    // The parser would also take PEM text from anywhere in the bytes.
    return der[0] === SEQUENCE[0] ? new X509Certificate(der) : undefined
  } catch {
    return undefined
  }
}

/** One certificate, or those in a PKCS #7 bundle, where they stand whole and one after another. */
function certificatesInDer(der: Buffer): X509Certificate[] {
  const single = parse(der)
  if (single) return [single]
  const found: X509Certificate[] = []
  let at = der.indexOf(SEQUENCE, 1)
  for (let misses = 0; at !== -1 && misses < 20;) {
    const certificate = parse(der.subarray(at))
    if (certificate) found.push(certificate)
    else misses++
    at = der.indexOf(SEQUENCE, at + (certificate?.raw.length ?? 1))
  }
  return found
}

/** The certificates in a file: DER, PEM or PKCS #7. */
export function readCertificates(file: Buffer): X509Certificate[] {
  const blocks = [...file.toString('latin1').matchAll(PEM_BLOCK)]
  if (blocks.length === 0) return certificatesInDer(file)
  return blocks.flatMap(([, base64 = '']) => certificatesInDer(Buffer.from(base64, 'base64')))
}

/** The server's certificate, followed by its issuers as far as they are known. */
export function chainOf(peer: Partial<DetailedPeerCertificate>): X509Certificate[] {
  const links = new Set<Partial<DetailedPeerCertificate>>([peer])
  // A set's loop also visits what is added to it. A root names itself as its issuer, which adds nothing.
  for (const { issuerCertificate } of links) {
    if (issuerCertificate && links.size < MOST_SENT) links.add(issuerCertificate)
  }
  return [...links].flatMap(({ raw }) => (raw ? [new X509Certificate(raw)] : []))
}

/** The addresses at which a certificate says its issuer can be found (RFC 5280 §4.2.2.1). */
export function issuerUrlsOf(certificate: X509Certificate): string[] {
  const entries = certificate.infoAccess?.matchAll(/^CA Issuers - URI:"?(https?:\/\/.{1,2000}?)"?$/gim) ?? []
  // Node writes an address with odd characters as a JSON string.
  const unescaped = (url: string): string =>
    url.replaceAll(/\\u([\da-f]{4})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))
  return [...entries].map(([, url = '']) => unescaped(url))
}

function extraAuthorities(): string[] {
  try {
    return [readFileSync(process.env.NODE_EXTRA_CA_CERTS ?? '', 'latin1')]
  } catch {
    // There is none, or Node has warned of it at its start.
    return []
  }
}

/** What Node trusts, in PEM. Before Node 22.15 it cannot be asked for the list. */
export function trustedAuthorities(): string[] {
  const { getCACertificates }: { getCACertificates?: () => string[]; rootCertificates: unknown } = tls
  return getCACertificates?.() ?? [...tls.rootCertificates, ...extraAuthorities()]
}
