import { matchesAny } from '../../politeness/patterns.ts'
import { once } from '../extract/once.ts'
import { openPage, type ExtractSource, type Page } from '../extract/page.ts'
import { type Body, sentCharset } from '../formats/body.ts'
import { FORMATS } from '../formats/formats.ts'
import { TooComplex } from '../html/limits.ts'
import { isFile, linkTarget } from '../links.ts'
import { headerTargets } from '../navigation/link-header.ts'
import type { FollowRule, Reading, ReadingRules } from '../reading.ts'
import { MB, MOST_RESULT_BYTES } from '../size.ts'
import { carriedFields, rowLabels, type FollowedLink } from './beside-links.ts'
import { htmlSyntax, xmlSyntax, type LinkSyntax } from './element-links.ts'
import type { FoundLink, LinkRule } from './found-link.ts'
import { jsonFeedLinks, jsonLinks } from './json-links.ts'
import { allLinks, selectedLinks } from './markup-links.ts'

export type Links = Pick<Reading, 'links' | 'carried' | 'labels'>

const XML_FEED = /<(?:rss|(?:\w+:)?feed|rdf:RDF)[\s>]/i
const JSON_FEED = /"version"\s*:\s*"https?:[\\/]+jsonfeed\.org/

/** Passes URLs through, and throws once they are over the limit. Each repeats its base, which may be long. */
function linkGuard(mostBytes: number): <Url extends string | null>(url: Url) => Url {
  let bytes = 0
  return (url) => {
    if ((bytes += url?.length ?? 0) <= mostBytes) return url
    throw new TooComplex(
      `The page's links come to more than the limit of ${MOST_RESULT_BYTES / MB} MB. Follow fewer, with a selector.`,
    )
  }
}

function syntaxOf(body: Body, baseUrl: string): LinkSyntax {
  const syntax = body.format === FORMATS.xml ? xmlSyntax(baseUrl) : htmlSyntax(baseUrl, sentCharset(body))
  // Stops early. Repeated links are still among these, so it allows more.
  const counted = linkGuard(2 * MOST_RESULT_BYTES)
  return { ...syntax, targetOf: (element, attr) => counted(syntax.targetOf(element, attr)) }
}

function everyLink(body: Body, parsed: () => ExtractSource, takesFrames: boolean): FoundLink[] {
  const { format, text } = body
  const isFeed =
    format === FORMATS.xml ? XML_FEED.test(text) : format === FORMATS.json && JSON_FEED.test(text)
  if (!format?.isWebPage && !isFeed) return []
  const source = parsed()
  return source.kind === 'json'
    ? jsonFeedLinks(source.value, source.url)
    : allLinks(source, syntaxOf(body, source.baseUrl), takesFrames)
}

function nextInHeader(body: Body, url: string): FoundLink[] {
  return headerTargets(body.headers.link, 'next').map((href) => ({
    url: linkTarget(href, url),
    isNamed: true,
  }))
}

function linksByRule(
  body: Body,
  follow: FollowRule[],
  parsed: () => ExtractSource,
  page: () => Page,
): FoundLink[] {
  if (!body.format) return []
  const isJson = 'parseValue' in body.format
  const rules = follow
    .map((rule): LinkRule =>
      typeof rule === 'string' ? { css: rule } : { ...rule, attr: rule.attr?.trim() || undefined },
    )
    .filter(({ css, attr, json }) => isJson === (json !== undefined && (css ?? attr) === undefined))
  if (rules.length === 0) return []
  const source = parsed()
  return source.kind === 'json'
    ? jsonLinks(source, rules)
    : selectedLinks(source, rules, syntaxOf(body, source.baseUrl), page)
}

/** The links to follow, and what stands beside them. `parsed` is called only for a body that may have links. */
export function findLinks(body: Body, url: string, rules: ReadingRules, parsed: () => ExtractSource): Links {
  const { follow, include } = rules
  if (follow === false) return { links: [] }
  const page = once(() => openPage(parsed(), rules.extract?.locale))
  const found =
    follow === true
      ? everyLink(body, parsed, rules.followsFrames ?? false).concat(nextInHeader(body, url))
      : linksByRule(body, follow, parsed, page)
  const followed = found.filter(
    (link): link is FollowedLink =>
      link.url !== null &&
      (link.isNamed || !isFile(link.url) || (include.length > 0 && matchesAny(include, link.url))),
  )
  const carried = carriedFields(followed, page)
  const isLabelled = rules.labelsLinks && followed.some(({ place }) => place)
  return {
    links: [...new Set(followed.map((link) => link.url))].map(linkGuard(MOST_RESULT_BYTES)),
    ...(carried && { carried }),
    ...(isLabelled && { labels: rowLabels(followed, page()) }),
  }
}
