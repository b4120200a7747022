import { descendants } from '../../../html/elements.ts'
import type { Page, Scope } from '../../page.ts'
import type { FieldRule } from '../../rules.ts'
import { amountsIn } from '../../values/number.ts'
import { fromElement } from '../../values/values.ts'
import { hooksOf } from '../hooks.ts'
import { priceDoubtsAt } from '../leads.ts'
import { priceKindOf } from '../meaning.ts'
import { placesIn } from '../places.ts'

// In one list, items on sale often mark their price in another way than the rest.

/** The price to pay, if an item shows just one that is not a former one or one per unit. */
export function priceToPay(field: string, scope: Scope, page: Page): number | null {
  const priced = placesIn(scope, page, 0).filter(
    ({ kind, text }) => kind === 'shown' && [...amountsIn(text, page.locale())].some(({ sign }) => sign),
  )
  const boxes = new Set(priced.map(({ element }) => element?.parent))
  const prices = priced.flatMap((place) => {
    const value = place.element && !boxes.has(place.element) && fromElement(place.element, 'number', page)
    if (typeof value !== 'number') return []
    const doubts = priceDoubtsAt(
      place,
      { field, type: 'number', all: false, values: [value] },
      { page, scope },
    )
    return doubts.length === 0 ? value : []
  })
  return new Set(prices).size === 1 ? prices[0]! : null
}

/** The rule, made to pass over what the items name as a former price. */
export function withoutFormer(rule: FieldRule, items: Scope[]): FieldRule {
  const elements = items.flatMap((item) => (item.kind === 'html' ? descendants(item.root) : []))
  const hooks = new Set(elements.flatMap((one) => hooksOf(one, []).map(({ css }) => css)))
  const marks = [...hooks].flatMap((css) => {
    if (css === 'del' || css === 's') return [css, `${css} *`]
    return priceKindOf(css) === 'former' ? [css, `${css} *`] : []
  })
  return marks.length > 0 ? { ...rule, css: `${rule.css}:not(${marks.join(', ')})` } : rule
}
