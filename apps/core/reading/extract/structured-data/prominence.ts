import { isItem, type Graph, type Item } from './item.ts'
import { isA } from './subtypes.ts'

/** A graph's items by how much the page is about them. */
export interface RankedItems {
  /** What the page says it is about. */
  main: Set<Item>
  /** Top-level items that no other recommends or lists. */
  top: Item[]
  /** The main items and their parts, then other top-level items, then what is nested in those. */
  central: Item[]
  /** Recommendations, the entries of lists, and their parts. */
  aside: Item[]
}

const ASIDE_PROPERTIES = new Set([
  'isrelatedto',
  'issimilarto',
  'isaccessoryorsparepartfor',
  'isconsumablefor',
  'itemlistelement',
  'predecessorof',
  'successorof',
  'relatedlink',
  'mentions',
  'citation',
])

function itemsUnder(item: Item, key: string): Item[] {
  return item.properties.get(key)?.filter(isItem) ?? []
}

function asideTargets(items: Item[]): Set<Item> {
  const targets = new Set<Item>()
  for (const item of items) {
    for (const key of item.properties.keys()) {
      // A breadcrumb's last entry is the page's own subject.
      if (!ASIDE_PROPERTIES.has(key) || isA(item, 'breadcrumblist')) continue
      for (const target of itemsUnder(item, key)) targets.add(target)
    }
  }
  for (const target of targets) for (const entry of itemsUnder(target, 'item')) targets.add(entry)
  return targets
}

/** Adds the items and all that they lead to, breadth first. */
function addReachable(starts: Iterable<Item>, reached: Set<Item>): void {
  const queue = new Set(starts)
  for (const item of queue) {
    if (reached.has(item)) continue
    reached.add(item)
    for (const [key, values] of item.properties) {
      if (ASIDE_PROPERTIES.has(key)) continue
      for (const value of values) if (isItem(value)) queue.add(value)
    }
  }
}

export function rankItems({ items, roots }: Graph): RankedItems {
  const targets = asideTargets(items)
  const top = roots.filter((item) => !targets.has(item))
  const main = new Set(
    top.flatMap((item) =>
      item.properties.has('mainentityofpage') ? [item] : itemsUnder(item, 'mainentity'),
    ),
  )
  const central = new Set<Item>()
  addReachable(main, central)
  addReachable(top, central)
  return { main, top, central: [...central], aside: items.filter((item) => !central.has(item)) }
}
