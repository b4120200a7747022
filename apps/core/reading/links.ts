import { type Document, type Element, isText } from 'domhandler'
import iconv from 'iconv-lite'
import { matchesAny } from '../politeness/patterns.ts'
import { allElements, descendants, elementsNamed } from './html/elements.ts'
import { parseHtml } from './html/parse.ts'
import { selectAll } from './html/select.ts'
import type { ReadingRules } from './reading.ts'
import { hasMark } from './redaction/edits.ts'
import { tidyFoundUrl } from './urls.ts'

const FILE_ENDINGS = new Set(
  `7z aac apk avi avif bin bmp bz2 css csv deb dmg doc docx eot eps epub exe flac flv gif gz heic ico ics iso jar
   jpeg jpg js m4a m4v mjs mkv mov mp3 mp4 mpeg mpg msi odp ods odt ogg ogv otf pdf png pps ppt pptx psd rar rpm
   rtf svg swf tar tgz tif tiff ttf vcf wasm wav webm webp wma wmv woff woff2 xls xlsm xlsx xz zip`.split(
    /\s+/,
  ),
)

export function relations(element: Element): string[] {
  return element.attribs.rel?.toLowerCase().split(/\s+/) ?? []
}

/** The first `<base href>` if it is usable, else the page's own URL. */
export function baseUrlOf(document: Document, url: string): string {
  const href = elementsNamed(document, 'base').find((base) => base.attribs.href !== undefined)?.attribs.href
  if (href === undefined || !URL.canParse(href, url)) return url
  const base = new URL(href, url)
  return base.protocol === 'http:' || base.protocol === 'https:' ? base.href : url
}

/** Null also where redaction changed the link, which then leads to a URL that the site never had. */
export function linkTarget(href: string | undefined, base: string): string | null {
  if (href === undefined || hasMark(href) || href.includes('/cdn-cgi/l/email-protection')) return null
  const url = tidyFoundUrl(href, base)
  return url === null || hasMark(url) ? null : url
}

/** A browser writes a link's query, but not its path, in the page's charset (URL Standard, query state). */
function withQueryIn(charset: string, href: string | undefined): string | undefined {
  if (href === undefined || charset.startsWith('utf-') || !iconv.encodingExists(charset)) return href
  const query = href.indexOf('?')
  if (query === -1) return href
  const escaped = (char: string): string => {
    const hex = iconv.encode(char, charset).toString('hex').toUpperCase()
    return hex === '3F' ? `%26%23${char.codePointAt(0)}%3B` : hex.replace(/../g, '%$&')
  }
  return href.slice(0, query) + href.slice(query).replace(/\P{ASCII}/gu, escaped)
}

function isFile(url: string): boolean {
  const ending = /^https?:\/\/[^/]*\/[^?]*\.([a-z\d]{2,5})(?:[?;]|$)/i.exec(url)?.[1]
  return ending !== undefined && FILE_ENDINGS.has(ending.toLowerCase())
}

function isAnchor(element: Element): boolean {
  return element.name === 'a' || element.name === 'area'
}

function isLink(element: Element): boolean {
  return isAnchor(element) || (element.name === 'link' && relations(element).includes('next'))
}

function enclosingAnchor(element: Element): Element[] {
  for (let at = element.parent; at && 'attribs' in at; at = at.parent) {
    if (isAnchor(at)) return [at]
  }
  return []
}

/** Each link that the selectors lead to, and whether one named it itself rather than a container of it. */
function selectedLinks(document: Document, selectors: string[]): Map<Element, boolean> {
  const links = new Map<Element, boolean>()
  for (const match of selectors.flatMap((selector) => selectAll(selector, document))) {
    if (match.attribs.href !== undefined) {
      links.set(match, true)
      continue
    }
    const inside = descendants(match).filter(isLink)
    for (const link of inside.length > 0 ? inside : enclosingAnchor(match))
      links.set(link, links.get(link) ?? false)
  }
  return links
}

/** In document order. Most pages have only anchors, so not every element has to be checked. */
function possibleLinks(document: Document): readonly Element[] {
  const hasOthers = elementsNamed(document, 'area').length > 0 || elementsNamed(document, 'link').some(isLink)
  return hasOthers ? allElements(document) : elementsNamed(document, 'a')
}

/** An infinite-scroll list often has its plain link to the next page in <noscript>. The tree holds that as text. */
function noscriptContent(document: Document): Document[] {
  const markup = elementsNamed(document, 'noscript')
    .map(({ children: [text] }) => (text && isText(text) ? text.data : ''))
    .filter((text) => /<a\s/i.test(text))
  return markup.length > 0 ? [parseHtml(markup.join(''))] : []
}

export function findLinks(
  document: Document,
  base: string,
  rules: Pick<ReadingRules, 'follow' | 'include'>,
  charset: string,
): string[] {
  if (rules.follow === false) return []
  const urls = new Set<string>()
  for (const root of [document, ...noscriptContent(document)]) {
    const selected =
      rules.follow === true
        ? null
        : selectedLinks(
            root,
            rules.follow.filter((rule) => typeof rule === 'string'),
          )
    for (const element of selected ? allElements(root) : possibleLinks(root)) {
      if (!(selected ? selected.has(element) : isLink(element))) continue
      const url = linkTarget(withQueryIn(charset, element.attribs.href), base)
      if (url === null) continue
      const askedFor = (): boolean =>
        selected?.get(element) || (rules.include.length > 0 && matchesAny(rules.include, url))
      if (!isFile(url) || askedFor()) urls.add(url)
    }
  }
  return [...urls]
}
