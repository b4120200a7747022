import type { Page } from '../../page.ts'
import type { Item } from '../../structured-data/item.ts'
import { mainContentOf, type MainContent } from '../main-content.ts'
import { buyBoxOf, type BuyBox } from './buy-box.ts'
import { declaredOffers } from './declared-offers.ts'
import { declaredProduct } from './declared-product.ts'
import { textAt } from './declared-values.ts'
import { completed, MOST_OFFERS, type Offer } from './offer.ts'
import { loadsVariantsLater, shopVariants } from './shop-variants.ts'
import { shownPrices, type ShownPrices } from './shown-price.ts'
import { shownStock, type ShownStock } from './shown-stock.ts'
import { withDeclared } from './variants.ts'

/** All that a page says of its product, before any of it is weighed. */
export interface Evidence {
  page: Page
  /** The structured data's items for the product, and then for its variants. */
  items: Item[]
  declaredName: string | null
  /** What is said of the product as a whole. Its codes are the product's own. */
  whole: Offer
  /** Its variants or its sellers' offers. Empty where there is only one. */
  offers: Offer[]
  /** It has variants that are not among the offers. */
  hasMoreVariants: boolean
  content: MainContent
  box: BuyBox
  shown: ShownPrices
  stock: ShownStock
}

/** What is said of the whole holds for an offer only where no offer says otherwise. */
function inherited(whole: Offer, offers: Offer[]): Partial<Offer> {
  const unsaid = (['availability', 'condition', 'seller'] as const).filter((key) =>
    offers.every((one) => !one[key]),
  )
  return {
    currency: whole.currency,
    image: whole.image,
    ...Object.fromEntries(unsaid.map((key) => [key, whole[key]])),
  }
}

export function gatherEvidence(page: Page): Evidence {
  const declared = declaredProduct(page)
  const items = [...declared.products, ...declared.variants]
  const declaredName = textAt(items, ['name'], page)
  const content = mainContentOf(page, declaredName)
  const box = buyBoxOf(content)
  const { whole, offers: listed } = declaredOffers(declared, page, content)
  const embedded = shopVariants(page, content.isOwnElement, [...listed, whole])
  const offers = embedded.length > 1 ? withDeclared(embedded, listed) : listed
  const shared = inherited(whole, offers)
  return {
    page,
    items,
    declaredName,
    whole: embedded.length === 1 ? completed(whole, embedded[0]) : whole,
    offers: offers.slice(0, MOST_OFFERS).map((offer) => completed(offer, shared)),
    hasMoreVariants:
      declared.hasUnreadVariants ||
      loadsVariantsLater(page, content.isOwnElement) ||
      offers.length > MOST_OFFERS,
    content,
    box,
    shown: shownPrices(box, page.locale()),
    stock: shownStock(box),
  }
}
