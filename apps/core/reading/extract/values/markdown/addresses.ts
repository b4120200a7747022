import type { Element } from 'domhandler'
import { withoutSessionIds } from '../../../subject/session-ids.ts'
import { webUrl } from '../web-url.ts'
import { isNamed, soleText } from './elements.ts'

const CONTACT = /^(mailto|tel):([^?]+)/i
/** An email address that a proxy has scrambled, with a new key in each response. */
const SCRAMBLED_EMAIL = /\/email-protection#[\da-f]+$/
const EMBEDDED = new Map([
  ['iframe', 'Embedded page'],
  ['object', 'Embedded file'],
  ['embed', 'Embedded file'],
  ['video', 'Video'],
  ['audio', 'Audio'],
])

/** A session id would make the Markdown differ with each fetch. */
export function steadyAddress(written: string, baseUrl: string): string | null {
  const url = webUrl(written, baseUrl)
  return url && withoutSessionIds(url)
}

/** Null for a link that should be written as its text alone. */
export function linkAddress(link: Element, baseUrl: string): string | null {
  const href = link.attribs.href?.trim() ?? ''
  const [contact, , recipient] = CONTACT.exec(href) ?? []
  if (contact) return soleText(link) === recipient ? null : (URL.parse(contact)?.href ?? null)
  if (/^ftps?:/i.test(href)) return URL.parse(href)?.href ?? null
  return SCRAMBLED_EMAIL.test(href) ? null : steadyAddress(href, baseUrl)
}

/** An image or a frame that only counts visits. */
export function isPixel({ attribs }: Element): boolean {
  return /^[01]$/.test(attribs.width ?? '') && /^[01]$/.test(attribs.height ?? '')
}

/** What a frame or a player shows, which Markdown can only link to. */
export function embeddedIn(element: Element, baseUrl: string): { url: string; label: string } | null {
  const { name, attribs, children } = element
  const kind = EMBEDDED.get(name)
  if (!kind || isPixel(element)) return null
  const source = children.find((child) => isNamed(child, 'source'))?.attribs.src
  const url = [attribs['data-src'], attribs.src, attribs.data, source]
    .map((written) => steadyAddress(written ?? '', baseUrl))
    .find(Boolean)
  return url ? { url, label: attribs.title?.trim() || kind } : null
}
