import type { LeftReason } from '../../jobs/outcomes.ts'
import { once } from '../extract/once.ts'
import { openPage, type ExtractSource, type Page } from '../extract/page.ts'
import { type Body, sentCharset } from '../formats/body.ts'
import { FORMATS } from '../formats/formats.ts'
import { TooComplex } from '../html/limits.ts'
import { linkTarget } from '../links.ts'
import { headerTargets } from '../navigation/link-header.ts'
import type { FollowRule, ReadingRules } from '../reading.ts'
import { MB, MOST_RESULT_BYTES } from '../size.ts'
import { carriedFields, rowLabels, type FollowedLink } from './beside-links.ts'
import { htmlSyntax, xmlSyntax, type LinkSyntax } from './element-links.ts'
import type { FoundLink, LinkRule, Links } from './found-link.ts'
import { jsonFeedLinks, jsonLinks } from './json-links.ts'
import { allLinks, selectedLinks } from './markup-links.ts'
import { linkJudge } from './why-left.ts'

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

function everyLink(body: Body, parsed: () => ExtractSource): FoundLink[] {
  const { format, text } = body
  const isFeed =
    format === FORMATS.xml ? XML_FEED.test(text) : format === FORMATS.json && JSON_FEED.test(text)
  if (!format?.isWebPage && !isFeed) return []
  const source = parsed()
  return source.kind === 'json'
    ? jsonFeedLinks(source.value, source.url)
    : allLinks(source, syntaxOf(body, source.baseUrl))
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
  const { follow } = rules
  if (follow === false) return { links: [] }
  const page = once(() => openPage(parsed(), rules.extract?.locale))
  const found =
    follow === true
      ? everyLink(body, parsed).concat(nextInHeader(body, url))
      : linksByRule(body, follow, parsed, page)
  const source = body.format?.isWebPage ? parsed() : null
  const whyLeft = linkJudge(rules, url, source?.kind === 'html' ? source.document : null)
  const followed: FollowedLink[] = []
  const links = new Set<string>()
  const left = new Map<string, LeftReason>()
  for (const link of found.filter((one): one is FollowedLink => one.url !== null)) {
    // One plain link to a URL is enough.
    const reason = links.has(link.url) ? null : whyLeft(link)
    if (reason) {
      left.set(link.url, left.get(link.url) ?? reason)
      continue
    }
    followed.push(link)
    links.add(link.url)
    left.delete(link.url)
  }
  const counted = linkGuard(MOST_RESULT_BYTES)
  const carried = carriedFields(followed, page)
  const isLabelled = rules.labelsLinks && followed.some(({ place }) => place)
  return {
    links: Array.from(links, counted),
    ...(left.size > 0 && { left: Object.fromEntries(Array.from(left, ([one, why]) => [counted(one), why])) }),
    ...(carried && { carried }),
    ...(isLabelled && { labels: rowLabels(followed, page()) }),
  }
}
