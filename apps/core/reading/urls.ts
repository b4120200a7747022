import { joinUrl, splitUrl } from './query.ts'

export const MAX_URL_LENGTH = 8000

/** Relative links that a server answers at any depth grow for ever, by repeating their segments. */
const MAX_SEGMENT_REPEATS = 3
const MAX_SHORT_SEGMENT_REPEATS = 8
const MAX_SEGMENTS = 40

const TRACKING_PARAMETER = new RegExp(
  '^(?:utm_[^=]*|gclid|gclsrc|gbraid|wbraid|dclid|gad_source|gad_campaignid|srsltid|fbclid|msclkid|yclid|' +
    'ysclid|twclid|ttclid|li_fat_id|igshid|irclickid|mc_cid|mc_eid|_hsenc|_hsmi|mkt_tok|_ga|_gl)(?:=|$)',
  'i',
)

const WRAPPED = /^(?:"(.*)"|'(.*)'|<(.*)>|`(.*)`|“(.*)”|‘(.*)’|«(.*)»)[,;]?$/s
const MAX_WRAPPINGS = 3
const SCHEME = /^([a-z][a-z\d+.-]*):/i
const HOST_AND_PORT = /^[^/?#:@]+:\d+(?:[/?#]|$)/
const HOST_NAME = /^(?:\[[\da-f:.]+\]|[a-z\d_-]{1,63}(?:\.[a-z\d_-]{1,63})*\.?)$/
const EXAMPLE = 'such as https://shop.example/page'

function parseUrl(text: string, base?: string): URL | null {
  try {
    return new URL(text, base)
  } catch {
    return null
  }
}

export function withoutFragment(url: string): string {
  const at = url.indexOf('#')
  return at === -1 ? url : url.slice(0, at)
}

function unwrap(text: string): string {
  let bare = text.replace(/[\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]/g, '').trim()
  for (let layer = 0; layer < MAX_WRAPPINGS; layer++)
    bare = WRAPPED.exec(bare)?.slice(1).join('').trim() ?? bare
  return bare
}

/** Without a scheme, only something shaped like a host is taken for one: `new URL` makes a host of any word. */
function schemelessProblem(text: string): string | null {
  const authority = text.split(/[/?#]/, 1)[0] ?? ''
  if (/^[^:]+@/.test(authority)) return 'it is an email address, not a URL'
  if (/^(?:localhost|\[.+\]|.+:\d+|\d+(?:\.\d+){3}|[^.].*[.。][^\d.][^.]+\.?)$/i.test(authority)) return null
  return `it is not a URL; give one ${EXAMPLE}`
}

/** A fragment that tells a page's scripts what to show, unlike `#reviews`, which is a place on the page. */
const ROUTE = /^#(?:!|.*[/=])./

/** A URL as a person gave it, made fit to request. A problem never quotes it, as it may hold a password. */
export function tidyStartUrl(
  text: string,
  keepsRoute: boolean = false,
): { url: string } | { problem: string } {
  const tooLong = { problem: `it is longer than ${MAX_URL_LENGTH} characters` }
  const credentials = { problem: 'it has a user name or password, and Treadlight never logs in' }
  if (text.length > MAX_URL_LENGTH * 2) return tooLong

  let bare = unwrap(text)
  if (bare === '') return { problem: 'it is empty' }
  if (/[\t\r\n]|\shttps?:\/\//i.test(bare)) {
    return { problem: 'it holds other text or several URLs; give each URL as an entry of its own' }
  }
  if (/^https?\/\//i.test(bare)) return { problem: 'its scheme lacks the colon' }

  const scheme = HOST_AND_PORT.test(bare) && !/^(?:tel|sms):/i.test(bare) ? undefined : SCHEME.exec(bare)?.[1]
  if (scheme === undefined) {
    bare = bare.replace(/^\/\//, '')
    const problem = schemelessProblem(bare)
    if (problem) return { problem }
    bare = `https://${bare}`
  } else if (!/^https?$/i.test(scheme)) {
    if (!/^mailto$/i.test(scheme) && /^[^/]*@/.test(bare)) return credentials
    return { problem: 'only http and https URLs can be crawled' }
  }

  const url = parseUrl(bare)
  if (url && (url.username !== '' || url.password !== '')) return credentials
  if (url?.pathname.startsWith('//') && /^https?$/.test(url.hostname))
    return { problem: 'it has two schemes' }
  if (!url || url.hostname.length > 254 || !HOST_NAME.test(url.hostname)) {
    return { problem: `its host or port is not valid; give a URL ${EXAMPLE}` }
  }
  const isRoute = keepsRoute && ROUTE.test(url.hash) && !url.hash.includes(':~:')
  const tidy = isRoute ? url.href : withoutFragment(url.href)
  return tidy.length > MAX_URL_LENGTH ? tooLong : { url: tidy }
}

/** `url` is absolute. */
export function hasEndlessPath(url: string): boolean {
  const { path } = splitUrl(url)
  const segments = path.slice(path.indexOf('/', 'https://'.length)).split('/')
  if (segments.length <= MAX_SEGMENT_REPEATS + 1) return false
  if (segments.length > MAX_SEGMENTS + 1) return true
  const counts = new Map<string, number>()
  for (const segment of segments) {
    const count = (counts.get(segment) ?? 0) + 1
    // Ordinary paths repeat short segments: /c/0/0/0/0/12, /2011/11/11/11/.
    if (count > (/^(?:.?|\d\d)$/.test(segment) ? MAX_SHORT_SEGMENT_REPEATS : MAX_SEGMENT_REPEATS)) return true
    counts.set(segment, count)
  }
  return false
}

function withoutTracking(url: string): string {
  if (!url.includes('?')) return url
  const { path, parameters } = splitUrl(url)
  return joinUrl({ path, parameters: parameters.filter((parameter) => !TRACKING_PARAMETER.test(parameter)) })
}

/** A link as an absolute URL, or null if it could not be requested. */
export function absoluteUrl(href: string, base: string): string | null {
  if (href.length > MAX_URL_LENGTH * 2) return null
  const url = parseUrl(href, base)
  if (!url || (url.protocol !== 'http:' && url.protocol !== 'https:')) return null
  if (url.username !== '' || url.password !== '') return null
  if (url.hostname.length > 254 || !HOST_NAME.test(url.hostname)) return null
  const tidy = withoutTracking(withoutFragment(url.href))
  return tidy.length > MAX_URL_LENGTH ? null : tidy
}

/** The same for a URL from a sitemap or a pager, which is null also if its path is a trap. */
export function tidyFoundUrl(href: string, base: string): string | null {
  const url = absoluteUrl(href, base)
  return url === null || hasEndlessPath(url) ? null : url
}
