import type { Scope } from '../extract/page.ts'
import type { FollowRule, Reading } from '../reading.ts'

export type LinkRule = Exclude<FollowRule, string>

export interface FoundLink {
  /** Null where it is not one to request. */
  url: string | null
  /** A rule named the link itself, so it is followed also if it leads to a file. */
  isNamed: boolean
  /** Its element, or the JSON object that holds it. A header's link has none. */
  place?: Scope
  /** The rule that found it, and the match of that rule's `each`, or else the page. */
  by?: { rule: LinkRule; scope: Scope }
}

export type Links = Pick<Reading, 'links' | 'left' | 'carried' | 'labels'>

/** For a page that says `nofollow`: all its links are left. */
export function withoutLinks({ links, left }: Links): Links {
  const unfollowed = Object.fromEntries(links.map((url) => [url, 'nofollow' as const]))
  return { links: [], left: { ...left, ...unfollowed } }
}
