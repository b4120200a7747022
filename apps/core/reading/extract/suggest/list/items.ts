import { isTag, type Document, type Element } from 'domhandler'
import { elementsNamed } from '../../../html/elements.ts'
import { ancestorsOf, isPageRoot } from '../../../subject/page-parts.ts'
import { jsonValues } from '../../json-path.ts'
import type { Scope } from '../../page.ts'
import type { FieldRecord, FieldRule } from '../../rules.ts'
import { scopesOf } from '../../scopes.ts'
import { leadsFor } from '../candidates.ts'
import { isInMarkup, type Lead, type Search } from '../leads.ts'
import { placesIn } from '../places.ts'
import { namesOf } from '../surroundings.ts'
import { wantedFor, type Example } from '../wanted.ts'
import { elementsLike, mayNameAdvert, resemblanceTo } from './alike.ts'
import { eachSelector, type EachChoice } from './each-selector.ts'

export type Examples = [field: string, example: Example][]

/** A part of the page that holds the examples, and may be one item of a list. */
export interface Item {
  search: Search
  /** What may be the list's items, with this one. */
  alike: Scope[]
  /** `records` are what `rules` read in each of `alike`. */
  eachFor: (records: FieldRecord[], rules: FieldRule[]) => EachChoice | undefined
}

const MOST_LEADS = 6
const MOST_LEVELS = 8
const MOST_SEARCHED = 2000
/** An item that lacks a value must be built this much like the example's. */
const VERY_ALIKE = 0.5
/** Of two nested elements that fit as well, the outer has more of the fields that may be added later. */
const LEVEL_BONUS = 6

export function isFilled(value: FieldRecord[string] | undefined): boolean {
  return [value ?? []].flat().length > 0
}

/** Where the example stands, of the places that `each` can reach. */
export function leadsOf([field, example]: Examples[number], search: Search): Lead[] {
  for (const wanted of wantedFor(field, example, search.page)) {
    const leads = leadsFor(wanted, search).filter(
      ({ place }) => search.scope.kind === 'json' || isInMarkup(place),
    )
    if (leads.length > 0) return leads
  }
  return []
}

/** Null unless all examples stand in `scope`. */
function searchIn(scope: Scope, examples: Examples, search: Search): Search | null {
  // The page's heading names the list, and not this item, so the item's rules may have its words.
  const own = examples.flatMap(([, example]) => example).map(String)
  const longest = Math.max(...own.map(({ length }) => length))
  const inner = { ...search, scope, own, places: placesIn(scope, search.page, longest) }
  return examples.every((example) => leadsOf(example, inner).length > 0) ? inner : null
}

/** The first match of `each` that holds all examples. */
export function itemAt(each: string, examples: Examples, search: Search): Item | null {
  const alike = scopesOf(search.page.source, each)
  const eachFor: Item['eachFor'] = (records) => {
    const fit = records.filter((record) => Object.values(record).some(isFilled)).length
    return { each, fit, score: -each.length }
  }
  for (const scope of alike.slice(0, MOST_SEARCHED)) {
    const inner = searchIn(scope, examples, search)
    if (inner) return { search: inner, alike, eachFor }
  }
  return null
}

function* jsonItems(leads: Lead[], examples: Examples, search: Search): Generator<Item | null> {
  const paths = leads
    .filter(({ place }) => !place.isPositional)
    .flatMap(({ place }) =>
      (place.source.json ?? '').split('.').map((_, at, steps) => steps.slice(0, at).join('.')),
    )
  const isList = (each: string): boolean => scopesOf(search.page.source, each).length > 1
  // An object may hold its items under their names. Lists under different names are different lists.
  const isMap = (each: string): boolean =>
    isList(each) && !jsonValues(search.scope.root, each).some(Array.isArray)
  for (const path of new Set(paths)) {
    const each = [path || '$'].find(isList) ?? [path ? `${path}.*` : '*'].find(isMap)
    if (each) yield itemAt(each, examples, search)
  }
}

function elementItem(
  element: Element,
  level: number,
  document: Document,
  examples: Examples,
  search: Search,
): Item | null {
  const { page, own } = search
  const elements = elementsLike(element, document, page, own)
  const inner = elements.length > 1 && searchIn({ kind: 'html', root: element }, examples, search)
  if (!inner) return null
  const resemblance = resemblanceTo(element)
  const eachFor: Item['eachFor'] = (records, rules) => {
    const members = elements.filter((one, index) => {
      const values = Object.values(records[index] ?? {})
      const mayLackOne = resemblance(one) >= VERY_ALIKE && !mayNameAdvert(namesOf(one))
      return values.every(isFilled) || (values.some(isFilled) && mayLackOne)
    })
    const choice = eachSelector(element, new Set(members), { document, own, rules })
    return choice && { ...choice, score: choice.score + LEVEL_BONUS * level }
  }
  return { search: inner, alike: elements.map((root) => ({ kind: 'html', root })), eachFor }
}

function* elementItems(
  leads: Lead[],
  document: Document,
  examples: Examples,
  search: Search,
): Generator<Item | null> {
  // What holds the page's only heading is the page's subject, however much related items look like it.
  const [heading, ...others] = elementsNamed(document, 'h1')
  const seen = new Set(heading && others.length === 0 ? [heading, ...ancestorsOf(heading)] : [])
  for (const { place } of leads) {
    const around = place.element ? [place.element, ...ancestorsOf(place.element)] : []
    for (const [level, element] of around.slice(0, MOST_LEVELS).entries()) {
      if (seen.has(element) || isPageRoot(element)) break
      seen.add(element)
      yield elementItem(element, level, document, examples, search)
    }
  }
}

/** Starts from the example that stands in the fewest places. Null for each try that failed, so that the caller can stop. */
export function itemsHolding(examples: Examples, search: Search): Iterable<Item | null> {
  const [rarest = []] = examples.map((one) => leadsOf(one, search)).toSorted((a, b) => a.length - b.length)
  const { scope } = search
  if (scope.kind === 'json') return jsonItems(rarest.slice(0, MOST_LEADS * 2), examples, search)
  return isTag(scope.root) ? [] : elementItems(rarest.slice(0, MOST_LEADS), scope.root, examples, search)
}
