import { termKey } from '../item.ts'
import type { MainContent } from './main-content.ts'
import { spacedText } from './outline.ts'
import { BUY_BUTTON, CONDITIONAL, IN_STOCK, OUT_OF_STOCK, PRE_ORDER } from './shop-words.ts'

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
const REACH = { before: 3, after: 60 }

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

export function shownAvailability(content: MainContent): string | null {
  const start = Math.max(0, content.titleAt - REACH.before)
  const near = content.lines
    .slice(start)
    .filter(({ context }) => content.isShown(context) && !content.isAside(context))
    .slice(0, REACH.before + REACH.after)
  let canBuy = false
  for (const line of near) {
    const { context } = line
    if (line.text.length > 100 || line === content.lines[content.titleAt]) continue
    // One size or colour that is gone says nothing of the others.
    if (/\b(?:sizes?|swatch|variants?|option|hidden|hide)\b/.test(`${context.hints} ${context.outer?.hints}`))
      continue
    const text = spacedText(line).replace(/^[^:]{1,20}: ?/, '')
    const state = context.isLink || CONDITIONAL.test(text) ? null : stateInWords(text)
    if (state) return state
    const button = [context, context.outer].find((at) => at?.element?.attribs.disabled !== undefined)
    canBuy ||= !button && BUY_BUTTON.test(text)
  }
  return canBuy ? 'InStock' : null
}
