import { type Document, type Element, isTag, isText } from 'domhandler'
import { embeddedJson } from '../extract/embedded-json.ts'
import { once } from '../extract/once.ts'
import type { MarkupSource, Page, Scope } from '../extract/page.ts'
import { scopesOf } from '../extract/scopes.ts'
import { attributeOf } from '../extract/values/values.ts'
import { allElements, descendants, elementsNamed } from '../html/elements.ts'
import { parseHtml } from '../html/parse.ts'
import { selectAll } from '../html/select.ts'
import { isAnchor, type LinkSyntax } from './element-links.ts'
import type { FoundLink, LinkRule } from './found-link.ts'
import { linksAtPath } from './json-links.ts'

/** An infinite-scroll list often has its plain link to the next page in <noscript>. The tree holds that as text. */
export function treesOf({ document }: Pick<MarkupSource, 'document'>): Document[] {
  const markup = [...elementsNamed(document, 'noscript'), ...elementsNamed(document, 'noframes')]
    .map(({ children: [text] }) => (text && isText(text) ? text.data : ''))
    .filter((text) => /<a\s/i.test(text))
  return markup.length > 0 ? [document, parseHtml(markup.join(''))] : [document]
}

/** What `follow: true` takes, in document order. */
export function allLinks(source: MarkupSource, syntax: LinkSyntax): FoundLink[] {
  return treesOf(source).flatMap((tree) =>
    allElements(tree)
      .filter(syntax.isLink)
      .map((root): FoundLink => ({
        url: syntax.targetOf(root),
        isNamed: false,
        place: { kind: 'html', root },
      })),
  )
}

function enclosingAnchor(element: Element): Element[] {
  for (let at = element.parent; at && isTag(at); at = at.parent) {
    if (isAnchor(at)) return [at]
  }
  return []
}

/** A selector may match a link, what holds links, or a part of a link. */
function linkElements(match: Element, { attr, json }: LinkRule, syntax: LinkSyntax): Element[] {
  const hasAttribute = (element: Element): boolean => attributeOf(element, attr ?? '') !== undefined
  if (json !== undefined || (attr ? hasAttribute(match) : syntax.hasTarget(match))) return [match]
  const inside = descendants(match).filter(attr ? hasAttribute : syntax.isLink)
  return inside.length > 0 ? inside : enclosingAnchor(match)
}

/** Where one rule finds an element. Of nested matches of `each`, the innermost counts. */
function select(
  source: MarkupSource,
  rule: LinkRule,
  syntax: LinkSyntax,
): Map<Element, { scope: Scope; isNamed: boolean }> {
  const { css = ':scope' } = rule
  const selected = new Map<Element, { scope: Scope; isNamed: boolean }>()
  const inPage = once(() => new Set(selectAll(css, source.document)))
  for (const scope of scopesOf(source, rule.each)) {
    if (scope.kind !== 'html') continue
    const { root } = scope
    const matches = selectAll(css, root)
    if (matches.length === 0 && isTag(root) && (css === ':scope' || inPage().has(root))) matches.push(root)
    for (const match of matches) {
      for (const element of linkElements(match, rule, syntax)) {
        const isNamed = element === match || Boolean(rule.attr || selected.get(element)?.isNamed)
        selected.set(element, { scope, isNamed })
      }
    }
  }
  return selected
}

/** What the rules select, in document order. */
export function selectedLinks(
  source: MarkupSource,
  rules: LinkRule[],
  syntax: LinkSyntax,
  page: () => Page,
): FoundLink[] {
  const urlsOf = (element: Element, { attr, json }: LinkRule): (string | null)[] =>
    json === undefined
      ? [syntax.targetOf(element, attr)]
      : linksAtPath(embeddedJson(element, attr, page()), json, source.baseUrl).map(({ url }) => url)
  const links: FoundLink[] = []
  for (const document of treesOf(source)) {
    const selections = rules.map((rule) => ({
      rule,
      selected: select({ ...source, document }, rule, syntax),
    }))
    for (const root of allElements(document)) {
      for (const { rule, selected } of selections) {
        const found = selected.get(root)
        if (!found) continue
        const { scope, isNamed } = found
        for (const url of urlsOf(root, rule))
          links.push({ url, isNamed, place: { kind: 'html', root }, by: { rule, scope } })
      }
    }
  }
  return links
}
