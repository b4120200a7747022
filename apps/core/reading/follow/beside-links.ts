import { isTag } from 'domhandler'
import type { Page, Scope } from '../extract/page.ts'
import { fieldsReader, storableRecord } from '../extract/read-fields.ts'
import type { FieldRecord } from '../extract/rules.ts'
import { textOf } from '../extract/scopes.ts'
import { sha256 } from '../fingerprint.ts'
import { TooComplex } from '../html/limits.ts'
import { sizeOf } from '../size.ts'
import type { FoundLink, LinkRule } from './found-link.ts'

export type FollowedLink = FoundLink & { url: string }

/** Each link stores its own copy of a value that they all share, so a small page can carry a great deal. */
const MAX_CARRIED_CHARACTERS = 20_000_000
const LABEL_LENGTH = 8
const ROWS = new Set(['tr', 'li', 'article', 'dd', 'item', 'entry'])

/** By URL. Where a URL stands several times, each field comes from the first link that carries it. */
export function carriedFields(
  links: FollowedLink[],
  page: () => Page,
): Record<string, FieldRecord> | undefined {
  const readers = new Map<LinkRule, (scope: Scope) => FieldRecord>()
  const carried = new Map<string, FieldRecord>()
  let size = 0
  for (const { url, by } of links) {
    if (!by?.rule.carry) continue
    const earlier = carried.get(url) ?? {}
    if (Object.keys(by.rule.carry).every((name) => Object.hasOwn(earlier, name))) continue
    const read = readers.get(by.rule) ?? fieldsReader(by.rule.carry, page())
    readers.set(by.rule, read)
    const fields = read(by.scope)
    size += sizeOf(fields) > 2 * MAX_CARRIED_CHARACTERS ? Infinity : JSON.stringify(fields).length
    if (size > MAX_CARRIED_CHARACTERS) {
      throw new TooComplex(
        `The page's links carry more than ${MAX_CARRIED_CHARACTERS / 1e6} million characters. Carry fewer or shorter fields.`,
      )
    }
    carried.set(url, { ...earlier, ...storableRecord(fields), ...earlier })
  }
  return carried.size > 0 ? Object.fromEntries(carried) : undefined
}

function rowOf(place: Scope, match: Scope | undefined): Scope {
  if (place.kind === 'json') return place
  for (let at = place.root.parent; at && isTag(at); at = at.parent) {
    if (at === match?.root || ROWS.has(at.name)) return { kind: 'html', root: at }
  }
  return place
}

/** By URL: a digest of the text of the row in which it first stands. */
export function rowLabels(links: FollowedLink[], { source }: Page): Record<string, string> {
  const byRow = new Map<unknown, string>()
  const labels: Record<string, string> = {}
  for (const { url, place, by } of links) {
    if (!place || url in labels) continue
    const row = rowOf(place, by?.scope)
    labels[url] = byRow.get(row.root) ?? sha256(textOf(row, source)).slice(0, LABEL_LENGTH)
    byRow.set(row.root, labels[url])
  }
  return labels
}
