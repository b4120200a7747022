import { registrableDomain } from '../../core/jobs/scope.ts'
import { decodeText } from '../../core/text.ts'

/** Whether two URLs share a registrable domain, as a shop and its API do. */
export function isSameSite(first: string, second: string): boolean {
  return registrableDomain(first) === registrableDomain(second)
}

/** The browser gives and takes cookies as text. Our HTTP client has one character for each byte of a header. */
export function asHeaderBytes(text: string): string {
  return Buffer.from(text).toString('latin1')
}

export function fromHeaderBytes(value: string): string {
  return decodeText(Buffer.from(value, 'latin1'))
}

/** The headers of a request in the browser, by lower-case name. */
export function headersFromBrowser(given: Record<string, string>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(given).map(([name, value]) => [
      name.toLowerCase(),
      name.toLowerCase() === 'cookie' ? asHeaderBytes(value) : value,
    ]),
  )
}

/** Credentials, client hints, what would disguise the request or change its method, and validators that are not from our cache. */
const NEVER_SENT =
  /^(cookie2|(proxy-)?authorization|(user|signature)-agent|accept-language|sec-.*|(viewport-)?width|dpr|device-memory|rtt|downlink|ect|save-data|if-.*|forwarded|x-forwarded-.*|x-real-ip|x-(http-)?method(-override)?|upgrade-insecure-requests)$/

/** What a browser sends to another origin without a CORS preflight (Fetch standard, §2.2.2). */
const SENT_TO_ANY_SITE = /^(accept|origin|referer|range)$/

/** Which of the browser's headers go out with a request of the page at `pageUrl`. */
export function headersForSite(
  given: Record<string, string>,
  url: string,
  pageUrl: string,
): Record<string, string> {
  const isOwn = isSameSite(url, pageUrl)
  return Object.fromEntries(
    Object.entries(given).filter(
      ([name]) => !NEVER_SENT.test(name) && (isOwn || SENT_TO_ANY_SITE.test(name)),
    ),
  )
}

/** The framing of a body that is decoded by now, and whatever would have the browser connect, report or log in. */
const NEVER_SHOWN =
  /^(content-(encoding|length|disposition)|transfer-encoding|connection|keep-alive|set-cookie2?|link|alt-svc|nel|report-to|reporting-endpoints|speculation-rules|(accept|critical)-ch|(www|proxy)-authenticate|strict-transport-security)$/

/** Which of a site's headers the browser gets. Those of CORS are among them, and the browser enforces them. */
export function headersForBrowser(
  headers: Record<string, string>,
  setCookies: string[] = [],
): { name: string; value: string }[] {
  return [
    ...Object.entries(headers)
      .filter(([name]) => !NEVER_SHOWN.test(name))
      .map(([name, value]) => ({ name, value })),
    ...setCookies.map((line) => ({ name: 'set-cookie', value: fromHeaderBytes(line) })),
  ]
}
