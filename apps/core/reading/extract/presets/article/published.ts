import type { Page } from '../../page.ts'
import type { Item } from '../../structured-data/item.ts'
import type { RankedItems } from '../../structured-data/prominence.ts'
import { valuesAt } from '../../structured-data/schema-path.ts'
import { isA } from '../../structured-data/subtypes.ts'
import { firstOf, fromDeclared } from '../../values/values.ts'
import { holds } from './boxes.ts'
import { lettersOf } from './headline.ts'
import { isInClutter, type Layout } from './layout.ts'
import { shownDate } from './shown-date.ts'

const META_NAMES = `article:published_time og:article:published_time og:published_time article:published
  article.published citation_publication_date citation_date dcterms.issued dc.date.issued parsely-pub-date pubdate
  publishdate publish-date publish_date publication_date published_time`.split(/\s+/)
/** These do not say which date they are, so one that is shown comes first. */
const VAGUE_META_NAMES = ['dcterms.created', 'dcterms.date', 'dc.date', 'date']
const MOST_ITEMS = 20

/** Templates write the start of Unix time for a date that they do not have. */
function real(date: unknown): string | null {
  return typeof date === 'string' && !/^(?:1970-01-01|1969-12-31)/.test(date) ? date : null
}

/** The items that describe this page, and not the articles that it lists or recommends. */
function ownItems(
  ranked: RankedItems,
  type: string,
  page: Page,
  title: string | null,
  layout: Layout | null,
): Item[] {
  // A product's reviews and a blog's posts are nested in it.
  const items = [...new Set([...ranked.main, ...ranked.top])]
    .filter((item) => isA(item, type))
    .slice(0, MOST_ITEMS)
  const nameOf = (item: Item): string =>
    lettersOf(
      String(firstOf([...valuesAt([item], ['headline']), ...valuesAt([item], ['name'])], 'text', page) ?? ''),
    )
  const isOneThing = new Set(items.map(nameOf)).size === 1
  return items.filter((item) => {
    const box = item.element && layout?.boxes.find(({ element }) => element === item.element)
    if (box && layout)
      return holds(box, layout.headline) || (isOneThing && !isInClutter(box, layout, 'hidden'))
    return (
      isOneThing ||
      nameOf(item) === lettersOf(title ?? '') ||
      (ranked.main.size === 1 && ranked.main.has(item))
    )
  })
}

function fromSchema(types: string[], page: Page, title: string | null, layout: Layout | null): string | null {
  const { jsonLd, inline } = page.structuredData
  for (const syntax of [() => [jsonLd()], inline]) {
    const items = syntax().flatMap((ranked) =>
      types.flatMap((type) => ownItems(ranked, type, page, title, layout)),
    )
    const date = real(firstOf(valuesAt(items, ['datepublished']), 'date', page))
    if (date) return date
  }
  return null
}

function fromMeta(names: string[], page: Page): string | null {
  return names.map((name) => real(fromDeclared(page.meta(name)[0], 'date', page))).find(Boolean) ?? null
}

export function publishedOf(page: Page, title: string | null, layout: Layout | null): string | null {
  return (
    fromSchema(['article', 'howto'], page, title, layout) ??
    fromMeta(META_NAMES, page) ??
    fromSchema(['webpage'], page, title, layout) ??
    real(layout && shownDate(page, layout)) ??
    fromMeta(VAGUE_META_NAMES, page)
  )
}
