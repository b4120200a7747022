import { flattened, jsonMatches } from '../extract/json-path.ts'
import type { ExtractSource } from '../extract/page.ts'
import { scopesOf } from '../extract/scopes.ts'
import { writtenTarget } from '../links.ts'
import type { FoundLink, LinkRule } from './found-link.ts'

export function linksAtPath(root: unknown, path: string, base: string): FoundLink[] {
  return jsonMatches(root, path).flatMap(({ value, parent }) =>
    flattened([value])
      .filter((text) => typeof text === 'string')
      .map((text): FoundLink => {
        return {
          url: writtenTarget(text, base),
          isNamed: true,
          place: { kind: 'json', root: parent ?? text },
        }
      }),
  )
}

/** The links that rules find in JSON or in a table. */
export function jsonLinks(source: ExtractSource, rules: LinkRule[]): FoundLink[] {
  return rules.flatMap((rule) =>
    scopesOf(source, rule.each).flatMap((scope) =>
      linksAtPath(scope.root, rule.json ?? '$', source.url).map((link) => ({
        ...link,
        place: rule.each === undefined ? link.place : scope,
        by: { rule, scope },
      })),
    ),
  )
}

/** JSON Feed 1.1: the items, and the next page of them. */
export function jsonFeedLinks(feed: unknown, url: string): FoundLink[] {
  const items = linksAtPath(feed, 'items.url', url).map((link) => ({ ...link, isNamed: false }))
  return [...items, ...linksAtPath(feed, 'next_url', url)]
}
