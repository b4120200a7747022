import { termKey } from '../../structured-data/item.ts'
import type { MainContent } from '../main-content.ts'
import { spacedText, type Line } from '../outline.ts'
import { BUY_BUTTON, CONDITIONAL, IN_STOCK, OUT_OF_STOCK, PRE_ORDER } from '../shop-words.ts'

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

/** How far from the title, in lines, stock wording is taken to be about the product. */
const REACH = { before: 30, after: 60 }

const CONTROLS = new Set(['a', 'button'])

function stateInWords(text: string): string | null {
  if (OUT_OF_STOCK.test(text)) return 'OutOfStock'
  if (PRE_ORDER.test(text)) return 'PreOrder'
  return IN_STOCK.test(text) ? 'InStock' : null
}

/** The best of the declared states, since a product can be bought while any of its variants can. */
export function declaredAvailability(written: string[]): string | null {
  const states = new Set(
    written.map(
      (text) => BY_KEY.get(termKey(text).replace(/[^a-z]/g, '')) ?? stateInWords(text.slice(0, 200)),
    ),
  )
  return STATES.find((state) => states.has(state)) ?? null
}

/** One sold-out size or colour says nothing about the others, and a style sheet may hide an unused message. */
const OTHER_STATE_HINT =
  /\b(?:sizes|size (?:selector|picker|list|item|button)|swatch|variants?|option|hidden|hide)\b|^ size ?$/

function linesNearTitle({ lines, titleAt, isShown, isAside }: MainContent): Line[] {
  const isOwn = ({ context }: Line): boolean => isShown(context) && !isAside(context)
  const after = lines.slice(titleAt + 1).filter(isOwn)
  const before = lines.slice(0, Math.max(0, titleAt)).filter(isOwn)
  return [...after.slice(0, REACH.after), ...before.slice(-REACH.before)]
}

export function shownAvailability(content: MainContent): string | null {
  let button: Line | undefined
  for (const line of linesNearTitle(content)) {
    const { context } = line
    if (
      line.text.length > 120 ||
      [context, context.outer].some((at) => OTHER_STATE_HINT.test(at?.hints ?? ''))
    )
      continue
    const text = spacedText(line).replace(/^[^:]{1,20}: ?/, '')
    // A button may hold a label for each of its states, of which a style sheet shows the first.
    const isSpareLabel = button?.runs.some(
      (run) => run.context.outer === context.outer && CONTROLS.has(context.outer?.element?.name ?? ''),
    )
    const state = context.isLink || isSpareLabel || CONDITIONAL.test(text) ? null : stateInWords(text)
    if (state) return state
    const isDisabled = [context, context.outer].some((at) => at?.element?.attribs.disabled !== undefined)
    if (!isDisabled && BUY_BUTTON.test(text)) button = line
  }
  return button ? 'InStock' : null
}
