import type { Page } from '../../page.ts'
import { textAt, textsOf } from './declared-values.ts'
import type { Evidence } from './evidence.ts'
import { likelyCode, makerCode, sellerCode } from './labelled.ts'

const SKU_TAGS = ['product:retailer_item_id', 'product:retailer_part_no', 'product:sku', 'og:sku']
const ID_PARAMETER = /^(?:sku|pid|(?:products?|prod|item|article|goods)[_-]?(?:id|no|code))$/i
/** A month or a day, perhaps with a time. */
const DATE =
  /^(?:(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:(?:0[1-9]|[12]\d|3[01])(?:\d{4}|\d{6})?)?|(?:[0-2]\d|3[01]){2}20[0-3]\d)$/
const ORDER = /(?:order|invoice|tracking|bestellung|commande|pedido)s?[/_-][^/]*\/?$/i

/** The shop's number for a product, where its address has one: in a parameter named for it, or ending the path. */
function codeInUrl(page: Page): string | null {
  const url = page.isEntry ? null : URL.parse(page.url)
  if (!url) return null
  for (const [name, value] of url.searchParams)
    if (ID_PARAMETER.test(name) && /^[\w.-]{3,40}$/.test(value)) return value
  const last =
    url.pathname
      .split('/')
      .findLast(Boolean)
      ?.replace(/\.[a-z]{3,5}$/, '') ?? ''
  const code = /^(?=.*\d)[A-Z\d]{6,20}$/.exec(last)?.[0] ?? /(?:^|[-_,.])p?(\d{6,20})$/.exec(last)?.[1]
  if (!code || DATE.test(code)) return null
  return ORDER.test(url.pathname.slice(0, url.pathname.lastIndexOf(code)).slice(-14)) ? null : code
}

/** The product's own code. `isForSale`: the page has a price or a stock state. */
export function productCode(
  declared: string | null,
  isForSale: boolean,
  { page, items, content }: Evidence,
): string | null {
  const { shows } = content
  if (declared && shows(declared)) return declared
  const labelled = sellerCode(content)
  // Some shops declare a database key that no buyer sees, and show another code to order by.
  if (declared) return labelled && !/sku/i.test(labelled.label) ? labelled.code : declared
  const addressed = codeInUrl(page)
  if (addressed && shows(addressed) && !/sku/i.test(labelled?.label ?? '')) return addressed
  return (
    labelled?.code ??
    textsOf(SKU_TAGS.flatMap(page.meta), page)[0] ??
    textAt(items, ['productid', 'productgroupid'], page) ??
    (isForSale ? (likelyCode(content) ?? addressed) : null) ??
    textAt(items, ['mpn'], page) ??
    (isForSale ? makerCode(content) : null)
  )
}
