import { selectOne } from '../../../html/select.ts'
import { ancestorsOf } from '../../../subject/page-parts.ts'
import { termKey } from '../../structured-data/item.ts'
import { holds, spacedText, type Line } from '../outline.ts'
import { controlAround, type Button, type BuyBox } from './buy-box.ts'
import { CONDITIONAL, stockInWords, type StockWording } from './stock-wording.ts'

/** schema.org's ItemAvailability, from the easiest to buy to the hardest. */
const STATES = [
  'InStock',
  'LimitedAvailability',
  'OnlineOnly',
  'InStoreOnly',
  'MadeToOrder',
  'PreSale',
  'PreOrder',
  'BackOrder',
  'Reserved',
  'OutOfStock',
  'Discontinued',
]

const BY_KEY = new Map([
  ...STATES.map((state) => [state.toLowerCase(), state] as const),
  ...['soldout', 'oos', 'false'].map((key) => [key, 'OutOfStock'] as const),
  ['true', 'InStock'],
  ['availablefororder', 'InStock'],
])

/** How far from the title and from the buy button, in lines, stock wording is taken to be about the product. */
const REACH = { before: 30, after: 60, button: 10, sure: 25 }
const LONGEST_LABEL = 120

/** One sold-out size or colour says nothing about the others. */
const VARIANT_HINT =
  /\b(?:sizes|size (?:selector|picker|list|item|button)|swatch|variants?|option)\b|^ size ?$/
/** Themes print every badge and message, and leave it to a style sheet which one is seen. */
const SPARE_HINT = /\b(?:hidden|hide|badges?)\b/
const CHOICE_HINT = /\b(?:sizes?|swatch\w*|variants?|variations?|options?)\b/
const SOLD_OUT_HINT = /\b(?:sold ?out|out ?of ?stock|unavailable)\b/

export interface ShownStock {
  words: StockWording | null
  /** The words stand so far from the title and the button that they may be about something else. */
  isFar: boolean
  /** A disabled one is `sold out` if its class says so, and `waiting` if there is a size or the like to choose. */
  button: 'live' | 'disabled' | 'sold out' | 'waiting' | null
}

/** The best of the states that are declared for one offer. */
export function declaredAvailability(written: string[]): string | null {
  const states = new Set(
    written.map(
      (text) => BY_KEY.get(termKey(text).replace(/[^a-z]/g, '')) ?? stockInWords(text.slice(0, 200)),
    ),
  )
  return STATES.find((state) => states.has(state)) ?? null
}

function range(from: number, to: number): number[] {
  return Array.from({ length: Math.max(0, to - from) }, (_, step) => from + step)
}

function hasHint({ context }: Line, hint: RegExp): boolean {
  return hint.test(context.hints) || hint.test(context.outer?.hints ?? '')
}

/** A label's value may be the next line, as in a table. */
function wordsAt(at: number, { lines, mayBeHidden }: BuyBox): StockWording | null {
  const line = lines[at]!
  const shown = spacedText(line, (context) => !mayBeHidden(context))
  const next = lines[at + 1]?.text ?? ''
  const text = shown.endsWith(':') || /^(?:0|no)$/i.test(next) ? `${shown} ${next.slice(0, 40)}` : shown
  const words = stockInWords(text)
  return words && !CONDITIONAL.test(text.replace(/^[^:]{1,20}:/, '')) ? words : null
}

function buttonState({ at, isLive }: Button, { lines, titleAt }: BuyBox): ShownStock['button'] {
  if (isLive) return 'live'
  const line = lines[at]!
  if (hasHint(line, SOLD_OUT_HINT)) return 'sold out'
  const form = line.context.element && ancestorsOf(line.context.element).find(({ name }) => name === 'form')
  const hasChoice =
    lines.slice(Math.max(0, titleAt), at).some((one) => hasHint(one, CHOICE_HINT)) ||
    (form && selectOne('select, [type=radio]', form))
  return hasChoice ? 'waiting' : 'disabled'
}

export function shownStock(box: BuyBox): ShownStock {
  const { lines, titleAt, buttons } = box
  const [nearest] = buttons
  const isBeside = (at: number): boolean => nearest !== undefined && Math.abs(at - nearest.at) <= REACH.button
  const button = buttons.find(({ at, isLive }) => isLive && isBeside(at)) ?? nearest
  const control = button && controlAround(lines[button.at]!.context)
  const places = new Set([
    ...range(titleAt + 1, titleAt + 1 + REACH.after),
    ...range(titleAt - REACH.before, titleAt).reverse(),
    ...(button ? range(button.at - REACH.button, button.at + REACH.button) : []),
  ])
  const labels: { at: number; words: StockWording }[] = []
  for (const at of places) {
    const line = lines[at]
    if (!line || line.text.length > LONGEST_LABEL || line.context.isLink) continue
    const words = wordsAt(at, box)
    if (!words || hasHint(line, VARIANT_HINT) || box.isInSidebar(at) || box.isAnothers(at)) continue
    // A button may hold a label for each of its states.
    const isSpare = hasHint(line, SPARE_HINT) || (control && holds(control, line.context))
    if (isSpare && words === 'OutOfStock' && button?.isLive) continue
    if (labels.push({ at, words }) === 2) break
  }
  // Of two labels that contradict each other, the button tells which one is seen.
  const label = labels.find(({ words }) => button && button.isLive !== (words === 'OutOfStock')) ?? labels[0]
  const isFar = label !== undefined && Math.abs(label.at - titleAt) > REACH.sure && !isBeside(label.at)
  // A product that is sold out has no button, so that the nearest one is another's, far below.
  const isOwn = button && (button.at < titleAt + REACH.after || label?.words !== 'OutOfStock')
  return { words: label?.words ?? null, isFar, button: isOwn ? buttonState(button, box) : null }
}

export interface SettledStock {
  availability: string | null
  doubt: string | null
}

/** Whether it can be bought, from what is declared and what is shown. */
export function settledStock(declared: string | null, { words, isFar, button }: ShownStock): SettledStock {
  const sure = (availability: string | null): SettledStock => ({ availability, doubt: null })
  const unsure = (availability: string, shown: string): SettledStock => ({
    availability,
    doubt: `The page ${shown}${declared ? `, and its structured data says ${declared}` : ''}. The record has ${availability}.`,
  })
  const isSoldOut = words === 'OutOfStock' || button === 'sold out'
  if (declared === 'OutOfStock' || declared === 'Discontinued')
    return words === 'InStock' && button === 'live'
      ? unsure('InStock', 'says that it is in stock beside a live buy button')
      : sure(declared)
  if (declared !== null && !['InStock', 'LimitedAvailability', 'OnlineOnly'].includes(declared))
    return sure(declared)
  if (isSoldOut && button === 'live')
    return unsure(
      declared ?? (isFar ? 'InStock' : 'OutOfStock'),
      'says that it is sold out beside a live buy button',
    )
  if (isSoldOut && !button && declared)
    return unsure(isFar ? declared : 'OutOfStock', 'says that it is sold out')
  if (isSoldOut) return sure('OutOfStock')
  // Many buttons are sent disabled, for a script to enable them.
  if (declared && button === 'disabled' && !words) return unsure(declared, 'has its buy button disabled')
  return sure(declared ?? words ?? (button === 'live' ? 'InStock' : null))
}
