import type { Scope } from '../../page.ts'
import type { FieldRule, FieldValue } from '../../rules.ts'
import { webUrl } from '../../values/web-url.ts'
import { isCodeField, wordsOf } from '../meaning.ts'
import type { Place } from '../place.ts'
import { comparable } from '../wanted.ts'
import { itemRules, valuesIn } from './item-rules.ts'
import { isFilled, type Item } from './items.ts'

type Fields = Record<string, FieldRule>

const MOST_PLACES = 4
/** A few items may lack a key, or be listed twice, as a featured one is. */
const ENOUGH = 0.75
const WITHOUT_QUERY = '^[^?#]+'
const LINK_NAME = /\b(?:url|link|href|permalink|loc)$/
const PICTURE_NAME = /image|img|photo|thumb|picture|icon|logo/i

function nameOf({ kind, names, element }: Place): string {
  return kind === 'shown' ? (element?.name ?? '') : (names.split(' ').at(-1) ?? '')
}

function isLink(place: Place): boolean {
  const name = nameOf(place)
  return (
    LINK_NAME.test(wordsOf(name)) &&
    !PICTURE_NAME.test(place.names) &&
    /^(?!#|javascript:)\S+$/.test(place.text)
  )
}

function isCode(place: Place): boolean {
  const name = nameOf(place)
  return !/test|qa/.test(name) && (isCodeField(name) || /slug|uuid|guid|handle/i.test(name))
}

/** As "row-1", "row-2": such a code is another when the list is sorted anew. */
function countsPositions(values: FieldValue[]): boolean {
  const numbers = values.map((value) => Number(/\d+$/.exec(String(value))?.[0]))
  return numbers[0]! <= 1 && numbers.every((number, index) => number === numbers[0]! + index)
}

/** Whether the links' queries hold only positions, or what all share, such as a session. Both differ from run to run. */
function hasOnlyTracking(links: FieldValue[]): boolean {
  const urls = links.flatMap((link) => URL.parse(String(link)) ?? [])
  const names = [...(urls[0]?.searchParams.keys() ?? [])]
  const isTracking = (name: string): boolean => {
    const values = urls.map(({ searchParams }) => searchParams.get(name))
    return new Set(values).size === 1 || countsPositions(values)
  }
  const paths = new Set(urls.map(({ origin, pathname }) => origin + pathname))
  return names.length > 0 && names.every(isTracking) && paths.size === urls.length
}

/** The field that tells the items apart, and any field that is added for that: the item's link, or its code. */
export function keyFor(item: Item, entries: Scope[], fields: Fields): { key?: string; added: Fields } {
  const { page, places, own, scope } = item.search
  const read = (rule: FieldRule): FieldValue[] => valuesIn(entries, rule, page)
  const given = Object.values(fields).map(read)
  const contents = entries.map((_, index) => JSON.stringify(given.map((values) => values[index])))
  const tellsApart = (rule: FieldRule): boolean => {
    const values = read(rule)
    const owners = new Map(values.map((value, index) => [value, contents[index]]))
    const isShared = values.some((value, index) => isFilled(value) && owners.get(value) !== contents[index])
    return !rule.all && !isShared && new Set(values.filter(isFilled)).size >= ENOUGH * entries.length
  }
  const ruleAt = (field: string, texts: string[]): FieldRule | undefined =>
    [...new Set(texts)]
      .slice(0, MOST_PLACES)
      .flatMap((text) => itemRules(field, text, item).map(({ rule }) => rule))
      .find(tellsApart)
  const givenKey = (test: (name: string, rule: FieldRule) => boolean): string | undefined =>
    Object.entries(fields).find(([name, rule]) => test(name, rule) && tellsApart(rule))?.[0]
  const freeName = (names: string[]): string => names.find((name) => !Object.hasOwn(fields, name)) ?? ''

  function linkRule(): FieldRule | undefined {
    // The link on the example's own words is the item's. Others may lead to its seller or its category.
    const worded = places.filter(
      ({ kind, text }) => kind === 'shown' && comparable(text) === comparable(own[0] ?? ''),
    )
    const isWorded = (link: Place): number => Number(worded.some(({ element }) => element === link.element))
    const links = places.filter(isLink).toSorted((a, b) => isWorded(b) - isWorded(a))
    const rule = ruleAt(
      'link',
      links.flatMap(({ text }) => webUrl(text, page.baseUrl) ?? []),
    )
    return rule?.attr && hasOnlyTracking(read(rule)) ? { ...rule, pattern: WITHOUT_QUERY } : rule
  }

  function codeRule(): FieldRule | undefined {
    const codes = places.filter((place) => !place.isPositional && place.text !== '' && isCode(place))
    const rule = ruleAt(
      'id',
      codes.map(({ text }) => text),
    )
    return rule && (scope.kind === 'json' || !countsPositions(read(rule))) ? rule : undefined
  }

  const key = givenKey((name, { type }) => isCodeField(name) || (type === 'url' && !PICTURE_NAME.test(name)))
  if (key) return { key, added: {} }
  for (const [name, ruleOf] of [
    [freeName(['link', 'itemLink']), linkRule],
    [freeName(['id', 'itemId']), codeRule],
  ] as const) {
    const rule = name && ruleOf()
    if (rule) return { key: name, added: { [name]: rule } }
  }
  // Only the first text may be the item's name. A later one, such as its stock, may change.
  const [firstText] = Object.entries(fields).find(([, { type }]) => type === undefined) ?? []
  return { key: givenKey((name) => name === firstText), added: {} }
}
