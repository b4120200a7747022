import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { block, extraction } from './pages.ts'

const HEADING = '<h1>Wool hat</h1>'
const at = (path, html, rules = {}) =>
  extraction(html, { preset: 'product', ...rules }, { url: `https://shop.example${path}` })
const offerAt = (path, html) => {
  const { price, sku, availability } = at(path, html).records[0]
  return [sku, price, availability]
}
const SMALL = ['H-S', 20, 'InStock']
const LARGE = ['H-L', 26, 'OutOfStock']
const variant = ([sku, price, availability], size, url, more = {}) => ({
  '@type': 'Product',
  sku,
  size,
  offers: { url, price, priceCurrency: 'EUR', availability },
  ...more,
})
const both = (small, large, more?) => [variant(SMALL, 'S', small, more), variant(LARGE, 'L', large, more)]
const group = (more) => ({
  '@type': 'ProductGroup',
  '@id': '#hat',
  name: 'Wool hat',
  productGroupID: 'H',
  ...more,
})
const attribute = (data) => JSON.stringify(data).replaceAll('"', '&quot;')

const woo = `<form data-product_variations="${attribute([
  {
    attributes: { attribute_pa_size: 'S', attribute_gift: '' },
    display_price: 20,
    display_regular_price: 20,
    is_in_stock: true,
    sku: 'H-S',
  },
  {
    attributes: { attribute_pa_size: 'L', attribute_gift: '' },
    display_price: 26,
    display_regular_price: 30,
    is_in_stock: false,
    sku: 'H-L',
  },
])}"></form>`
const shopifyList = [
  { id: 11, title: 'S', option1: 'S', sku: 'H-S', price: 2000, available: true },
  { id: 12, title: 'L', option1: 'L', sku: 'H-L', price: 2600, available: false },
]
const shopify = `<script>var other = {"variants":[{"id":5,"option1":"[","price":900},{"id":6,"option1":"B","price":900}]}; var own = ${JSON.stringify({ variants: shopifyList })};</script><form><input name=id value=11></form>`
const magento = `<script type="text/x-magento-init">${JSON.stringify({
  '#form': {
    configurable: {
      spConfig: {
        attributes: {
          7: {
            id: '7',
            code: 'size',
            options: [
              { id: '1', label: 'S', products: ['31'] },
              { id: '2', label: 'L', products: [] },
            ],
          },
        },
        optionPrices: { 31: { finalPrice: { amount: 20 } }, 32: { finalPrice: { amount: 26 } } },
        index: { 31: { 7: '1' }, 32: { 7: '2' } },
        sku: { 31: 'H-S', 32: 'H-L' },
      },
    },
  },
})}</script>`
const squarespace = `<div data-variants="${attribute([
  { attributes: { Size: 'S' }, sku: 'H-S', priceMoney: { value: '20.00' }, unlimited: true, qtyInStock: 0 },
  {
    attributes: { Size: 'L' },
    sku: 'H-L',
    priceMoney: { value: '30.00' },
    onSale: true,
    salePriceMoney: { value: '26.00' },
    qtyInStock: 0,
  },
])}"></div>`

const LAYOUTS = [
  [
    'a group that holds them',
    block(group({ hasVariant: both('/hat?size=s&utm_source=feed', '/hat?size=l&utm_source=feed') })),
    '/hat?utm_source=mail&size=L',
  ],
  ['a path for each', block(group({ hasVariant: both('/hat/small', '/hat/large/') })), '/hat/large?ref=1'],
  ['no addresses', block(group({ hasVariant: both(undefined, undefined) })), '/hat?size=L'],
  ['a SKU in the URL', block(group({ hasVariant: both('/hat', '/hat') })), '/hat?sku=H-L'],
  [
    'a group that they name',
    block([group({}), ...both('?v=1', '?v=2', { isVariantOf: { '@id': '#hat' } })]),
    '/hat?v=2',
  ],
  ["a group's id", block([group({}), ...both('?v=1', '?v=2', { inProductGroupWithID: 'H' })]), '/hat?v=2'],
  ['products of one name', block(both('?v=1', '?v=2', { name: 'Wool hat' })), '/hat?v=2'],
  ['WooCommerce', woo, '/hat?attribute_pa_size=L&attribute_gift=yes'],
  ['Shopify', shopify, '/collections/winter/products/hat?variant=12'],
  ['Magento', magento, '/hat.html?size=2'],
  ['Squarespace', squarespace, '/hat?sku=H-L'],
]

describe.each(LAYOUTS)('variants with %s', (_, data, pathOfLarge) => {
  const html = `${HEADING}<p class=price>€20.00</p><button>Add to cart</button>${data}`

  test('the URL picks one, though the page shows the first', () => {
    expect(offerAt(pathOfLarge, html)).toEqual(LARGE)
    expect(at(pathOfLarge, html).warnings).toEqual([])
  })

  test('otherwise the record is of the one that is shown', () => expect(offerAt('/hat', html)).toEqual(SMALL))

  test('each can have a record', () => {
    expect(at(pathOfLarge, html, { variants: true }).records).toMatchObject([
      { name: 'Wool hat', variant: 'S', sku: 'H-S', price: 20, currency: 'EUR', availability: 'InStock' },
      { name: 'Wool hat', variant: 'L', sku: 'H-L', price: 26, currency: 'EUR', availability: 'OutOfStock' },
    ])
  })
})

test("a record's price, SKU and stock are always one offer's", () => {
  const offers = fc.array(
    fc.tuple(fc.integer({ min: 5, max: 9 }), fc.constantFrom('InStock', 'OutOfStock')),
    { minLength: 2, maxLength: 5 },
  )
  fc.assert(
    fc.property(offers, fc.nat(6), fc.nat(4), fc.boolean(), (list, asked, shown, isNested) => {
      const triples = list.map(([price, stock], index) => [`H-${index}`, price, stock])
      const data = isNested
        ? group({ hasVariant: triples.map((triple, index) => variant(triple, `${index}`, `?v=${index}`)) })
        : {
            '@type': 'Product',
            name: 'Wool hat',
            sku: 'H-0',
            offers: triples.map(([sku, price, availability], index) => ({
              sku,
              price,
              availability,
              url: `?v=${index}`,
            })),
          }
      const found = offerAt(
        `/hat?v=${asked}`,
        `${HEADING}<p>€${list[shown % list.length][0]}</p>${block(data)}`,
      )
      expect(asked < list.length ? [triples[asked]] : triples).toContainEqual(found)
    }),
    { seed: 3, numRuns: 200 },
  )
})

test('a range that starts at a sold-out size gives one that can be bought', () => {
  const hasVariant = [
    variant(['H-S', 20, 'OutOfStock'], 'S', '?v=1'),
    variant(['H-L', 26, 'InStock'], 'L', '?v=2'),
  ]
  expect(offerAt('/hat', `${HEADING}<p>€20 – €26</p>${block(group({ hasVariant }))}`)).toEqual([
    'H-L',
    26,
    'InStock',
  ])
})

test('a variant that the page does not list is warned of', () => {
  const listed = HEADING + block(group({ hasVariant: both('?v=1', '?v=2') }))
  expect(at('/hat?v=3', listed).warnings).toMatchObject([{ code: 'unsure_value' }])
  const unsent = `${HEADING}<p class=price>€20</p><form data-product_variations="false"></form>`
  expect(at('/hat?attribute_size=L', unsent).warnings).toMatchObject([{ code: 'unsure_value' }])
  expect(at('/hat', unsent, { variants: true }).warnings).toMatchObject([{ code: 'cut_value' }])
})

test('with a page for each variant, the record is of this one, and the others are warned of', () => {
  const html =
    HEADING + block(group({ hasVariant: [{ url: '/hat/small' }, variant(LARGE, 'L', '/hat/large')] }))
  expect(offerAt('/hat/large', html)).toEqual(LARGE)
  expect(at('/hat/large', html, { variants: true })).toMatchObject({
    records: [{ price: 26 }],
    warnings: [{ code: 'cut_value' }],
  })
})

test("a recommended product's variants are not the page's", () => {
  const html = `${HEADING}<p class=price>€9</p><section class=related>${woo}</section>`
  expect(at('/hat', html, { variants: true }).records).toMatchObject([{ price: 9, variant: null }])
})

test('sellers of one thing are no variants', () => {
  const offers = [
    { price: 20, seller: 'North' },
    { price: 22, seller: 'South' },
  ]
  const html = HEADING + block({ '@type': 'Product', name: 'Wool hat', sku: 'H', offers })
  expect(at('/hat', html, { variants: true, extras: ['seller'] }).records).toMatchObject([
    { sku: 'H', price: 20, seller: 'North' },
  ])
})

test('a sale that is only shown holds for the variants of that price, and the rest are warned of', () => {
  const hasVariant = [...both('?v=1', '?v=2'), variant(['H-M', 20, 'InStock'], 'M', '?v=3')]
  const { records, warnings } = at('/hat', `${HEADING}<p><s>€20</s> €15</p>${block(group({ hasVariant }))}`, {
    variants: true,
  })
  expect(records.map(({ price }) => price)).toEqual([15, 26, 15])
  expect(warnings).toMatchObject([{ code: 'unsure_value' }])
})

test("a sale on the variant that is shown is not the picked one's", () => {
  const html = `${HEADING}<p class=price><s>€20</s> €15</p>${block(group({ hasVariant: both('?v=1', '?v=2') }))}`
  expect(offerAt('/hat?v=2', html)).toEqual(LARGE)
})

test('variants with the same words and no codes are told apart by their addresses', () => {
  const offers = [
    { '@type': 'Offer', price: 20, name: 'Red', url: '?v=1' },
    { '@type': 'Offer', price: 26, name: 'Red', url: '?v=2' },
  ]
  const html = HEADING + block({ '@type': 'Product', name: 'Wool hat', offers })
  expect(at('/hat', html, { variants: true }).records).toMatchObject([
    { variant: 'Red (1)', price: 20 },
    { variant: 'Red (2)', price: 26 },
  ])
})

test('sellers with an address each are no variants', () => {
  const offers = ['North', 'South'].map((seller) => ({ price: 20, seller, url: `?seller=${seller}` }))
  const html = HEADING + block({ '@type': 'Product', name: 'Wool hat', offers })
  expect(at('/hat', html, { variants: true }).records).toHaveLength(1)
})

test('an embedded variant that says nothing of stock is not sold out', () => {
  const stocks = [undefined, { quantity: 0 }, { unlimited: true }]
  const variants = stocks.map((stock, index) => ({
    sku: `H-${index}`,
    priceMoney: { value: '20.00' },
    stock,
  }))
  const { records } = at('/hat', `${HEADING}<div data-variants="${attribute(variants)}"></div>`, {
    variants: true,
  })
  expect(records.map(({ availability }) => availability)).toEqual([null, 'OutOfStock', 'InStock'])
})

test("a plug-in's copy of the variants does not change their prices", () => {
  const copy = JSON.stringify({
    variants: [
      { id: 11, option1: 'S', price: 20 },
      { id: 12, option1: 'L', price: 26 },
    ],
  })
  expect(offerAt('/hat?variant=12', `${HEADING}${shopify}<script>${copy}</script>`)).toEqual(LARGE)
})
