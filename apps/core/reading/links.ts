import type { Document, Element } from 'domhandler'
import { elementsNamed } from './html/elements.ts'
import { hasMark } from './redaction/edits.ts'
import { absoluteUrl } from './urls.ts'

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
  const url = absoluteUrl(href, base)
  return url === null || hasMark(url) ? null : url
}

export function isFile(url: string): boolean {
  const ending = /^https?:\/\/[^/]*\/[^?]*\.([a-z\d]{2,5})(?:[?;]|$)/i.exec(url)?.[1]
  return ending !== undefined && FILE_ENDINGS.has(ending.toLowerCase())
}

/** A URL in text, a cell or a data attribute, where "n/a" or "see above" must not pass for a relative link. */
export function writtenTarget(written: string | undefined, base: string): string | null {
  const text = written?.trim() ?? ''
  if (/^(?:n\/a|none|null|[-–—#]*)$/i.test(text)) return null
  const url = linkTarget(/^www\./i.test(text) ? `https://${text}` : text, base)
  const isWords = /\s/.test(text) && !/^(?:https?:)?\//i.test(text)
  return url !== null && isWords && !isFile(url) ? null : url
}
