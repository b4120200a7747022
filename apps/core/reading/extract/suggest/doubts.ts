/** Why a rule may not hold on other pages, and what that takes from its score. No message quotes the page. */
const DOUBTS = {
  former: [70, 'It reads a price that is struck through or named as a former one.'],
  cents: [70, 'It reads the whole part of a price, without the cents beside it.'],
  aside: [55, 'It reads from a side part of the page, such as a menu, a basket or related items.'],
  position: [45, 'It depends on a position, which may differ on other pages.'],
  unit: [45, 'It reads a price per unit, an instalment or a fee.'],
  regular: [35, 'It reads a regular or highest price, which may not be the price to pay in a sale.'],
  more: [25, 'It reads more entries than the example has.'],
  chance: [
    20,
    'The value is a common one, and nothing there is named like the field, so it may fit by chance.',
  ],
  first: [14, 'It matches several different values, and takes the first.'],
  wording: [8, 'Its pattern goes by the text beside the value, which may differ on other pages.'],
  spaced: [0, 'Its pattern ends at a space, so it would cut a value that has one.'],
  label: [0, 'It also matches a longer label that contains the one on this page.'],
  disputed: [
    0,
    'Another rule also reads the last good values, but gives a different value for some records.',
  ],
  gaps: [0, 'It reads nothing for some of the checked records.'],
  constant: [0, 'All checked records had the same value, so the rule may read a text that never changes.'],
  unnamed: [0, 'The element has no lasting name, so the rule goes by its tag or its style.'],
} as const

export type Doubt = keyof typeof DOUBTS

export function costOf(doubts: Doubt[]): number {
  return doubts.reduce((sum, doubt) => sum + DOUBTS[doubt][0], 0)
}

export function inWords(doubts: Doubt[]): string[] {
  return Array.from(new Set(doubts), (doubt) => DOUBTS[doubt][1])
}
