import type { Element } from 'domhandler'
import { descendants } from '../../html/elements.ts'
import { ownText } from '../../html/text.ts'
import type { Page, Scope } from '../page.ts'
import {
  fromAttribute,
  fromCell,
  fromDeclared,
  fromElement,
  fromSchemaValue,
  fromWords,
  WORDED_ATTRIBUTES,
  type Scalar,
} from '../values/values.ts'
import type { Doubt } from './doubts.ts'
import { isPriceField, likeness, namesFormerPrice, wordsOf } from './meaning.ts'
import { patternsFor } from './patterns.ts'
import type { Place } from './place.ts'
import { labelOf } from './selectors.ts'
import { surroundingsOf, type Surroundings } from './surroundings.ts'
import { isAlike, isCommon, type Wanted } from './wanted.ts'

/** Where rules are looked for: a page, or one entry of a listing. */
export interface Search {
  page: Page
  scope: Scope
  places: Place[]
  /** The item's own values, which no rule may quote. */
  own: string[]
}

/** A way to read the value from a place, which still needs a selector and a check. */
export interface Lead {
  place: Place
  pattern?: string
  score: number
  /** The page calls the place what the user calls the field. */
  isNamed: boolean
  doubts: Doubt[]
}

/** `label` is the text that stands with the value. */
interface Way {
  pattern?: string
  label: string
  cost: number
}

/** A place in an element also gets the score of its selector. */
const SCORES: Record<Place['kind'], number> = {
  schema: 96,
  meta: 78,
  json: 58,
  source: 30,
  shown: 0,
  attribute: -4,
}
const NAME_BONUS = 26
const MOST_PATTERNS = 8
const MOST_INNER_ELEMENTS = 100
const OTHER_ITEMS = /\b(?:related|recommend\w*|similar|up ?sells?|cross ?sells?|cart|basket|viewed)\b/

export function isInMarkup({ kind }: Place): boolean {
  return kind === 'shown' || kind === 'attribute'
}

function valuesAt({ kind, element, source, text }: Place, { type }: Wanted, page: Page): (Scalar | null)[] {
  // An address or a token is no number, although there is one in it.
  const isForMachines = kind !== 'shown' && !WORDED_ATTRIBUTES.has(source.attr ?? '')
  if (
    kind === 'source' ||
    (type === 'number' && isForMachines && /^[^\s<]*(?:\/|\p{L}{4})[^\s<]*$/u.test(text.slice(0, 200)))
  )
    return []
  if (kind === 'json') return [fromDeclared(text, type, page), fromCell(text, type, page)]
  if (!element) return [fromSchemaValue(text, type, page)]
  return [source.attr ? fromAttribute(element, source.attr, type, page) : fromElement(element, type, page)]
}

/** Whatever else a place holds may, on another page, be read in place of the value. */
function costOfTheRest({ kind, element, text }: Place, { type }: Wanted): number {
  if (type === 'text') return kind === 'shown' && element ? Math.min(12, 3 * descendants(element).length) : 0
  if (type !== 'number' && type !== 'date') return 0
  const letters = Math.max(0, text.replace(/\P{L}/gu, '').length - 4)
  const figures = type === 'number' ? (text.match(/\d[\d.,]*/g)?.length ?? 1) - 1 : 0
  return Math.min(30, letters / 2) + Math.min(20, 3 * figures)
}

/** The ways to read the first value from a place: as a whole, or by a pattern. */
function waysAt(place: Place, wanted: Wanted, { page, own }: Search): Way[] {
  const { type, values, all } = wanted
  const [value = ''] = values
  const whole = valuesAt(place, wanted, page).filter((read) => isAlike(read, value, type))
  const label = type !== 'text' && place.text.length < 50 ? place.text : ''
  const ways: Way[] = whole.length > 0 ? [{ label, cost: costOfTheRest(place, wanted) }] : []
  if (whole.includes(value) && ways.every(({ cost }) => cost < 15) && !all) return ways
  const patterns = patternsFor(place.text, wanted, page, own).slice(0, MOST_PATTERNS)
  const cost = 16 + Math.min(14, place.text.length / 30)
  // Taking the day from a full time is as safe as reading all of it.
  return [
    ...ways,
    ...patterns.map((one, index) => ({ ...one, cost: type === 'date' && !one.label ? 0 : cost + index })),
  ]
}

/** A box is no better than the elements in it that have the value. */
function surroundingsAt(
  { kind }: Place,
  element: Element,
  wanted: Wanted,
  { page, scope }: Search,
): Surroundings {
  const root = scope.kind === 'html' ? scope.root : element
  const around = surroundingsOf(element, root, page)
  const inner =
    kind === 'shown' && wanted.type === 'number' ? descendants(element).slice(0, MOST_INNER_ELEMENTS) : []
  const innermost = inner
    .filter((one) => fromWords(ownText(one), wanted.type, page) === wanted.values[0])
    .slice(0, 3)
    .map((one) => surroundingsOf(one, root, page))
  if (innermost.length === 0) return around
  const isFormer = innermost.every((one) => one.isFormer)
  return { ...around, isFormer, isAside: innermost.every((one) => one.isAside) }
}

export function leadsAt(place: Place, wanted: Wanted, search: Search): Lead[] {
  const ways = waysAt(place, wanted, search)
  if (ways.length === 0) return []
  const { kind, element, source, names } = place
  const { field, type } = wanted
  const around = element && isInMarkup(place) ? surroundingsAt(place, element, wanted, search) : null
  const beside = (element && around && labelOf(element, field)?.text) ?? ''
  const isAside = around?.isAside || OTHER_ITEMS.test(wordsOf(source.json ?? ''))
  const remoteness = around
    ? Math.min(6, around.distance / 2) + (around.isHidden && kind === 'shown' ? 10 : 0)
    : 0
  return ways.map(({ pattern, label, cost }): Lead => {
    const alike = likeness(field, `${names} ${around?.names ?? ''} ${beside} ${label}`)
    const isFormer =
      (type === 'number' || isPriceField(field)) &&
      (around?.isFormer || namesFormerPrice(`${names.split(' ').at(-1)} ${beside} ${label.split(/\d/)[0]}`))
    const isFormerWanted = isFormer && namesFormerPrice(field)
    const isWorded = pattern !== undefined && /^[^:=：#]*\p{L}[^:=：#]*$/u.test(label)
    const doubts: (Doubt | false | undefined)[] = [
      isFormer && !isFormerWanted && 'former',
      isAside && !OTHER_ITEMS.test(wordsOf(field)) && 'aside',
      place.isPositional && 'position',
      isWorded && likeness(field, label) === 0 && 'wording',
      alike === 0 && isCommon(wanted) && 'chance',
    ]
    const score =
      SCORES[kind] + NAME_BONUS * (alike + Number(isFormerWanted)) - cost - remoteness - (place.cost ?? 0)
    return { place, pattern, score, isNamed: alike > 0, doubts: doubts.flatMap((doubt) => doubt || []) }
  })
}
