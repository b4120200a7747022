import { selectAll } from '../../html/select.ts'
import { visibleText } from '../../html/text.ts'
import type { Page } from '../page.ts'
import { isItem, localName, type Item, type Value } from '../structured-data/item.ts'
import { jsonLdTexts } from '../structured-data/json-ld.ts'
import { isChosenName } from './hooks.ts'
import type { Place } from './place.ts'

const MOST_VALUES = 100_000
const DEEPEST_JSON = 14
const DEEPEST_SCHEMA = 4
/** These describe the site or the page, and repeat the name of its subject only by habit. */
const ABOUT_THE_SITE = /^(?:Web(?:Site|Page)|ItemPage|BreadcrumbList|ListItem|Organization|ImageObject)$/

/** A path as `plain` searches each list on the way, and as `exact` picks one entry. */
interface Path {
  plain: string[]
  exact: string[]
}

function placesAt({ plain, exact }: Path, key: 'json' | 'schema', base: Place): Place[] {
  const written = (steps: string[]): Place['source'] => ({ ...base.source, [key]: steps.join('.') || '$' })
  const place = {
    ...base,
    kind: key,
    names: plain.slice(-3).join(' '),
    cost: (base.cost ?? 0) + plain.length,
  }
  const searched = { ...place, source: written(plain) }
  return plain.join() === exact.join()
    ? [searched]
    : [searched, { ...place, source: written(exact), isPositional: true }]
}

/** The values in a JSON document, nearest to its root first. `base` is where the document stands. */
export function jsonPlaces(root: unknown, base: Place): Place[] {
  const places: Place[][] = []
  const queue: (Path & { value: unknown })[] = [{ value: root, plain: [], exact: [] }]
  for (const { value, plain, exact } of queue) {
    if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean')
      places.push(placesAt({ plain, exact }, 'json', { ...base, text: String(value) }))
    if (typeof value !== 'object' || value === null) continue
    for (const [key, inner] of plain.length < DEEPEST_JSON ? Object.entries(value) : []) {
      if (queue.length >= MOST_VALUES) break
      // Program code is read as leniently as JSON, and gives keys that are none.
      if (base.element && /[(){};=!&|]/.test(key)) continue
      const step = /^[^.[\]*$\s](?:[^.[\]]*[^.[\]\s])?$/.test(key) ? key : `["${key}"]`
      // A key such as "Product:1042" is the item's own, and another page has another.
      const general = Array.isArray(value) ? [] : /\d{3}|^\d+$/.test(key) ? ['*'] : [step]
      const picked = Array.isArray(value) && key === '0' ? [] : [step]
      queue.push({ value: inner, plain: [...plain, ...general], exact: [...exact, ...picked] })
    }
  }
  return places.flat()
}

/** Items have their properties in lower case. This finds how the page spells them. */
function spellingsIn({ root }: Page): Map<string, string> {
  if (!root) return new Map()
  const declared = jsonLdTexts(root).flatMap((text) => text.match(/\w{1,50}(?="\s*:)/g) ?? [])
  const inline = selectAll('[itemprop]', root).flatMap(({ attribs }) => attribs.itemprop?.split(/\s+/) ?? [])
  return new Map([...inline.map(localName), ...declared].map((name) => [name.toLowerCase(), name]))
}

/** The values of the items that the page is about. Recommended and listed items are left out. */
export function schemaPlaces(page: Page): Place[] {
  const spellings = spellingsIn(page)
  const places: Place[][] = []
  const queue: (Path & { value: Value; cost: number })[] = []
  const central = new Set<Item>()
  for (const ranked of [page.structuredData.jsonLd(), ...page.structuredData.inline()]) {
    const subjects = new Set([...ranked.main, ...ranked.top])
    for (const item of ranked.central) {
      central.add(item)
      const [type = ''] = item.types
      const cost = (subjects.has(item) ? 0 : 6) + (ABOUT_THE_SITE.test(type) ? 30 : 0)
      if (isChosenName(type) && /^\w+$/.test(type))
        queue.push({ value: item, plain: [type], exact: [type], cost })
    }
  }
  for (const { value, plain, exact, cost } of queue) {
    if (!isItem(value)) {
      const text = typeof value === 'object' ? visibleText(value) : String(value)
      places.push(placesAt({ plain, exact }, 'schema', { kind: 'schema', text, source: {}, names: '', cost }))
    } else if (plain.length <= DEEPEST_SCHEMA && (central.has(value) || plain[0] === 'BreadcrumbList')) {
      for (const [key, values] of value.properties) {
        const step = spellings.get(key) ?? key
        for (const [index, inner] of values.slice(0, Math.max(0, MOST_VALUES - queue.length)).entries()) {
          const picked = index === 0 ? [step] : [step, String(index)]
          queue.push({ value: inner, plain: [...plain, step], exact: [...exact, ...picked], cost })
        }
      }
    }
  }
  return places.flat()
}
