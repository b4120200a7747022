import { isTag, isText, type Element } from 'domhandler'
import { visibleText } from '../../html/text.ts'
import { OTHER_AMOUNT_AFTER } from '../presets/shop-words.ts'
import { withPlainDigits } from '../values/digits.ts'
import { amountsIn } from '../values/number.ts'
import { isStruck } from '../values/price-text.ts'
import type { Doubt } from './doubts.ts'
import { isPriceField, priceKindOf, type PriceKind } from './meaning.ts'
import type { Place } from './place.ts'
import { labelOf } from './selectors.ts'
import { namesOf } from './surroundings.ts'
import type { Wanted } from './wanted.ts'

const NAMING_LEVELS = 4
/** A class such as "has-old-price" says what else is in the box. */
const ABOUT_THE_BOX = /(?:^|[_-])(?:has|with|no|show)(?:[_-]|[A-Z])/
const ENDS_WHOLE = /(?:(?<![.,]\d?)\d|\d{3})[.,]?$/
const STARTS_WITH_CENTS = /^[\s.,]*\d\d(?![\d%]|[.,]\d| ?\p{L}{4})/u

/** What the page calls a value, by the elements `around` it: the innermost first. */
function namesAround(around: Element[], field: string): string[] {
  return around.slice(0, NAMING_LEVELS).flatMap((element, level) => {
    const names = namesOf(element)
    const own = level === 0 || /price/i.test(names) ? names.split(' ') : []
    const label = level < 2 ? labelOf(element, field)?.text : undefined
    return [...own.filter((name) => !ABOUT_THE_BOX.test(name)), label ?? '']
  })
}

/** The last step of a path, or the last two in the like of `oldPrice.value`. */
function nameInPath({ names }: Place): string {
  const steps = names.split(' ')
  return steps.slice(/price/i.test(steps.at(-2) ?? '') ? -2 : -1).join(' ')
}

function isPerUnit(element: Element): boolean {
  const text = withPlainDigits(visibleText(element).slice(0, 100))
  const [amount, other] = amountsIn(text, null)
  if (!amount || other?.sign) return false
  return OTHER_AMOUNT_AFTER.test(text.slice(amount.end).replace(/^ (?=\p{Sc}|[A-Z]{3})/u, ''))
}

/** Whether the element ends in a whole number, and two more digits follow it. */
function lacksCents(element: Element): boolean {
  const siblings = element.parent?.children ?? []
  const start = siblings.indexOf(element) + 1
  const after = siblings
    .slice(start, start + 4)
    .map((node) => (isText(node) ? node.data : isTag(node) ? visibleText(node) : ''))
  const text = visibleText(element)
  // In "35€99" the sign stands for the point, but "$20 $15" is two prices.
  const rest = /\p{Sc}/u.test(text) ? after.join('') : after.join('').replace(/^\s*\p{Sc}/u, '')
  return element.name !== 'td' && ENDS_WHOLE.test(text) && STARTS_WITH_CENTS.test(rest)
}

/** Why a place may not hold the price to pay. `label` is the text that stands with the value. */
export function priceDoubts(
  place: Place,
  around: Element[],
  label: string,
  { field, type }: Wanted,
): Doubt[] {
  const isPrice = isPriceField(field)
  if (type !== 'number' && !isPrice) return []
  const names = [nameInPath(place), label.split(/\d/)[0] ?? '', ...namesAround(around, field)]
  const kinds = new Set<PriceKind | 'cents'>(names.flatMap((name) => priceKindOf(name) ?? []))
  if (around.some(isStruck)) kinds.add('former')
  if (isPrice && place.kind === 'shown' && place.element) {
    if (isPerUnit(around[0] ?? place.element)) kinds.add('unit')
    if (lacksCents(place.element)) kinds.add('cents')
  }
  return [...kinds]
}

/** Whether the field asks for this kind of price. A regular price is the former one in a sale. */
export function isAskedFor(doubt: Doubt, field: string): boolean {
  const kind = priceKindOf(field)
  return kind === 'unit'
    ? doubt === 'unit'
    : kind !== undefined && (doubt === 'former' || doubt === 'regular')
}
