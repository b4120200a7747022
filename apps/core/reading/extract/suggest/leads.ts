import { isTag, isText, type Element } from 'domhandler'
import { descendants } from '../../html/elements.ts'
import { ownText, visibleText } from '../../html/text.ts'
import type { Page, Scope } from '../page.ts'
import type { FieldRule } from '../rules.ts'
import { isStruck } from '../values/price-text.ts'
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
import { likeness, wordsOf } from './meaning.ts'
import { patternsFor, type Pattern } from './patterns.ts'
import type { Place } from './place.ts'
import { isAskedFor, priceDoubts } from './prices.ts'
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
  /** What other pages say against a rule. */
  doubtsElsewhere?: (rule: FieldRule) => Doubt[]
  /** Rules that fail this are left out. */
  holdsElsewhere?: (rule: FieldRule) => boolean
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
interface Way extends Partial<Pattern> {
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

/** A short text may name its value, as in "Was $60". */
function labelIn({ text }: Place, { type }: Wanted): string {
  return type !== 'text' && text.length < 50 ? text : ''
}

function innerElements({ kind, element }: Place): Element[] {
  return kind === 'shown' && element ? descendants(element).slice(0, MOST_INNER_ELEMENTS) : []
}

/** The ways to read the first value from a place: as a whole, or by a pattern. */
function waysAt(place: Place, wanted: Wanted, { page, own }: Search): Way[] {
  const { type, values, all } = wanted
  const [value = ''] = values
  const whole = valuesAt(place, wanted, page).filter((read) => isAlike(read, value, type))
  const label = labelIn(place, wanted)
  const ways: Way[] = whole.length > 0 ? [{ label, cost: costOfTheRest(place, wanted) }] : []
  if (whole.includes(value) && ways.every(({ cost }) => cost < 15) && !all) return ways
  // An element that has just the value is safer than a pattern that goes by punctuation.
  const isHeldInside =
    type === 'text' && !all && innerElements(place).some((one) => isAlike(visibleText(one), value, type))
  const patterns = patternsFor(place.text, wanted, page, own)
    .filter((one) => !isHeldInside || /\p{L}/u.test(one.label))
    .slice(0, MOST_PATTERNS)
  const cost = 16 + Math.min(14, place.text.length / 30)
  // Taking the day from a full time is as safe as reading all of it.
  return [
    ...ways,
    ...patterns.map((one, index) => ({ ...one, cost: type === 'date' && !one.label ? 0 : cost + index })),
  ]
}

/** The innermost elements in a place that have the number, which may be split into whole part and cents. */
function holdersIn(place: Place, { type, values: [value] }: Wanted, page: Page): Element[] {
  const holders = (type === 'number' ? innerElements(place) : []).filter(
    (one) =>
      fromWords(ownText(one), type, page) === value ||
      (one.children.flatMap((node) => (isTag(node) ? node.children : [])).every(isText) &&
        fromElement(one, type, page) === value),
  )
  return holders.filter((one) => !holders.some(({ parent }) => parent === one)).slice(0, 3)
}

/** A box is no better than the elements in it that have the value. */
function surroundingsAt(
  place: Place,
  wanted: Wanted,
  { page, scope }: Pick<Search, 'page' | 'scope'>,
): (Surroundings & { aroundValue: Element[] }) | null {
  const { element } = place
  if (!element || !isInMarkup(place)) return null
  const root = scope.kind === 'html' ? scope.root : element
  const outer = surroundingsOf(element, root, page)
  const inner = holdersIn(place, wanted, page).map((one) => surroundingsOf(one, root, page))
  // A box is read without its struck-through parts, if it has others.
  const read = inner.find(({ around }) => !around.some(isStruck)) ?? inner[0] ?? outer
  const isAside = inner.length > 0 ? inner.every((one) => one.isAside) : outer.isAside
  return { ...outer, isAside, aroundValue: read.around }
}

/** Why the wanted value, as this place has it, may not be the price that the field asks for. */
export function priceDoubtsAt(place: Place, wanted: Wanted, search: Pick<Search, 'page' | 'scope'>): Doubt[] {
  const around = surroundingsAt(place, wanted, search)?.aroundValue ?? []
  return priceDoubts(place, around, labelIn(place, wanted), wanted).filter(
    (one) => !isAskedFor(one, wanted.field),
  )
}

export function leadsAt(place: Place, wanted: Wanted, search: Search): Lead[] {
  const ways = waysAt(place, wanted, search)
  if (ways.length === 0) return []
  const { kind, element, source, names } = place
  const { field } = wanted
  const near = surroundingsAt(place, wanted, search)
  const beside = (element && near && labelOf(element, field)?.text) ?? ''
  const isAside = near?.isAside || OTHER_ITEMS.test(wordsOf(source.json ?? ''))
  const remoteness = near
    ? Math.min(6, near.around.length / 2) + (near.isHidden && kind === 'shown' ? 10 : 0)
    : 0
  return ways.map(({ pattern, label, cost, endsAtSpace }): Lead => {
    const alike = likeness(field, `${names} ${near?.names ?? ''} ${beside} ${label}`)
    const kinds = priceDoubts(place, near?.aroundValue ?? [], label, wanted)
    const isAsked = kinds.some((one) => isAskedFor(one, field))
    // The text of a whole entry has all its fields in it, so punctuation says little there.
    const isWorded =
      pattern !== undefined &&
      (/^[^:=：#]*\p{L}[^:=：#]*$/u.test(label) ||
        (kind === 'shown' && element === search.scope.root && !/\p{L}/u.test(label)))
    const doubts: (Doubt | false | undefined)[] = [
      ...kinds.filter((one) => !isAskedFor(one, field)),
      isAside && !OTHER_ITEMS.test(wordsOf(field)) && 'aside',
      place.isPositional && 'position',
      isWorded && likeness(field, label) === 0 && 'wording',
      endsAtSpace && 'spaced',
      alike === 0 && isCommon(wanted) && 'chance',
    ]
    const score =
      SCORES[kind] + NAME_BONUS * (alike + Number(isAsked)) - cost - remoteness - (place.cost ?? 0)
    return { place, pattern, score, isNamed: alike > 0, doubts: doubts.flatMap((doubt) => doubt || []) }
  })
}
