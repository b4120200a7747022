import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { extractProblem } from '../../../../apps/core/reading/extract/check.ts'
import { isChosenName } from '../../../../apps/core/reading/extract/suggest/hooks.ts'
import { extractFromText } from '../../../../apps/core/reading/threads/operations.ts'
import { suggestFromExamples } from '../../../../apps/core/reading/threads/suggestions.ts'

const url = 'https://shop.example/p/kettle'
const jsonLd = (value) => `<script type="application/ld+json">${JSON.stringify(value)}</script>`

async function suggest(html: string, examples, locale?: string) {
  const outcome = await suggestFromExamples({ page: { html, url }, examples, locale })
  if (outcome.kind === 'failed') throw new Error(outcome.message)
  return outcome.suggestions
}

function read(html: string, fields) {
  const outcome = extractFromText({ html, url, extract: { fields } })
  return outcome.kind === 'read' ? outcome.records[0] : outcome
}

describe('a rule from one page reads the next, with no warning', () => {
  test.each([
    [
      'a generated class',
      '<s>$60</s><b class="css-1x9k2 now">$49.90</b>',
      '<b>$3</b><s>$15</s><b class="css-7bq0z now">$12</b>',
    ],
    [
      'a class of CSS modules',
      '<b class="Buy_amount__x7Kq2">49.90</b>',
      '<b>3</b><b class="Buy_amount__9fJw1">12</b>',
    ],
    [
      'a class of jumbled letters',
      '<p class="cost"><b class="kXyZab">49.90</b></p>',
      '<b class="kXyZab">3</b><p class="cost"><b>12</b></p>',
    ],
    ["an id with the item's number", '<b id="price-1042">49.90</b>', '<b>3</b><b id="price-77">12</b>'],
    [
      'a test hook',
      '<b class="mt-2 bold" data-testid="buy">49.90</b>',
      '<b class="mt-2 bold">3</b><i data-testid="buy">12</i>',
    ],
    ['a bare data attribute', '<b data-product-price>49.90</b>', '<b>3</b><b data-product-price>12</b>'],
    [
      'a basket with the same total',
      '<div class="mini-cart"><b class="price">49.90</b></div><main><h1>Kettle</h1><b class="price">49.90</b></main>',
      '<div class="mini-cart"><b class="price">0.00</b></div><main><h1>Pan</h1><b class="price">12</b></main>',
    ],
    [
      'a tile with the same price',
      '<section><h2>You may also like</h2><b class="price">49.90</b></section><div class="buy"><b class="price">49.90</b></div>',
      '<section><h2>You may also like</h2><b class="price">5</b></section><div class="buy"><b class="price">12</b></div>',
    ],
    [
      'a sale that ends',
      '<p class="price"><del><b class="amount">$60</b></del><ins><b class="amount">$49.90</b></ins></p>',
      '<p class="price"><b class="amount">$12</b></p>',
    ],
    [
      'a sale that starts',
      '<p class="price"><b class="amount">$49.90</b></p>',
      '<p class="price"><del><b class="amount">$60</b></del><ins><b class="amount">$12</b></ins></p>',
    ],
    [
      'a former price that is the same',
      '<b class="old-price">49.90</b><b class="pay">49.90</b>',
      '<b class="old-price">15</b><b class="pay">12</b>',
    ],
    [
      'a label in a table',
      '<table><tr><th>Weight<td>2<tr><th>Price<td>49.90</table>',
      '<table><tr><th>Price<td>12<tr><th>Weight<td>3</table>',
    ],
    [
      'a label in a list',
      '<dl><dt>Weight<dd>2<dt>Preis:<dd>49,90 €</dl>',
      '<dl><dt>Preis:<dd>12,00 €<dt>Weight<dd>3</dl>',
    ],
    [
      'a part of a text',
      '<p class="terms">Deposit: $5. Price: $49.90 a day</p>',
      '<p class="terms">Deposit: $7. Price: $12 a day</p>',
    ],
    ['raised cents', '<b class="pay">$49<sup>90</sup></b>', '<b class="pay">$12<sup>00</sup></b>'],
    [
      'an attribute',
      '<button class="buy" data-price="49.90">Buy</button>',
      '<button class="buy" data-price="12">Buy</button>',
    ],
    [
      'embedded JSON',
      '<script>window.s = {"related":[{"price":49.9}],"item":{"P:1042":{"price":49.9}}}</script>',
      '<script>go()</script><script>window.s = {"related":[{"price":1}],"item":{"P:7777":{"price":12}}}</script>',
    ],
    ['JSON', '{"data":{"items":[{"cost":"49.90"}]}}', '{"data":{"items":[{"cost":"12"}]}}'],
    ['CSV', 'Name,Price\nKettle,49.90\n', 'Price,Name\n12,Pan\n'],
    [
      'XML',
      '<?xml version="1.0"?><item><n>3</n><g:price>49.90</g:price></item>',
      '<?xml version="1.0"?><item><g:price>12</g:price></item>',
    ],
    ['plain text', 'Case 7\nPrice: 49.90\n', 'Case 8\nDays: 3\nPrice: 12\n'],
  ])('%s', async (_, first, next) => {
    const { fields, warnings } = await suggest(first, { price: 49.9 })
    expect([read(first, fields), read(next, fields), warnings], JSON.stringify(fields)).toEqual([
      { price: 49.9 },
      { price: 12 },
      [],
    ])
  })

  test.each([
    [
      'sku',
      'K-17',
      '<p class="facts">SKU: K-17 | Steel</p>',
      '<p class="facts">New | SKU: P-2/B | Iron</p>',
      'P-2/B',
    ],
    [
      'brand',
      'Hobwright',
      '<b class="brand-hobwright maker">Hobwright</b>',
      '<b class="brand-acme maker">Acme</b>',
      'Acme',
    ],
    [
      'name',
      'Copper Kettle',
      '<title>Copper Kettle | Hob Shop</title>',
      '<title>Pan | Hob Shop</title>',
      'Pan',
    ],
    [
      'stock',
      'InStock',
      jsonLd({ '@type': 'Offer', availability: 'https://schema.org/InStock' }),
      jsonLd({ '@type': 'Offer', availability: 'http://schema.org/SoldOut' }),
      'SoldOut',
    ],
    [
      'reviews',
      132,
      '<p class="stars">4.5 of 5, 132 reviews</p>',
      '<p class="stars">3 of 5, 1,204 reviews</p>',
      1204,
    ],
    [
      'closes',
      '2025-04-01',
      '<p class="dates">Posted: 4 March 2025. Closes: 1 April 2025</p>',
      '<p class="dates">Posted: 5 May 2025. Closes: 30 June 2025</p>',
      '2025-06-30',
    ],
  ])('%s', async (field, example, first, next, value) => {
    const { fields, warnings } = await suggest(first, { [field]: example })
    expect([read(next, fields), warnings], JSON.stringify(fields)).toEqual([{ [field]: value }, []])
  })
})

describe('a pattern takes the whole value', () => {
  const terms = (text: string) =>
    `<p class="terms">All taxes are included, and we deliver in 3 days for $5. ${text}</p>`

  test.each([
    ['Price: ₹9,999 (12 months)', 9999, 'Price: ₹1,29,999 (12 months)', 129_999],
    ['Price: CHF 49.90 for 2', 49.9, 'Price: CHF 1’299.00 for 2', 1299],
    ['Price: 49,90 € for 2', 49.9, 'Price: 1\u202f299,00 € for 2', 1299],
    ['Price: $900 for 2', 900, 'Price: $1.2M for 2', 1_200_000],
    ['Price: 900 for 2', 900, 'Price: 1.5 million for 2', 1_500_000],
    ['Price: 900円', 900, 'Price: 2万5000円', 25_000],
    ['Price: 1.25 for 2', 1.25, 'Price: -2.50 for 2', -2.5],
    ['Price: 900 for 2', 900, 'Price: 12 14 are left', 12],
  ])('learned from %j as %j, it reads %j', async (first, price, next, value) => {
    const { fields } = await suggest(terms(first), { price })
    expect(read(terms(next), fields), JSON.stringify(fields)).toEqual({ price: value })
  })

  test.each([
    ['SKU: AB-100 | Brand: Hob', 'SKU: AB 200 XL | Brand: Hob', 'AB 200 XL'],
    ['SKU: AB-100 | Brand: Hob', 'SKU: | Brand: Hob | New', null],
    ['SKU: AB-100 Brand: Hob', 'SKU: AB 200 XL Brand: Hob', 'AB 200 XL'],
    ['SKU: AB-100. Made here', 'SKU: ÄB.2. Made here', 'ÄB.2'],
    ['SKU: AB-100 - Hob', 'SKU: AB-2 XL - Hob', 'AB-2 XL'],
  ])('learned from %j, it reads %j', async (first, next, sku) => {
    const { fields, warnings } = await suggest(terms(first), { sku: 'AB-100' })
    expect([read(terms(next), fields), warnings], JSON.stringify(fields)).toEqual([{ sku }, []])
  })

  test('or warns that it ends at a space', async () => {
    const { warnings } = await suggest(terms('SKU: AB-100 steel'), { sku: 'AB-100' })
    expect(warnings).toMatchObject([{ code: 'weak_rule', message: expect.stringMatching(/ends at a space/) }])
  })
})

describe('of places that are alike on one page, the right one is read on the next', () => {
  const offers = (lowPrice, highPrice) =>
    jsonLd({ '@type': 'Product', offers: { '@type': 'AggregateOffer', highPrice, lowPrice } })
  const data = (product) =>
    `<script type="application/json" id="data">${JSON.stringify({ product })}</script>`
  const split = (whole, cents) =>
    `<span class="buy"><span class="price-whole">${whole}<i>.</i></span><span class="price-fraction">${cents}</span></span>`
  const rows = (...cells) =>
    `<table>${cells.map(([label, value]) => `<tr><th>${label}<td>${value}`).join('')}</table>`
  const stock = (available) =>
    `<p class="state">${available ? 'In stock' : 'Sold out'}</p>${data({ taxable: true, available })}`

  test.each([
    ['the lowest of several offers', { price: 20 }, offers(20, 20), offers(10, 30), 10],
    [
      'a final price',
      { price: 20 },
      data({ basePrice: { value: 20 }, finalPrice: { value: 20 } }),
      data({ basePrice: { value: 30 }, finalPrice: { value: 10 } }),
      10,
    ],
    [
      'nothing, where a regular price has become the old one',
      { price: 20 },
      '<div class="price-box"><span class="regular-price"><b class="price">$20</b></span></div>',
      '<div class="price-box"><p class="old-price"><b class="price">$30</b></p><p class="special-price"><b class="price">$10</b></p></div>',
      null,
    ],
    [
      'not a price that is named as one per unit',
      { preis: 2.49 },
      '<b class="grundpreis">2,49 €</b><b class="zahlen">2,49 €</b>',
      '<b class="grundpreis">2,00 €</b><b class="zahlen">9,99 €</b>',
      9.99,
    ],
    [
      'not a price that is followed by a unit',
      { price: 2.49 },
      '<b class="price">2,49 € / kg</b><b class="pay">2,49 €</b>',
      '<b class="price">2,00 € / kg</b><b class="pay">9,99 €</b>',
      9.99,
    ],
    [
      'a regular price, if the field asks for it',
      { regularPrice: 20 },
      data({ finalPrice: 20, regularPrice: 20 }),
      data({ finalPrice: 10, regularPrice: 30 }),
      30,
    ],
    ['a price with its cents', { price: 49 }, split('49', '00'), split('19', '95'), 19.95],
    [
      'a whole label',
      { weight: 1.8 },
      rows(['Weight', '1.8 kg']),
      rows(['Weight of battery', '0.4 kg'], ['Shipping Weight', '3 kg'], ['Weight', '2.5 kg']),
      2.5,
    ],
    ['a yes that can become a no', { inStock: true }, stock(true), stock(false), false],
  ])('%s', async (_, examples, first, next, value) => {
    const { fields } = await suggest(first, examples)
    expect(Object.values(read(next, fields)), JSON.stringify(fields)).toEqual([value])
  })
})

test('structured data comes first, by the name that fits the field', async () => {
  const product = {
    '@type': 'Product',
    name: 'Kettle',
    aggregateRating: { ratingValue: 5 },
    offers: { price: '5.00', priceCurrency: 'EUR' },
  }
  const html = `${jsonLd([{ '@type': 'WebPage', name: 'Kettle' }, product])}<meta property="og:site_name" content="Hob"><h1>Kettle</h1><b class="price">5 €</b><i class="shop">Hob</i>`
  expect(
    (await suggest(html, { name: 'Kettle', price: 5, rating: 5, currency: 'EUR', site: 'Hob' })).fields,
  ).toEqual({
    name: { schema: 'Product.name' },
    price: { schema: 'Product.offers.price', type: 'number' },
    rating: { schema: 'Product.aggregateRating.ratingValue', type: 'number' },
    currency: { schema: 'Product.offers.priceCurrency' },
    site: { meta: 'og:site_name' },
  })
})

test.each([
  ['49.90', '<b class="v">49,90 €</b>', 49.9],
  ['49,90 €', '<b class="v">$49.90</b>', 49.9],
  ['1.299,00 €', '<html lang="de"><b class="v">1.299 €</b>', 1299],
  ['1,299', '<html lang="fr"><b class="v">1 299 €</b>', 1299],
  [85000, '<b class="v">٨٥٠٠٠</b>', 85000],
  [0, '<b class="v">Free</b>', 0],
  ['00417', '<b class="v">00417</b>', '00417'],
  [" copper   KETTLE's ", '<b class="v">Copper\n Kettle’s</b>', 'Copper Kettle’s'],
  ['Tea & Co', jsonLd({ '@type': 'Product', name: 'Tea &amp; Co' }), 'Tea & Co'],
  ['Report 4 March 2025', '<b class="v">Report 4 March 2025</b>', 'Report 4 March 2025'],
  ['March 4, 2025', '<html lang="es"><b class="v">4 de marzo de 2025</b>', '2025-03-04'],
  ['4 March 2025', '<time datetime="2025-03-04T23:30:00-08:00">Yesterday</time>', '2025-03-04'],
  [
    '2025-03-04T09:30:00Z',
    '<meta name="date" content="2025-03-04T10:30:00+01:00">',
    '2025-03-04T09:30:00.000Z',
  ],
  [false, '<dl><dt>Remote<dd>No</dl>', false],
  [true, '<input type="checkbox" name="v" checked>', true],
  ['https://shop.example/k.jpg', '<img class="photo" src="/k.jpg">', 'https://shop.example/k.jpg'],
  ['/manual.pdf', '<a class="v" href="../manual.pdf">PDF</a>', 'https://shop.example/manual.pdf'],
  [['red', 'Blue'], '<li>Home</li><ul class="v"><li>Red<li>Blue</ul>', ['Red', 'Blue']],
  [['Red', 'Blue'], '<p class="v">Red, Blue</p>', ['Red', 'Blue']],
  [[38, 40], '{"sizes":[{"eu":38},{"eu":40}]}', [38, 40]],
  [
    ['/a.jpg', '/b.jpg'],
    jsonLd({ '@type': 'Product', image: ['/a.jpg', '/b.jpg'] }),
    ['https://shop.example/a.jpg', 'https://shop.example/b.jpg'],
  ],
])('the example %j is found in %j', async (example, html, value) => {
  const { fields, values } = await suggest(html, { value: example })
  expect([values, read(html, fields)]).toEqual([{ value }, { value }])
})

test('a locale decides a number that reads two ways', async () => {
  const html = '<b class="price">1.299 €</b>'
  expect((await suggest(html, { price: 1.299 }, 'en')).fields).toEqual({
    price: { css: '.price', type: 'number' },
  })
})

test.each([
  ['<div><p>1</p><p>49.90</p></div>', 49.9, 'weak_rule', /position/],
  ['<del class="price">49.90</del>', 49.9, 'weak_rule', /struck through/],
  ['<div class="related"><b class="price">49.90</b></div>', 49.9, 'weak_rule', /related items/],
  ['<b class="price">49.90</b><b class="price">3</b>', 49.9, 'weak_rule', /takes the first/],
  ['<b class="count">5</b>', 5, 'weak_rule', /by chance/],
  ['<ul class="price"><li>11<li>12<li>13</ul>', [11, 12], 'weak_rule', /more entries/],
  ['<b class="one">49.90</b><b class="other">49.90</b>', 49.9, 'ambiguous', /Several different places/],
  [
    '<b class="pay price">2.49</b><b class="unit-price">2.49</b>',
    2.49,
    'ambiguous',
    /Several different places/,
  ],
  ['<b class="regular-price">49.90</b>', 49.9, 'weak_rule', /regular or highest/],
  ['<b class="price">$49.90 / kg</b>', 49.9, 'weak_rule', /per unit/],
  ['<dl><dt>\n  Price <dd>49.90</dl>', 49.9, 'weak_rule', /longer label/],
  ['<b class="price">149.90</b>', 49.9, 'not_found', /"price" has no rule/],
  ['<h1>Red</h1><img alt="Blue">', ['Red', 'Blue'], 'not_found', /no one rule/],
  ['<b>In stock</b>', true, 'not_found', /yes or no/],
  ['<b class="mail">ann.lee@mail.example</b>', 'ann.lee@mail.example', 'personal_data', /personal data/],
])('%j with %j is warned of', async (html, price, code, cause) => {
  const { warnings } = await suggest(html, { price })
  expect(warnings).toEqual([{ field: 'price', code, message: expect.stringMatching(cause) }])
})

test('an example for which no time is left is named', async () => {
  const outcome = await suggestFromExamples({ page: { html: '<b>12</b>', url }, examples: { price: 12 } }, 0)
  expect(outcome).toMatchObject({ suggestions: { warnings: [{ field: 'price', code: 'not_tried' }] } })
})

test('names that tools make are told from those that people choose', () => {
  const chosen = [
    'price',
    'productTitle',
    'pdp-price__now',
    'ProductId',
    'skuNo',
    'js-buy',
    'priceblock_ourprice',
  ]
  const made = ['css-abcdef', 'sc-bdVaJa', 'kXyZab', 'eWqPtr', '_3xK9a', 'item-1042', 'x1lliihq', 'ember42']
  expect([...chosen, ...made].filter(isChosenName)).toEqual(chosen)
})

test('a suggested rule is valid and reads its example, and a value that stands alone is always found', async () => {
  const name = fc.constantFrom(
    'price',
    'css-1x9k2',
    'a b',
    'md:w-1/2',
    'x"y',
    'old',
    'related',
    '7up',
    'é',
    '',
  )
  const box = fc.record({
    tag: fc.constantFrom('div', 'span', 'section', 'del', 'x-y'),
    key: fc.constantFrom('class', 'id', 'data-testid'),
    name,
    label: fc.constantFrom('', '<b>Size (EU):</b>', '<i>a\\"b:</i>', '<p>7</p>'),
  })
  const value = fc.oneof(
    fc.integer({ min: 0, max: 99_999 }).map((cents) => cents / 100),
    fc.stringMatching(/^[A-Z][a-z]{3,8}( [a-z(.*]{2,6})?$/),
  )
  const escaped = (text: string) => text.replaceAll('"', '&quot;')
  const property = fc.asyncProperty(
    fc.array(fc.tuple(value, fc.array(box, { minLength: 1, maxLength: 3 })), { minLength: 1, maxLength: 4 }),
    async (items) => {
      const parts = items.map(([shown, boxes]) =>
        boxes.reduce(
          (inner, { tag, key, name, label }) => `${label}<${tag} ${key}="${escaped(name)}">${inner}</${tag}>`,
          String(shown),
        ),
      )
      const html = `<body>${parts.join('<hr>')}`
      const examples = Object.fromEntries(items.map(([shown], index) => [`field${index}`, shown]))
      const { fields } = await suggest(html, examples)
      expect([extractProblem({ fields }), read(html, fields)]).toEqual([null, examples])
    },
  )
  await fc.assert(property, { seed: 11, numRuns: 150 })
})
