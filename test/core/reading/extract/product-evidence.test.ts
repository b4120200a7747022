import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { stockInWords } from '../../../../apps/core/reading/extract/presets/product/stock-wording.ts'
import { block, extraction } from './pages.ts'

const read = (inner, offers?, rules = {}) => {
  const declared = offers ? block({ '@type': 'Product', name: 'Oak stool', offers }) : ''
  const html = `<html lang=en><title>Oak stool | Joinery</title>${declared}<main><h1>Oak stool</h1>${inner}</main>`
  const { records, warnings } = extraction(html, { preset: 'product', ...rules })
  return { ...records[0], warned: warnings.some(({ code }) => code === 'unsure_value') }
}
const BUY = '<button>Add to basket</button>'
const notes = (count) => '<p>A note on care</p>'.repeat(count)

describe('a declared price against the page', () => {
  test.each([
    ['a sale', '<p><s>£90</s> £72</p>', { price: 90 }, 72, false],
    ['a sale in words', '<p>Was £90.00</p><p>Now £72.00</p>', { price: 90 }, 72, false],
    ['a sale by class', '<p class=price>£90</p><p class=special-price>£72</p>', { price: 90 }, 72, false],
    [
      'a sale in unknown words',
      '<p class=price>Was £90</p><p class=price>This week <b>£72</b></p>',
      { price: 90 },
      72,
      true,
    ],
    ['tax beside it', '<p>£60.00 ex VAT £72.00 inc VAT</p>', { price: 60 }, 72, false],
    ['tax labels first', '<p>Excl. VAT: £60.00 Incl. VAT: £72.00</p>', { price: 60 }, 72, false],
    ['declared net', `<p>£72.00</p>${BUY}`, { price: 60, valueAddedTaxIncluded: false }, 72, false],
    ['pence', '<p class=price>£72.00</p>', { price: 7200 }, 72, false],
    ['too many places', '<p class=price>£72.00</p>', { price: '71.9988' }, 72, false],
    ['within a range', '<p class=price>£72.00</p>', { lowPrice: 50, highPrice: 80 }, 72, false],
    ['nowhere shown', '<p class=price>£72.00</p>', { price: 33 }, 72, true],
    [
      'a second, unexplained price',
      '<p class=price>£72.00</p><p class=price>£65.00</p>',
      { price: 72 },
      72,
      true,
    ],
    [
      "a members' price",
      '<p class=price>£72.00</p><p class=price>Members: £65.00</p>',
      { price: 72 },
      72,
      false,
    ],
    [
      'a price left to a script',
      '<p class=price></p><p>Free delivery over £50</p>',
      { price: 72 },
      72,
      false,
    ],
    [
      'a figure in a sentence',
      '<p>It won a prize for the best stool that costs less than £100 in 2024.</p>',
      { price: 72 },
      72,
      false,
    ],
    ['a used one first', '', [{ price: 30, itemCondition: 'UsedCondition' }, { price: 72 }], 72, false],
    ['the size that is shown', '<p>£72</p>', [{ price: 55 }, { price: 72 }], 72, false],
  ])('%s', (_, html, offers, price, warned) => expect(read(html, offers)).toMatchObject({ price, warned }))

  test('a shown price brings its own currency', () => {
    expect(read('<p class=price>€80.00</p>', { price: 72, priceCurrency: 'GBP' })).toMatchObject({
      price: 80,
      currency: 'EUR',
      warned: true,
    })
    expect(read('<p><s>$90</s> $72</p>', { price: 90, priceCurrency: 'CAD' })).toMatchObject({
      price: 72,
      currency: 'CAD',
    })
  })

  test('a price that is given is always one that the page declares or shows', () => {
    const amount = fc.integer({ min: 100, max: 99_999 }).map((pence) => pence / 100)
    const frames = [
      '<p>#</p>',
      '<del>#</del>',
      '<p class=price>#</p>',
      '<p>Save #</p>',
      '<p># ex VAT</p>',
      '<aside>#</aside>',
    ]
    fc.assert(
      fc.property(
        amount,
        fc.array(fc.tuple(fc.constantFrom(...frames), amount), { maxLength: 4 }),
        (declared, shown) => {
          const html = shown.map(([frame, value]) => frame.replace('#', `£${value.toFixed(2)}`)).join(' ')
          expect([declared, ...shown.map(([, value]) => value)]).toContain(
            read(html, { price: declared }).price,
          )
        },
      ),
      { seed: 7, numRuns: 200 },
    )
  })
})

describe('a price that is only shown', () => {
  const tile =
    '<div><a href=/wax><img src=w.jpg></a><a href=/wax>Wax</a><p class=price>£6</p><button>Add to basket</button></div>'

  test.each([
    ['in an aside', `<aside><p class=price>£72</p>${BUY}</aside>`],
    ['far below the heading', `${notes(150)}<p>£72</p>${BUY}`],
    ["after another product's tile", `${tile}<p>£72</p>${BUY}`],
    [
      'after an extra to tick',
      `<div><label><input type=checkbox> Wax <b class=price>£6</b></label></div><p>£72</p>`,
    ],
    ['after accessories', `<section><h2>Accessories</h2><p class=price>£6</p></section><p>£72</p>`],
    ['after a sidebar', `<aside><p class=price>£6</p></aside><p class=price>£72</p>${BUY}`],
    ['after a used one', '<p>Used from £40</p><p>£72</p>'],
    ['under a note on delivery', '<p>Free delivery</p><p>£72</p>'],
    ['as a range', '<p>£72 – £95</p>'],
  ])('%s', (_, html) => expect(read(html)).toMatchObject({ price: 72, warned: false }))

  test("a tile's price is not taken for a product that has none", () => {
    expect(read(`<p>Sold out</p>${notes(12)}${tile}`)).toMatchObject({
      price: null,
      availability: 'OutOfStock',
    })
  })

  test('two that are as likely are warned of', () => {
    expect(read('<p class=price>£72</p><p class=price>£95</p>').warned).toBe(false)
    expect(read(`<p class=price>£72</p>${notes(1)}<p class=price>£95</p>`, undefined).price).toBe(72)
    expect(read(`${notes(20)}<p class=price>£72</p>${notes(4)}<p class=price>£95</p>`).warned).toBe(true)
  })
})

describe('a lower figure beside the price', () => {
  const price = '<p class=price>£72.00</p>'
  const regular = '<p class=price><span class=visually-hidden>Regular price</span> <span>£72.00</span></p>'

  test.each([
    [
      'the lowest of 30 days',
      `${price}<p class=price>Lowest price in the 30 days before the sale: £65.00</p>`,
    ],
    [
      'the same under its label',
      `${price}<dl class=price><dt>Niedrigster Preis der letzten 30 Tage:<dd>£65.00</dl>`,
    ],
    ['a price per unit, sign last', '<p class=price>72,00 €</p><p class=price>36,00 € / kg</p>'],
    ['an instalment in unknown words', `${price}<p class=price>or £24.00 three times over</p>`],
    ['a fee', `${price}<p class=price>with a £30.00 set-up fee</p>`],
    ['a subscription', `${price}<p class=price>Subscribe: <s>£72.00</s> <b>£61.00</b></p>`],
    ['a price for members of a club', `${regular}<p class=price>Club price: £60.00</p>`],
    [
      'a class that tells of a list price',
      '<p class="price with-list-price">£72.00</p><p class=price>Wax £30.00</p>',
    ],
    ['the net price, before the gross in brackets', '<p class=price>£60.00 (£72.00 inc VAT)</p>'],
  ])('%s is not taken', (_, html) => {
    expect(read(html + BUY, { price: 72 })).toMatchObject({ price: 72, warned: false })
    expect(read(html + BUY).price).toBe(72)
  })

  test.each([
    ['an extra under a regular price', `${regular}<p>Engraving <b class=money>£25.00</b></p>`],
    ['a price for large orders', `${price}<table class=prices><tr><td>10 - 49<td>£65.00</table>`],
    ['a net price by its class', `${price}<p class=price-excluding-tax>£60.00</p>`],
    ['a small extra, where a script gives the price', '<p>Gift wrap £5.00</p>'],
  ])('%s leaves the declared one', (_, html) =>
    expect(read(html + BUY, { price: 72 })).toMatchObject({ price: 72, warned: false }),
  )

  test.each([
    '<p class=price>Regular price £90.00</p><p class=price>£72.00</p>',
    '<p class=price>£90.00</p><p class=discount-price>£72.00</p>',
    '<p class=price>£90.00 / piece £72.00 / piece</p>',
    '<p class=price>£90.00</p><p class=price>From <b>£72.00</b> incl. VAT</p>',
  ])('is still a reduction in %s', (html) => expect(read(html).price).toBe(72))

  test('a reduction further down does not replace a price that is still asked', () => {
    const html = `${price}${notes(4)}<p class=sale-price><s>£72.00</s> £61.00</p>${BUY}`
    expect(read(html, { price: 72 }).price).toBe(72)
  })

  test('a declared price that is struck through is never given in silence', () => {
    const html = '<p class=price>Save 20% <b>£72.00</b> <s>£90.00</s></p>'
    expect(read(html, { price: 90 }).warned).toBe(true)
  })
})

describe('"sold out" that is not said of the product', () => {
  const form = (label, state = '') =>
    `<form action=/cart/add><button type=submit ${state}>${label}</button></form>`

  test.each([
    ['a review', '<ol class=reviews><li><div><p>Always sold out</p></div></ol>'],
    ['a description', '<div class=description><p>It is often sold out.</p></div>'],
    ['a sentence that runs on', `<p>Sold out in a week last spring</p>${BUY}`],
    ['a picture', '<p>Photo currently unavailable</p>'],
    ['a question', '<p>Sold out?</p>'],
    ['an option', `<label>Tall <span>Sold out</span></label>${BUY}`],
    ['a size', '<ul class=sizes><li><span><button disabled>Tall <b>Sold out</b></button></span></ul>'],
    ['a part of a set', `<table><tr><td><a href=/seat>Seat</a><td>Out of stock</table>${BUY}`],
    ['a way to collect it', `<p>Pickup</p><p>Unavailable</p>${BUY}`],
    ['a way to send it', `<p>Express delivery is currently unavailable</p>${BUY}`],
    ['one of two labels in a line', `<p><span>In stock</span><span>Sold out</span></p>${BUY}`],
    ['a badge over a button in unknown words', `<p class=badge>Sold out</p>${form('Make it mine')}`],
  ])('%s', (_, html) => {
    expect(read(html, { availability: 'InStock' })).toMatchObject({ availability: 'InStock', warned: false })
    expect(read(html).availability).not.toBe('OutOfStock')
  })

  test.each([
    '<p>Sold out. Tell me when it is back</p>',
    '<div class=description><p>Sold out</p></div>',
    `<div class=variant-picker><div>${form('Sold out', 'disabled')}</div></div>`,
  ])('but %s is', (html) => expect(read(html).availability).toBe('OutOfStock'))

  test.each([
    '<button class=add-to-cart disabled>Choose a size</button>',
    '<div><select></select></div><button disabled>Add to cart</button>',
  ])('the button in %s waits for a choice', (html) =>
    expect(read(html, { availability: 'InStock' })).toMatchObject({ availability: 'InStock', warned: false }),
  )

  test("in a listing, a label inside the entry's link counts", () => {
    const html = '<ul><li><a href=/stool><h2>Oak stool</h2><p>£72</p><p>Sold out</p></a></ul>'
    expect(extraction(html, { preset: 'product', each: 'li' }).records).toMatchObject([
      { availability: 'OutOfStock' },
    ])
  })
})

describe('stock', () => {
  test.each([
    'No longer in stock',
    "Sorry, this isn't in stock",
    'Not yet in stock',
    '0 in stock',
    '0 items left',
    'In stock: 0',
    'In stock: no',
    'Stock (0)',
    'Back in stock soon',
    'Availability: Out of stock',
    'Pas en stock',
    'Plus en stock',
    "Ce produit n'est plus en stock",
    'Nicht mehr auf Lager',
    'Nicht sofort lieferbar',
    'Bald wieder auf Lager',
    'No hay existencias',
    'Non in magazzino',
    'Não está em estoque',
    'Niet meer op voorraad',
    'Inte i lager',
    'Finns ej i lager',
    'Ikke lenger på lager',
    'Ei ole varastossa',
    'Ei ole laos',
    'Nie ma w magazynie',
    'Není momentálně skladem',
    'Skladem 0 ks',
    'Ni več na zalogi',
    'Nincs készleten',
    'Nu este în stoc',
    'Товара нет в наличии',
    'Stokta yok',
    'Không còn hàng',
    '在庫なし',
    '没有现货',
    '재고 없음',
  ])('%s is out of stock', (text) => expect(stockInWords(text)).toBe('OutOfStock'))

  test.each([
    '10 in stock',
    'In stock: 20',
    'Not many in stock',
    'In stock, no waiting',
    'In stock, delivery expected on Friday',
    'Back in stock!',
    'In stock: 0.5 m',
    'Plus de 10 en stock',
    'Nu op voorraad',
    'Nu i lager',
    'Wieder auf Lager',
    'Skladem 10 ks',
    'Hay existencias',
    '在庫あり',
  ])('%s is in stock', (text) => expect(stockInWords(text)).toBe('InStock'))

  test.each([
    ['<table><tr><th>In stock<td>No</table>', null, 'OutOfStock', false],
    ['<p>Email me when it is back in stock</p>', null, null, false],
    ['<p>Available on backorder</p>', null, 'BackOrder', false],
    [`<p class=d-none>Sold out</p>${BUY}`, null, 'InStock', false],
    [`<p class=badge>Sold out</p>${BUY}`, null, 'InStock', false],
    [`<p>Sold out</p><p>In stock</p>${BUY}`, null, 'InStock', false],
    ['<p>In stock</p><p>Sold out</p><button disabled>Add to cart</button>', null, 'OutOfStock', false],
    ['<button class=add-to-cart>Lisa korvi</button>', null, 'InStock', false],
    ['<button class=add-to-cart>Sold out</button>', null, 'OutOfStock', false],
    [`<p>Sold out</p>${BUY}`, null, 'OutOfStock', true],
    ['<p>Sold out</p><button disabled>Add to cart</button>', 'InStock', 'OutOfStock', false],
    ['<button class=sold-out aria-disabled=true>Add to cart</button>', 'InStock', 'OutOfStock', false],
    ['<p>Sold out</p>', 'InStock', 'OutOfStock', true],
    [`<p>Sold out</p>${BUY}`, 'InStock', 'InStock', true],
    ['<button disabled>Add to cart</button>', 'InStock', 'InStock', true],
    ['<form><select></select><button disabled>Add to cart</button></form>', 'InStock', 'InStock', false],
    [`<p>In stock</p>${BUY}`, 'OutOfStock', 'InStock', true],
  ])('%s, declared %s, is %s', (html, declared, availability, warned) => {
    expect(read(html, declared && { availability: declared })).toMatchObject({ availability, warned })
  })
})

describe('codes and names', () => {
  const at = (url, inner = '') =>
    extraction(`<h1>Oak stool</h1><p>£72</p>${inner}`, { preset: 'product' }, { url }).records[0].sku

  test('a date or an order number is no SKU', () => {
    for (const path of [
      'stool-20250314',
      '202503141230.html',
      'stool_14032025',
      'orders/7731902',
      'order-7731902',
    ])
      expect(at(`https://shop.example/${path}`)).toBeNull()
    expect(at('https://shop.example/stool', '<p>Order number: 7731902</p>')).toBeNull()
    expect(at('https://shop.example/stool', '<p>Order code: 7731902</p>')).toBe('7731902')
  })

  test.each([
    '<h1>Oak stool <span class=price>£72</span></h1>',
    '<h1><b>Oak</b><span>stool</span></h1>',
    '<h1><i itemprop=brand>Joinery</i><i itemprop=name>Oak stool</i></h1>',
    '<title>Oak stool | Joinery</title>',
  ])('the name in %s', (html) =>
    expect(extraction(html, { preset: 'product' }).records[0].name).toBe('Oak stool'),
  )
})

describe('extras', () => {
  const extras = ['listPrice', 'seller', 'condition', 'image']

  test('are read from the offer', () => {
    const priceSpecification = { priceType: 'https://schema.org/ListPrice', price: 90 }
    const offer = {
      price: 72,
      priceSpecification,
      seller: { name: 'Joinery' },
      itemCondition: 'https://schema.org/RefurbishedCondition',
      image: '/s.jpg',
    }
    expect(read('', offer, { extras })).toMatchObject({
      listPrice: 90,
      seller: 'Joinery',
      condition: 'Refurbished',
      image: 'https://shop.example/s.jpg',
    })
  })

  test('or from the page', () => {
    const html =
      '<img alt=Logo src=/l.png><img alt="Oak stool, front" src=/s.jpg><p><s>£90</s> £72</p><p>Sold by <a href=/j>Joinery</a></p><p>Condition: Like new</p>'
    expect(read(html, undefined, { extras })).toMatchObject({
      price: 72,
      listPrice: 90,
      seller: 'Joinery',
      condition: 'Used',
      image: 'https://shop.example/s.jpg',
    })
  })

  test('the end of a range is no list price', () => {
    expect(read('<p>£72 – £95</p>', undefined, { extras }).listPrice).toBeNull()
  })
})
