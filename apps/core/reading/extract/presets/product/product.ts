import type { Page } from '../../page.ts'
import type { ExtractRules, FieldRecord } from '../../rules.ts'
import { regionsOf } from '../regions.ts'
import { settledStock } from './availability.ts'
import { productCode } from './codes.ts'
import { textsOf, valuesOf } from './declared-values.ts'
import { gatherEvidence, type Evidence } from './evidence.ts'
import { labelledBrand, labelledCondition, labelledGtin, labelledSeller } from './labelled.ts'
import { completed, type Offer } from './offer.ts'
import { currencyOf, listPriceOf, settledPrice } from './price.ts'
import { shownImage, shownName } from './shown-name.ts'
import { byVariant, likeliest, pickedBy } from './variants.ts'

const UNKNOWN_VARIANT = 'The URL names a variant that the page does not list. The record is of another one.'
const OTHER_VARIANTS =
  "The page shows another price than it declares. Its other variants' prices are as declared."
const VARIANTS_LEFT_OUT = 'The page does not give the price of each of its variants, so some have no record.'

function doubt(page: Page, message: string | null): void {
  if (message) page.warn({ code: 'unsure_value', message })
}

/** The offer with the price and the stock that a buyer finds, where the page shows others than it declares. */
function settled(offer: Offer, evidence: Evidence): Offer {
  const { page, offers, whole } = evidence
  const declared = completed(offer, {
    prices: offers.some(({ prices }) => prices.length > 0) ? [] : whole.prices,
  })
  const price = settledPrice(declared, evidence)
  // The page's words are about the variant that it shows, which need not be this one.
  const isMixed = offer.availability !== null && offers.some((one) => one.availability !== offer.availability)
  const stock = isMixed
    ? { availability: offer.availability, doubt: null }
    : settledStock(offer.availability, evidence.stock)
  doubt(page, price.doubt)
  doubt(page, stock.doubt)
  return {
    ...offer,
    prices: price.price === null ? [] : [price.price],
    currency: currencyOf(price, declared, regionsOf(page)),
    listPrice: listPriceOf(price, declared, evidence),
    availability: stock.availability,
  }
}

/** Makes an offer's record. What is read from the page is read once for all of them. */
function recordMaker(
  evidence: Evidence,
  { variants, extras = [] }: ExtractRules,
): (offer: Offer) => FieldRecord {
  const { page, items, content } = evidence
  const brands = [
    ...valuesOf(items, ['brand', 'manufacturer']),
    ...['product:brand', 'og:brand'].flatMap(page.meta),
  ]
  const name = evidence.declaredName ?? shownName(page, content)
  const brand = textsOf(brands, page).find((text) => !/^https?:/.test(text)) ?? labelledBrand(content)
  const labelled = {
    listPrice: null,
    seller: extras.includes('seller') ? labelledSeller(content) : null,
    condition: extras.includes('condition') ? labelledCondition(content) : null,
    image: extras.includes('image') ? shownImage(page, name) : null,
  }
  return (offer) => ({
    name: offer.name ?? name,
    price: offer.prices[0] ?? null,
    currency: offer.currency,
    sku: offer.sku,
    gtin: offer.gtin,
    brand,
    availability: offer.availability,
    ...(variants && { variant: offer.label }),
    ...Object.fromEntries(extras.map((extra) => [extra, offer[extra] ?? labelled[extra]])),
  })
}

/** An offer for each variant. The page shows only one, `main`, so the others are as declared unless they cost the same. */
function eachVariant(variants: Map<string | null, Offer[]>, main: Offer, evidence: Evidence): Offer[] {
  const { page } = evidence
  const regions = regionsOf(page)
  const { prices, currency, listPrice, availability } = settled(main, evidence)
  return Array.from(variants, ([label, offers]) => {
    const offer = offers.includes(main) ? main : (likeliest(offers, evidence) ?? main)
    const variant = {
      ...offer,
      label,
      name: null,
      availability: offer.availability === main.availability ? availability : offer.availability,
    }
    const [price = null] = offer.prices
    if (offer === main || (price === main.prices[0] && price !== prices[0]))
      return { ...variant, prices, currency, listPrice }
    if (!main.prices.includes(prices[0] ?? 0)) doubt(page, OTHER_VARIANTS)
    const asDeclared = { price, shown: null, doubt: null }
    return {
      ...variant,
      currency: currencyOf(asDeclared, offer, regions) ?? currency,
      listPrice: listPriceOf(asDeclared, offer, evidence),
    }
  })
}

/** The one offer that stands for the page. `isPicked`: its URL names that variant, or it has no other. */
function pageOffer(main: Offer, isVariant: boolean, isPicked: boolean, evidence: Evidence): Offer {
  const { whole, offers, content } = evidence
  const offer = settled(main, evidence)
  // The product's own code stands for all its variants. One that a variant has stands for that one alone.
  const isOffers = (key: 'sku' | 'gtin'): boolean =>
    isVariant &&
    offers.some((one) => one[key]) &&
    (isPicked || !whole[key] || offers.some((one) => one[key] === whole[key]))
  const isForSale = offer.prices.length > 0 || offer.availability !== null
  return {
    ...offer,
    name: isPicked ? offer.name : null,
    sku: isOffers('sku') ? offer.sku : productCode(whole.sku ?? offer.sku, isForSale, evidence),
    gtin: isOffers('gtin') ? offer.gtin : (whole.gtin ?? offer.gtin ?? labelledGtin(content)),
  }
}

/** A record for the offer that the page's URL picks or the page shows, or with `variants` one for each variant. */
export function readProduct(page: Page, rules: ExtractRules): FieldRecord[] {
  const evidence = gatherEvidence(page)
  const { whole, offers } = evidence
  const recordOf = recordMaker(evidence, rules)
  const variants = byVariant(offers.length > 0 ? offers : [whole], evidence.declaredName, page.url)
  if (rules.variants && evidence.hasMoreVariants) page.warn({ code: 'cut_value', message: VARIANTS_LEFT_OUT })
  if (rules.variants && variants.size > 1)
    return eachVariant(variants, likeliest(offers, evidence) ?? whole, evidence).map(recordOf)

  const pick = pickedBy(evidence)
  if (pick.outcome === 'unknown variant') doubt(page, UNKNOWN_VARIANT)
  const main = likeliest(pick.offers, evidence) ?? whole
  const isPicked = pick.outcome === 'picked' || (main === whole && !rules.variants)
  // A product that is down to one variant keeps its label, and so its record.
  const [label = null] = variants.keys()
  return [recordOf({ ...pageOffer(main, variants.size > 1, isPicked, evidence), label })]
}
