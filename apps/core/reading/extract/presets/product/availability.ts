import { termKey } from '../../structured-data/item.ts'
import type { ShownStock } from './shown-stock.ts'
import { stockInWords } from './stock-wording.ts'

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

/** The best of the states that are declared for one offer. */
export function declaredAvailability(written: string[]): string | null {
  const states = new Set(
    written.map(
      (text) => BY_KEY.get(termKey(text).replace(/[^a-z]/g, '')) ?? stockInWords(text.slice(0, 200)),
    ),
  )
  return STATES.find((state) => states.has(state)) ?? null
}

export function cannotBeBought(availability: string | null): boolean {
  return availability === 'OutOfStock' || availability === 'Discontinued'
}

export interface SettledStock {
  availability: string | null
  doubt: string | null
}

/** Whether it can be bought, from what is declared and what is shown. */
export function settledStock(declared: string | null, { words, isVague, button }: ShownStock): SettledStock {
  const sure = (availability: string | null): SettledStock => ({ availability, doubt: null })
  const unsure = (availability: string, shown: string): SettledStock => ({
    availability,
    doubt: `The page ${shown}${declared ? `, and its structured data says ${declared}` : ''}. The record has ${availability}.`,
  })
  const isSoldOut = words === 'OutOfStock' || button === 'sold out'
  if (cannotBeBought(declared))
    return words === 'InStock' && button === 'live'
      ? unsure('InStock', 'says that it is in stock beside a live buy button')
      : sure(declared)
  if (declared !== null && !['InStock', 'LimitedAvailability', 'OnlineOnly'].includes(declared))
    return sure(declared)
  if (isSoldOut && button === 'live')
    return unsure(
      declared ?? (isVague ? 'InStock' : 'OutOfStock'),
      'says that it is sold out beside a live buy button',
    )
  if (isSoldOut && !button && (declared || isVague))
    return unsure((isVague && declared) || 'OutOfStock', 'says that it is sold out')
  if (isSoldOut) return sure('OutOfStock')
  // Many buttons are sent disabled, for a script to enable them.
  if (declared && button === 'disabled' && !words) return unsure(declared, 'has its buy button disabled')
  return sure(declared ?? words ?? (button === 'live' ? 'InStock' : null))
}
