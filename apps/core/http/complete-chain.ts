import type { X509Certificate } from 'node:crypto'
import { issuerUrlsOf } from './certificates.ts'
import { detailOf } from './failure.ts'

export type ChainSearch =
  /** From the issuer of the server's certificate up to a trusted root. */
  | { kind: 'found'; authorities: X509Certificate[] }
  /** `problem` is about the last download. Without one, no certificate gave an address. */
  | { kind: 'missing'; problem: string | undefined }

const MOST_DOWNLOADS = 4
const MOST_AUTHORITIES = 6

function isIssuer(authority: X509Certificate, certificate: X509Certificate): boolean {
  try {
    return certificate.checkIssued(authority) && authority.ca && certificate.verify(authority.publicKey)
  } catch {
    // A key of a kind that OpenSSL does not know.
    return false
  }
}

function isCurrent({ validFrom, validTo }: X509Certificate): boolean {
  return Date.parse(validFrom) <= Date.now() && Date.now() <= Date.parse(validTo)
}

/**
 * Looks for a chain of signatures from the server's certificate to a trusted root, and downloads the missing links.
 * This only chooses certificates. OpenSSL checks the whole chain in the next handshake.
 */
export async function completeChain(
  [own, ...sent]: X509Certificate[],
  trusted: X509Certificate[],
  download: (url: string) => Promise<X509Certificate[]>,
): Promise<ChainSearch> {
  const known = [...trusted, ...sent]
  const tried = new Set<string>()
  const asked = new Set<string>()
  let problem: string | undefined

  async function climbKnown(
    certificate: X509Certificate,
    depth: number,
  ): Promise<X509Certificate[] | undefined> {
    for (const issuer of known) {
      if (tried.has(issuer.fingerprint256) || !isIssuer(issuer, certificate) || !isCurrent(issuer)) continue
      tried.add(issuer.fingerprint256)
      // OpenSSL trusts any self-issued certificate that it is given, so no such one may come from the network.
      if (issuer.checkIssued(issuer)) {
        if (trusted.includes(issuer)) return [issuer]
        if (asked.size > 0) problem = 'it leads to a self-signed root that is not trusted'
        continue
      }
      const rest = await climb(issuer, depth + 1)
      if (rest) return [issuer, ...rest]
    }
    return undefined
  }

  async function climb(certificate: X509Certificate, depth: number): Promise<X509Certificate[] | undefined> {
    if (depth === MOST_AUTHORITIES) return undefined
    let found = await climbKnown(certificate, depth)
    for (const url of issuerUrlsOf(certificate)) {
      if (found || asked.size === MOST_DOWNLOADS || asked.has(url)) continue
      asked.add(url)
      try {
        known.push(...(await download(url)))
        problem = `${url.slice(0, 200)} has no valid certificate that leads to a trusted root`
      } catch (error) {
        problem = `${url.slice(0, 200)} could not be fetched (${detailOf(error).replace(/\.$/, '')})`
      }
      found = await climbKnown(certificate, depth)
    }
    return found
  }

  const authorities = own && (await climb(own, 0))
  return authorities ? { kind: 'found', authorities } : { kind: 'missing', problem }
}
