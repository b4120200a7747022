import { ancestorsOf, isPageRoot } from '../../subject/page-parts.ts'
import type { Page, Scope } from '../page.ts'
import type { FieldRecord } from '../rules.ts'
import { pageScope, scopesOf } from '../scopes.ts'
import { webUrl } from '../values/web-url.ts'
import { hooksOf } from './hooks.ts'
import type { Place } from './place.ts'
import { placesIn } from './places.ts'

/** A record as it was when it last had the field. */
export interface GoodRecord {
  fields: FieldRecord
  /** Its place on the page, if it has no key. */
  position: number | null
}

const MOST_ENTRIES = 200
const MOST_TRIED = 20

/** The values by which a record may be recognised, its key first. Numbers other than a key are too often alike. */
function marksOf({ fields }: GoodRecord, key: string | undefined): string[] {
  const texts = Object.values(fields).filter((value) => typeof value === 'string')
  return [...[key === undefined ? [] : (fields[key] ?? [])].flat().map(String), ...texts]
}

function textsAt({ text, source }: Place, page: Page): string[] {
  return (source.attr ?? source.json) ? [text, webUrl(text, page.baseUrl) ?? text] : [text]
}

/**
 * For each entry of a listing, the record that it is. Entries move, so they go by a value that no other entry has.
 * `read` gives what the job's rules still read of an entry.
 */
export function recordsAt(
  entries: Scope[],
  records: GoodRecord[],
  { page, key, read }: { page: Page; key?: string; read?: (scope: Scope) => FieldRecord },
): Map<Scope, GoodRecord> {
  const holders = new Map<string, Scope | null>()
  for (const entry of entries.slice(0, MOST_ENTRIES)) {
    const shown = placesIn(entry, page, 100).flatMap((place) => textsAt(place, page))
    for (const text of new Set([...shown, ...Object.values(read?.(entry) ?? {}).map(String)]))
      holders.set(text, holders.has(text) ? null : entry)
  }
  const found = new Map<Scope, GoodRecord>()
  for (const record of records) {
    const marks = marksOf(record, key)
    const entry =
      marks.length > 0 ? marks.map((mark) => holders.get(mark)).find(Boolean) : entries[record.position ?? -1]
    if (entry && !found.has(entry)) found.set(entry, record)
  }
  return found
}

/** What could hold one entry, given a place inside it: the outermost first, so that it has all the fields. */
function eachAround({ element, source }: Place, own: string[]): string[] {
  if (!element)
    return (source.json ?? '').split('.').map((_, at, steps) => steps.slice(0, at).join('.') || '$')
  const around = [element, ...ancestorsOf(element)].filter((one) => !isPageRoot(one)).slice(0, 6)
  const best = around.map((one) =>
    hooksOf(one, own)
      .toSorted((a, b) => b.score - a.score)
      .slice(0, 2),
  )
  return best
    .map((hooks, level) =>
      hooks.flatMap(({ css }) =>
        /^\w/.test(css) && best[level + 1] ? [`${best[level + 1]?.[0]?.css} > ${css}`, css] : css,
      ),
    )
    .reverse()
    .flat()
}

/** A new `each` for a listing in which the old one matches nothing: the one under which most records are found. */
export function findEach(page: Page, records: GoodRecord[], key: string | undefined): string | undefined {
  const own = records.flatMap((record) => marksOf(record, key))
  const marks = new Set(own)
  const places = placesIn(pageScope(page.source), page, 100).filter(
    (place) =>
      (place.kind === 'json') === (page.source.kind === 'json') &&
      textsAt(place, page).some((text) => marks.has(text)),
  )
  const tried = new Set(
    places
      .filter(({ isPositional }) => !isPositional)
      .slice(0, 6)
      .flatMap((place) => eachAround(place, own)),
  )
  let best: { each?: string; count: number } = { count: 1 }
  for (const each of [...tried].slice(0, MOST_TRIED)) {
    const count = recordsAt(scopesOf(page.source, each), records, { page, key }).size
    if (count > best.count) best = { each, count }
  }
  return best.each
}
