import { describe, expect, test } from 'vitest'
import { block, fromHtml } from './pages.ts'

describe('product', () => {
  const read = (html, options?) => fromHtml(html, { preset: 'product' }, options)[0]
  const page = (inner) =>
    `<title>Steel kettle | Shop</title><nav>Basket: $0.00. Mugs from $3</nav><main><h1>Steel kettle</h1>${inner}</main>`
  const kettle = (more) => block({ '@type': 'Product', name: 'Steel kettle', ...more })

  test('reads structured data first', () => {
    const offers = { price: '24.50', priceCurrency: 'eur', availability: 'http://schema.org/PreOrder' }
    const html =
      kettle({ sku: 501, gtin13: '2000000000015', brand: { name: 'Acme' }, offers }) +
      page('<p>$9</p><p>SKU: X-1</p><p>Sold out</p>')
    expect(read(html)).toEqual({
      name: 'Steel kettle',
      price: 24.5,
      currency: 'EUR',
      sku: '501',
      gtin: '2000000000015',
      brand: 'Acme',
      availability: 'PreOrder',
    })
  })

  test('then meta tags', () => {
    const tags = {
      'product:price:amount': '24.50',
      'product:price:currency': 'GBP',
      'product:availability': 'out of stock',
      'product:brand': 'Acme',
    }
    const head = Object.entries(tags).map(
      ([name, content]) => `<meta property="${name}" content="${content}">`,
    )
    expect(read(head.join('') + page('<p>$9</p>'))).toMatchObject({
      price: 24.5,
      currency: 'GBP',
      brand: 'Acme',
      availability: 'OutOfStock',
    })
  })

  test('then what the page shows', () => {
    const details =
      '<table><tr><th>Marke<td>Acme<tr><th>Art.-Nr.<td>WK-17<tr><th>EAN<td>2000000000015</table>'
    expect(read(page(`<p>1.024,50 €</p><p>Auf Lager</p>${details}`))).toEqual({
      name: 'Steel kettle',
      price: 1024.5,
      currency: 'EUR',
      sku: 'WK-17',
      gtin: '2000000000015',
      brand: 'Acme',
      availability: 'InStock',
    })
  })

  test.each([
    '<p><s>$30.00</s> $24.50</p>',
    '<p style="text-decoration: line-through">$30.00</p><p>$24.50</p>',
    '<p class="oldPrice">$30.00</p><p>$24.50</p>',
    '<p class="a1">$30.00</p><p class="a2">$24.50</p>',
    '<p>Was $30.00, now $24.50. Save $5.50</p>',
    '<p>Free shipping over $20</p><p>$24.50</p><p>or $8.17/month</p>',
    '<p>$24.50</p><p>Delivery: $9.90</p>',
    '<p>$20.42 excl. VAT</p><p>$24.50 incl. VAT</p>',
    '<p class="price">$24<sup>50</sup></p>',
    '<p class="price">24.50</p>',
    '<meta itemprop="price" content="24.50">',
    '<p class="price-old">$24.50</p>',
    '<p hidden class="price">$19</p><p>$24.50</p>',
    '<div class="related-products"><p class="price">$19</p></div><p>$24.50</p>',
    '<section><h2>You may also like</h2><p class="price">$19</p></section><p>$24.50</p>',
  ])('finds the current price in %s', (html) => expect(read(page(html)).price).toBe(24.5))

  test("a product without a price does not take a recommended one's", () => {
    const shelf = ['Mug', 'Pot'].map(
      (name) =>
        `<li itemscope itemtype="https://schema.org/Product"><b itemprop="name">${name}</b> <i itemprop="price">$9</i>`,
    )
    expect(
      read(page(`<p>Currently unavailable</p><h2>Similar items</h2><ul>${shelf.join('')}</ul>`)),
    ).toMatchObject({ name: 'Steel kettle', price: null, availability: 'OutOfStock' })
  })

  test('a zero price gives way to the one shown', () => {
    expect(read(kettle({ offers: { price: 0 } }) + page('<p>$24.50</p>')).price).toBe(24.5)
    expect(read(kettle({ offers: { price: 0 } }) + page('')).price).toBe(0)
  })

  test('a declared price copied from the display keeps its thousands', () => {
    const declared = `<html lang=es>${kettle({ offers: { price: '1.024' } })}`
    expect(read(declared + page('<p>1.024 €</p>')).price).toBe(1024)
    expect(read(declared + page('<p>1,024 €</p>')).price).toBe(1.024)
  })

  test('variants are in stock if any is, unless the address picks one', () => {
    const offers = [
      { price: 5, availability: 'InStock', url: '?size=s' },
      { price: 7, availability: 'SoldOut', url: '?size=l' },
    ]
    expect(read(kettle({ offers: offers.toReversed() })).availability).toBe('InStock')
    expect(read(kettle({ offers }), { url: 'https://shop.example/k?size=l' })).toMatchObject({
      price: 7,
      availability: 'OutOfStock',
    })
  })

  test("an address that picks a variant of a group gives that variant's codes", () => {
    const variant = (sku, price) => ({ '@type': 'Product', sku, offers: { price, url: `/k?v=${sku}` } })
    const html = block({
      '@type': 'ProductGroup',
      name: 'Kettle',
      hasVariant: [variant('S1', 5), variant('L2', 7)],
    })
    expect(read(html, { url: 'https://shop.example/k?v=L2' })).toMatchObject({
      name: 'Kettle',
      price: 7,
      sku: 'L2',
    })
  })

  test.each([
    ['<p>Référence : AB-123</p>', 'AB-123'],
    ['<p>Артикул <b>77105</b></p>', '77105'],
    ['<p>商品番号：K900</p>', 'K900'],
    ['<dl><dt>Item no.</dt><dd>004.5</dd></dl>', '004.5'],
    ['<p class="sku">K900</p>', 'K900'],
    ['<p>Use code: SAVE10</p>', null],
    ['<p>SKU: N/A</p>', null],
    ['<footer>Reg. code: 55512</footer>', null],
  ])('the code in %s is %s', (html, sku) => expect(read(page(`<p>$5</p>${html}`)).sku).toBe(sku))

  test('a declared code that buyers never see gives way to the one that they order by', () => {
    expect(read(kettle({ sku: '90017' }) + page('<p>Product code: K900</p>')).sku).toBe('K900')
    expect(read(kettle({ sku: '90017' }) + page('<p>Product code: K900</p><p>90017</p>')).sku).toBe('90017')
  })

  test("the address gives a code only on a product's page", () => {
    const url = 'https://shop.example/kettle-4471902.html'
    expect(read(page('<p>$5</p>'), { url }).sku).toBe('4471902')
    expect(read('<h1>Our story</h1>', { url })).toMatchObject({ sku: null, price: null, availability: null })
  })

  test.each([
    ['<p>Agotado</p>', 'OutOfStock'],
    ['<p>Not in stock</p>', 'OutOfStock'],
    ['<p>Нет в наличии</p>', 'OutOfStock'],
    ['<p>Only 3 left in stock</p>', 'InStock'],
    ['<ul class="sizes"><li>Sold out</ul><button>Add to basket</button>', 'InStock'],
    ['<p>We refund you if it is out of stock</p>', null],
    ['<button disabled>Add to cart</button>', null],
  ])('%s means %s', (html, availability) => expect(read(page(html)).availability).toBe(availability))

  test("a dollar is the dollar of the page's country", () => {
    expect(read(`<html lang=en-CA>${page('<p>$5</p>')}`).currency).toBe('CAD')
  })

  test('with each, it reads every entry of a listing', () => {
    const html =
      '<h1>Kettles</h1><ul><li><a href="/a"><h3>Steel</h3><p>£20</p></a><li><h3>Glass</h3><p><s>£40</s> £30</p><p>Sold out</p></ul>'
    expect(fromHtml(html, { preset: 'product', each: 'li' })).toMatchObject([
      { name: 'Steel', price: 20, availability: null },
      { name: 'Glass', price: 30, availability: 'OutOfStock' },
    ])
  })
})
