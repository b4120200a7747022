import { isTag, type Document, type Element } from 'domhandler'
import { allElements, descendants } from '../../../html/elements.ts'
import { selectAll } from '../../../html/select.ts'
import { ancestorsOf } from '../../../subject/page-parts.ts'
import type { Page } from '../../page.ts'
import { hooksOf, TELLING } from '../hooks.ts'
import { wordsOf } from '../meaning.ts'
import { namesOf, surroundingsOf } from '../surroundings.ts'

const ADVERT = /\b(?:ads?|advert\w*|sponsor\w*|banner)\b/
const MOST_PARTS = 200
/** Of the tags and classes in two items, the share that both must have. */
const ALIKE = 0.35

function isAdvertName(names: string): boolean {
  return ADVERT.test(wordsOf(names))
}

/** A "promo" may also be an item on offer, which only its values can show. */
export function mayNameAdvert(names: string): boolean {
  return isAdvertName(names) || /promo/i.test(names)
}

function partsOf(element: Element): Set<string> {
  const inner = [element, ...descendants(element).slice(0, MOST_PARTS)]
  return new Set(inner.flatMap(({ name, attribs }) => [name, ...(attribs.class?.match(/\S+/g) ?? [])]))
}

/** From 0 to 1: how much each element is built like `item`. */
export function resemblanceTo(item: Element): (other: Element) => number {
  const parts = partsOf(item)
  const cells = (row: Element): number => row.children.filter(isTag).length
  return (other) => {
    // In a row with other cells, such as a subheading, a column's position means something else.
    if (item.name === 'tr' && cells(other) !== cells(item)) return 0
    const others = partsOf(other)
    const shared = [...others].filter((part) => parts.has(part)).length
    return shared / (parts.size + others.size - shared)
  }
}

function pathOf(element: Element): string {
  return ancestorsOf(element)
    .map(({ name }) => name)
    .join()
}

/** The elements that may be items of the same list as `item`, with itself. Their values are not looked at. */
export function elementsLike(item: Element, document: Document, page: Page, own: string[]): Element[] {
  const hooks = hooksOf(item, own).filter(({ score }) => score >= TELLING)
  const namesakes = new Set(hooks.flatMap(({ css }) => selectAll(css, document)))
  const path = pathOf(item)
  const asides = new Map<Element['parent'], boolean>()
  const isAside = ({ parent }: Element): boolean => {
    if (!asides.has(parent))
      asides.set(parent, parent !== null && isTag(parent) && surroundingsOf(parent, document, page).isAside)
    return asides.get(parent)!
  }
  const isKin = (other: Element): boolean =>
    other.parent === item.parent ||
    ((namesakes.has(other) || (other.name === item.name && pathOf(other) === path)) &&
      isAside(other) === isAside(item))
  // On a site of small ads, the items themselves are named so.
  const isAdvert = (other: Element): boolean => isAdvertName(namesOf(other)) && !isAdvertName(namesOf(item))
  const resemblance = resemblanceTo(item)
  const alike = allElements(document).filter(
    (one) => isKin(one) && !isAdvert(one) && resemblance(one) >= ALIKE,
  )
  const groups = new Set(alike.flatMap(ancestorsOf))
  return groups.has(item) ? [] : alike.filter((one) => !groups.has(one))
}
