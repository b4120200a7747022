import { cannotBeBought } from './availability.ts'
import type { Evidence } from './evidence.ts'
import { completed, type Offer, variantIdOf } from './offer.ts'
import { withFormer } from './shown-price.ts'

interface Address {
  path: string
  query: Map<string, string>
}

function addressOf(url: string | null, base: string): Address | null {
  const parsed = url === null ? null : URL.parse(url, base)
  if (!parsed) return null
  const query = new Map(
    Array.from(parsed.searchParams, ([name, value]) => [name.toLowerCase(), value.toLowerCase()]),
  )
  return { path: parsed.pathname.replace(/\/$/, ''), query }
}

/** The parts in which the offers' addresses differ. The rest, such as a campaign's tags, picks nothing. */
function tellingParts(addresses: Address[]): { isByPath: boolean; names: string[] } {
  const differ = (part: (address: Address) => string | undefined): boolean =>
    new Set(addresses.map(part)).size > 1
  const names = [...new Set(addresses.flatMap(({ query }) => [...query.keys()]))].slice(0, 20)
  return {
    isByPath: differ(({ path }) => path),
    names: names.filter((name) => differ(({ query }) => query.get(name))),
  }
}

export interface Picked {
  /** The offers that the page's address leaves. All of them if it picks none. */
  offers: Offer[]
  outcome: 'picked' | 'open' | 'unknown variant'
}

/** The offers that the page's address picks, by its path, by their own parameters or by a SKU. */
export function pickedBy({ page, offers, hasMoreVariants }: Evidence): Picked {
  const own = page.isEntry ? null : addressOf(page.url, page.url)
  if (!own || offers.length < 2) {
    const namesOne = hasMoreVariants && /[?&]attribute_/.test(page.url)
    return { offers, outcome: namesOne ? 'unknown variant' : 'open' }
  }
  const addresses = offers.map(({ url }) => addressOf(url, page.url))
  const { isByPath, names } = tellingParts(addresses.filter((address) => address !== null))
  const asked = names.filter((name) => own.query.get(name))
  const parts = new Set([...own.query.values(), own.path.split('/').at(-1)?.toLowerCase()])
  const scores = addresses.map((address, index) => {
    const stated = asked.filter((name) => address?.query.has(name))
    if (stated.some((name) => address?.query.get(name) !== own.query.get(name))) return 0
    const sku = offers[index]?.sku?.toLowerCase() ?? ''
    return (
      stated.length +
      Number(isByPath && address?.path === own.path) +
      Number(sku.length > 2 && parts.has(sku))
    )
  })
  const best = Math.max(...scores)
  const picked = offers.filter((_, index) => scores[index] === best)
  if (best > 0 && picked.length < offers.length) return { offers: picked, outcome: 'picked' }
  return { offers, outcome: asked.length > 0 && best === 0 ? 'unknown variant' : 'open' }
}

/** Embedded variants, with what structured data adds to each. */
export function withDeclared(variants: Offer[], declared: Offer[]): Offer[] {
  // An id must not meet a SKU of the same digits.
  const idOf = (offer: Offer): string | undefined => variantIdOf(offer)?.replace(/^/, 'variant=')
  const known = new Map<string | null | undefined, Offer | undefined>()
  for (const offer of declared)
    for (const key of [idOf(offer), offer.sku]) if (key) known.set(key, known.has(key) ? undefined : offer)
  return variants.map((variant) => completed(variant, known.get(idOf(variant)) ?? known.get(variant.sku)))
}

/** Of several offers, the one that a buyer is shown: at the shown price, new, and to be had. Else the first. */
export function likeliest(offers: Offer[], { shown, stock }: Evidence): Offer | undefined {
  // A range, or a lowest price beside a live button, may start at a variant that is sold out.
  const mayBeLowest =
    stock.button === 'live' || shown.all.some(({ role, at }) => role === 'upper end' && at === shown.best?.at)
  // A sale that is only shown leaves the declared price struck through.
  const figure = withFormer(shown).find(({ value }) => offers.some(({ prices }) => prices.includes(value)))
  const merit = (offer: Offer): number =>
    8 * Number(offer.prices.some((price) => price > 0)) +
    4 *
      Number(
        figure !== undefined &&
          offer.prices.includes(figure.value) &&
          !(mayBeLowest && cannotBeBought(offer.availability)),
      ) +
    2 * Number((offer.condition ?? 'New') === 'New') +
    Number(!cannotBeBought(offer.availability))
  const merits = offers.map(merit)
  return offers[merits.indexOf(Math.max(...merits))]
}

function nameAfter(product: string | null, name: string | null): string | null {
  if (!name || name === product) return null
  return product && name.startsWith(product)
    ? name.slice(product.length).replace(/^[\s,:|/–—-]+/, '') || null
    : name
}

/** The offers of each variant, under a label that no other has. Sellers of the same thing stay together. */
export function byVariant(
  offers: Offer[],
  product: string | null,
  pageUrl: string,
): Map<string | null, Offer[]> {
  const addresses = offers.map(({ url }) => addressOf(url, pageUrl))
  const { names } = tellingParts(addresses.filter((address) => address !== null))
  const isOneSeller = offers.every(({ seller }) => seller === offers[0]?.seller)
  const marks = offers.map((offer, index) => ({
    words: nameAfter(product, offer.label) ?? nameAfter(product, offer.name),
    code: offer.sku ?? offer.gtin,
    // Each seller has an address of its own for the same thing.
    query: isOneSeller ? names.flatMap((name) => addresses[index]?.query.get(name) ?? []).join(' / ') : '',
  }))
  const sharedWords = (key: 'code' | 'query'): Set<string | null> => {
    const first = new Map(marks.map((mark) => [mark.words, mark[key]]))
    return new Set(marks.filter((mark) => first.get(mark.words) !== mark[key]).map(({ words }) => words))
  }
  const [byCode, byQuery] = [sharedWords('code'), sharedWords('query')]
  const variants = new Map<string | null, Offer[]>()
  for (const [index, { words, code, query }] of marks.entries()) {
    const mark = (byCode.has(words) && code) || (byQuery.has(words) && query) || null
    const label = words && mark ? `${words} (${mark})` : (words ?? mark)
    if (!variants.has(label)) variants.set(label, [])
    variants.get(label)?.push(offers[index]!)
  }
  return variants
}
