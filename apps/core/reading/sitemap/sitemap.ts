import { decodeXML } from 'entities'
import { CHUNK_BYTES, decoderFor, feedChunks, type SitemapDecoder } from './bytes.ts'
import { formatReader, LONGEST_ADDRESS, type FormatReader, type SitemapEntry } from './formats.ts'
import { tidyFoundUrl } from '../urls.ts'

/** The limits of sitemaps.org, for one file once inflated. */
export const SITEMAP_MAX_BYTES = 50 * 1024 * 1024
export const SITEMAP_MAX_URLS = 50_000

/** Repeated and unusable entries cost time too, so they have a limit of their own. */
const MOST_ENTRIES = 4 * SITEMAP_MAX_URLS

export interface SitemapFile {
  url: string
  bytes: Uint8Array
  /** The most URLs wanted, of pages and sitemaps together. Reaching it is no problem. */
  limit?: number
}

export interface Sitemap {
  /** Absolute http(s) URLs, tidy, distinct and in the file's order. */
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

/** Reads a sitemap, an index, a list of URLs or a feed. Never rejects: it keeps what it could read. */
export async function readSitemap({ url, bytes, limit = Infinity }: SitemapFile): Promise<Sitemap> {
  const found = { pages: new Set<string>(), sitemaps: new Set<string>() }
  let stopped = limit <= 0
  let problem: string | null = null
  let entries = 0
  let unusable = 0
  let size = 0
  let head = Buffer.alloc(0)
  let opened: { decoder: SitemapDecoder; reader: FormatReader | null } | undefined

  function stop(why: string | null): void {
    if (!stopped) problem = why
    stopped = true
  }

  function add({ kind, address, inXml }: SitemapEntry, decoder: SitemapDecoder): void {
    if (stopped) return
    if (++entries > MOST_ENTRIES)
      return stop('The sitemap has too many repeated or unusable entries to read on.')
    const absolute = absoluteUrl(decoder.address(address), inXml, url)
    if (absolute === null) unusable++
    if (absolute === null || found[kind].has(absolute)) return
    const count = found.pages.size + found.sitemaps.size
    if (count >= SITEMAP_MAX_URLS) return stop('The sitemap lists over 50,000 URLs. The rest were left.')
    found[kind].add(absolute)
    if (count + 1 >= limit) stop(null)
  }

  function readHead(): void {
    const decoder = decoderFor(head)
    const text = decoder.write(head)
    opened = { decoder, reader: formatReader(text, (entry) => add(entry, decoder)) }
    if (opened.reader) opened.reader.write(text)
    else stop('The file is not a sitemap, a feed or a list of URLs.')
  }

  function take(whole: Buffer): boolean {
    const chunk = whole.subarray(0, SITEMAP_MAX_BYTES - size)
    size += chunk.length
    if (opened) {
      opened.reader?.write(opened.decoder.write(chunk))
    } else {
      head = Buffer.concat([head, chunk])
      if (head.length >= CHUNK_BYTES) readHead()
    }
    if (chunk.length < whole.length) stop('The sitemap is over 50 MB. The rest was left.')
    return !stopped
  }

  const damage = await feedChunks(bytes, take)
  if (!opened) readHead()
  // After damage the last line of a list may be half a URL, so the reader is not asked to finish.
  const unfinished = stopped ? null : (damage ?? opened?.reader?.end() ?? null)
  if (size === 0) stop(damage ?? 'The sitemap is empty.')
  stop(
    unfinished ??
      (unusable > 0 ? `The sitemap has entries that are not usable URLs: ${unusable} were left.` : null),
  )
  return { pages: [...found.pages], sitemaps: [...found.sitemaps], problem }
}
