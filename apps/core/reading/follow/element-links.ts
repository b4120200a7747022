import { type Element, isTag, isText } from 'domhandler'
import iconv from 'iconv-lite'
import { writtenText } from '../extract/scopes.ts'
import { attributeOf } from '../extract/values/values.ts'
import { linkTarget, relations, writtenTarget } from '../links.ts'
import { refreshOf } from '../refresh.ts'

/** How the elements of a web page, or of other XML, say where they lead. */
export interface LinkSyntax {
  /** Whether `follow: true`, or a selector for an element round it, takes this one. */
  isLink: (element: Element) => boolean
  /** Whether a selector that matches this element means the element itself. */
  hasTarget: (element: Element) => boolean
  targetOf: (element: Element, attr?: string) => string | null
}

const XML_LINK_ATTRIBUTES = ['href', 'url', 'src', 'rdf:resource']

export function isAnchor({ name }: Element): boolean {
  return name === 'a' || name === 'area'
}

/** Where a frame leads, or a meta refresh that a browser would wait for. */
function otherTarget(element: Element): string | undefined {
  const isFrame = element.name === 'iframe' || element.name === 'frame'
  return (isFrame ? element.attribs.src?.trim() : refreshOf(element)?.href) || undefined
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

export function htmlSyntax(base: string, charset: string): LinkSyntax {
  return {
    isLink: (element) =>
      isAnchor(element) ||
      (element.name === 'link' ? relations(element).includes('next') : Boolean(otherTarget(element))),
    hasTarget: (element) => (element.attribs.href ?? otherTarget(element)) !== undefined,
    targetOf(element, attr): string | null {
      if (attr) return writtenTarget(withQueryIn(charset, attributeOf(element, attr)), base)
      return linkTarget(withQueryIn(charset, otherTarget(element) ?? element.attribs.href), base)
    },
  }
}

function xmlAttribute({ attribs }: Element): string | undefined {
  return XML_LINK_ATTRIBUTES.map((name) => attribs[name]).find((value) => value !== undefined)
}

/** A feed that is not well-formed is parsed as HTML, where <link> is empty and its text follows it. */
function xmlContent(element: Element): string {
  const { name, children, next } = element
  return name === 'link' && children.length === 0 && next && isText(next) ? next.data : writtenText(element)
}

function xmlBase(element: Element, url: string): string {
  const bases: string[] = []
  for (let at: Element['parent'] = element; at && isTag(at); at = at.parent) {
    if (at.attribs['xml:base']) bases.push(at.attribs['xml:base'])
  }
  return bases.reduceRight(
    (outer, base) => (URL.canParse(base, outer) ? new URL(base, outer).href : outer),
    url,
  )
}

/** An item's own page, or the feed's next one. RSS lets a `guid` stand in for a missing link. */
function isFeedLink(element: Element): boolean {
  const { parent, attribs } = element
  const isInItem = parent !== null && isTag(parent) && /(?:^|:)(?:item|entry)$/.test(parent.name)
  if (/(?:^|:)link$/.test(element.name))
    return isInItem ? (attribs.rel ?? 'alternate') === 'alternate' : relations(element).includes('next')
  if (element.name !== 'guid' || !isInItem || attribs.ispermalink === 'false') return false
  const hasLink = parent.children.some((child) => isTag(child) && child.name === 'link')
  return !hasLink && /^\s*https?:/i.test(writtenText(element))
}

export function xmlSyntax(url: string): LinkSyntax {
  return {
    isLink: isFeedLink,
    hasTarget: (element) => xmlAttribute(element) !== undefined || !element.children.some(isTag),
    targetOf: (element, attr) =>
      writtenTarget(
        attr ? attributeOf(element, attr) : (xmlAttribute(element) ?? xmlContent(element)),
        xmlBase(element, url),
      ),
  }
}
