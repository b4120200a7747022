import type { Document, Element } from 'domhandler'
import { elementsNamed } from './html/elements.ts'
import { visibleText } from './html/text.ts'
import { baseUrlOf, isFile } from './links.ts'
import type { ReceivedPage } from './reading.ts'
import { withoutFragment } from './urls.ts'

export interface Refresh {
  seconds: number
  /** As written. It is empty where the page reloads itself. */
  href: string
}

/** A quick test on a page's source, which saves most pages from being parsed for this. */
export const MAY_REFRESH = /http-equiv\s*=\s*["']?\s*refresh/i

const DELAY_AND_URL = /^\s*(\d+|(?=\.))[\d.]*(?:$|(?=[\s;,])\s*[;,]?\s*(?:url\s*=\s*)?(.*))/is
/** Characters of text above which a page that starts a download is a page in its own right. */
const STUB_TEXT = 200

/** The value of a `Refresh` header or meta tag, by the HTML Standard's "shared declarative refresh steps". */
function parseRefresh(content: string): Refresh | null {
  const [whole, seconds, written = ''] = DELAY_AND_URL.exec(content) ?? []
  if (whole === undefined) return null
  const quote = /^["']/.exec(written)?.[0]
  return { seconds: Number(seconds), href: (quote ? (written.split(quote)[1] ?? '') : written).trim() }
}

export function refreshOf({ name, attribs }: Element): Refresh | null {
  const isRefresh = name === 'meta' && attribs['http-equiv']?.trim().toLowerCase() === 'refresh'
  return isRefresh ? parseRefresh(attribs.content ?? '') : null
}

/** The URL that a browser would leave this page for at once, or null if it would stay. */
export function refreshTarget(
  document: Document,
  { url, method, headers }: Pick<ReceivedPage, 'url' | 'method' | 'headers'>,
): string | null {
  const inHeader = parseRefresh(Buffer.from(headers.refresh ?? '', 'latin1').toString())
  const refresh = inHeader ?? elementsNamed(document, 'meta').map(refreshOf).find(Boolean)
  if (refresh?.seconds !== 0) return null
  const target = URL.parse(refresh.href, inHeader || !refresh.href ? url : baseUrlOf(document, url))
  if (target?.protocol !== 'http:' && target?.protocol !== 'https:') return null
  const isReload = withoutFragment(target.href) === withoutFragment(url)
  // Only a new cookie could make the same request give another page.
  if (isReload && method !== 'POST' && headers['set-cookie'] === undefined) return null
  return (isReload || isFile(target.href)) && visibleText(document).length > STUB_TEXT ? null : target.href
}
