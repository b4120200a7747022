import type { Document } from 'domhandler'
import { elementsNamed } from '../html/elements.ts'
import { baseUrlOf, linkTarget, relations } from '../links.ts'
import { headerTargets } from '../navigation/link-header.ts'
import { withoutSessionIds } from './session-ids.ts'

function inMarkup(document: Document, url: string): (string | null)[] {
  const base = baseUrlOf(document, url)
  return elementsNamed(document, 'link')
    .filter((link) => link.attribs.href?.trim() && relations(link).includes('canonical'))
    .map((link) => linkTarget(link.attribs.href, base))
}

function inHeader(header: string, url: string): (string | null)[] {
  return headerTargets(header, 'canonical').map((href) => linkTarget(href, url))
}

/** The markup's, else the `Link` header's. A page that names several different ones has none. */
export function canonicalUrl(
  document: Document | null,
  header: string | undefined,
  url: string,
): string | null {
  const marked = document ? inMarkup(document, url).filter((target) => target !== null) : []
  const named = marked.length > 0 ? marked : inHeader(header ?? '', url).filter((target) => target !== null)
  const [first, ...others] = new Set(named.map(withoutSessionIds))
  return others.length === 0 ? (first ?? null) : null
}
