import { decodeXML } from 'entities'
import { charsetOf, decodeLines, decodeText } from '../../text.ts'
import { parserFor, LONGEST_ADDRESS, type SitemapEntry } from './formats.ts'
import { gunzip } from './gunzip.ts'
import { tidyFoundUrl } from '../urls.ts'

/** The limits of sitemaps.org, for one file once inflated. */
export const SITEMAP_MAX_BYTES = 50 * 1024 * 1024
export const SITEMAP_MAX_URLS = 50_000

/** Repeated and unusable entries cost time too, so they have a limit of their own. */
const MOST_ENTRIES = 4 * SITEMAP_MAX_URLS

const UNKNOWN_ENCODING =
  'The sitemap declares no encoding or the wrong one, so some of its entries could not be read.'

/** The text is parsed in pieces, so that reading stops soon after a limit is reached. */
export const PIECE_LENGTH = 64 * 1024

export interface SitemapFile {
  url: string
  bytes: Uint8Array
  /** The most URLs wanted, of pages and sitemaps together. Reaching it is no problem. */
  limit?: number
}

export interface Sitemap {
  /** Absolute http(s) URLs, normalised, distinct and in the file's order. */
  pages: string[]
  sitemaps: string[]
  /** Why the lists may be short of what the file was meant to hold. */
  problem: string | null
}

function absoluteUrl(written: string, inXml: boolean, base: string): string | null {
  if (written.length > LONGEST_ADDRESS) return null
  const address = (inXml ? decodeXML(written) : written).trim()
  const isRelative = inXml && /^\.{0,2}\//.test(address)
  if (!isRelative && !/^https?:\/\//i.test(address)) return null
  return tidyFoundUrl(address, base)
}

/** Generators print blank lines before the XML declaration, and put bytes of windows-1252 into UTF-8. */
function textOf(bytes: Uint8Array): string {
  const charset = charsetOf(bytes.subarray(bytes.findIndex((byte) => byte === 0 || byte > 0x20)))
  return /^(utf-8|windows-1252|replacement)$/.test(charset) ? decodeLines(bytes) : decodeText(bytes, charset)
}

/** Reads a sitemap, an index, a list of URLs or a feed. Never rejects: it keeps what it could read. */
export async function readSitemap({ url, bytes, limit = Infinity }: SitemapFile): Promise<Sitemap> {
  const found = { pages: new Set<string>(), sitemaps: new Set<string>() }
  let stopped = limit <= 0
  let problem: string | null = null
  let entries = 0
  let unusable = 0
  let hasGarbled = false

  function stop(why: string | null): void {
    if (!stopped) problem = why
    stopped = true
  }

  function add({ kind, address, inXml }: SitemapEntry): void {
    if (stopped) return
    if (++entries > MOST_ENTRIES)
      return stop('The sitemap has too many repeated or unusable entries to read on.')
    const isGarbled = /[\0\x0e\uFFFD]/.test(address)
    hasGarbled ||= isGarbled
    const absolute = isGarbled ? null : absoluteUrl(address, inXml, url)
    if (absolute === null) unusable++
    if (absolute === null || found[kind].has(absolute)) return
    const count = found.pages.size + found.sitemaps.size
    if (count >= SITEMAP_MAX_URLS) return stop('The sitemap lists over 50,000 URLs. The rest were ignored.')
    found[kind].add(absolute)
    if (count + 1 >= limit) stop(null)
  }

  const file = await gunzip(bytes, SITEMAP_MAX_BYTES)
  const text = textOf(file.bytes.subarray(0, SITEMAP_MAX_BYTES))
  const reader = parserFor(text.slice(0, PIECE_LENGTH), add)
  if (/^\0?<\0/.test(text)) stop(UNKNOWN_ENCODING)
  if (!reader) stop('The file is not a sitemap, a feed or a list of URLs.')
  for (let at = 0; at < text.length && !stopped; at += PIECE_LENGTH)
    reader?.write(text.slice(at, at + PIECE_LENGTH))

  // After either of these the last line of a list may be half a URL, so the reader is not asked to finish.
  if (file.bytes.length > SITEMAP_MAX_BYTES) stop('The sitemap is over 50 MB. The rest was ignored.')
  if (file.isDamaged) stop("The sitemap's gzip data is damaged or cut short, so entries may be missing.")
  if (file.bytes.length === 0) stop('The sitemap is empty.')
  const unfinished = stopped ? null : reader?.end()
  if (unfinished) stop(unfinished)
  if (hasGarbled) stop(UNKNOWN_ENCODING)
  if (unusable > 0) stop(`The sitemap has entries that are not usable URLs: ${unusable} were ignored.`)
  return { pages: [...found.pages], sitemaps: [...found.sitemaps], problem }
}
