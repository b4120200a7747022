import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import {
  isPaywalled,
  schemaTypes,
} from '../../../../../apps/core/reading/extract/structured-data/structured-data.ts'
import { parseHtml } from '../../../../../apps/core/reading/html/parse.ts'
import { block, field, fromHtml } from '../pages.ts'

const PRICE = { schema: 'Product.offers.price', type: 'number' }
const product = (price, more = {}) => ({ '@type': 'Product', offers: { price }, ...more })
const offering = (offers) => ({ '@type': 'Product', offers })

describe('JSON-LD', () => {
  test.each([
    ['a list', [{ '@type': 'Organization' }, [product(42)]]],
    [
      'a graph with several types',
      { '@graph': [{ ...product(42), '@type': ['Thing', 'http://schema.org/Product'] }] },
    ],
    ['a subtype', { ...product(42), '@type': 'Car' }],
    ['prefixes and other cases', { '@type': 'schema:product', 'schema:offers': { Price: '42' } }],
    ['value and list objects', offering({ '@list': [{ price: { '@value': '42.00' } }] })],
    ['a reference', [offering({ '@id': '_:o' }), { '@id': '_:o', '@type': 'Offer', price: 42 }]],
    ['a reference as a string', [offering('#o'), { '@id': '#o', price: 42 }]],
    ['a relative reference', [offering({ '@id': '#o' }), { '@id': 'https://shop.example/k#o', price: 42 }]],
    [
      'one node in two parts',
      [
        { '@id': '#p', '@type': 'Product' },
        { '@id': '#p', offers: { price: 42 } },
      ],
    ],
    ['an aggregate offer', offering({ '@type': 'AggregateOffer', lowPrice: 42, highPrice: 60 })],
    ['offers in an aggregate', offering({ '@type': 'AggregateOffer', offers: [{ price: 42 }] })],
    [
      'a specification beside the list price',
      offering({
        priceSpecification: [
          { price: 60, priceType: 'https://schema.org/StrikethroughPrice' },
          { price: 42 },
        ],
      }),
    ],
    ['variants', { '@type': 'ProductGroup', hasVariant: [product(42), product(60)] }],
    ['an empty first offer', offering([null, { price: '' }, { price: '42,00 €' }])],
    [
      'recommendations first',
      [{ '@type': 'ItemList', itemListElement: [{ item: product(9) }] }, product(42)],
    ],
    [
      'a related top-level node',
      [product(9, { '@id': '#r' }), product(42, { isRelatedTo: { '@id': '#r' } })],
    ],
    ['the main entity', [product(9), { '@type': 'ItemPage', mainEntity: product(42) }]],
    ["the page's address", [product(9, { url: '/mug' }), product(42, { url: '/kitchen/kettle/' })]],
    ['a block encoded twice', JSON.stringify(JSON.stringify(product(42)))],
  ])('%s', (_, data) => expect(field(block(data), PRICE)).toBe(42))

  test('an unreadable block does not affect the others', () => {
    expect(field(block('{"@type": "Prod') + block('<?php') + block(product(42)), PRICE)).toBe(42)
  })

  test("a product with no price does not take a related one's", () => {
    expect(field(block({ '@type': 'Product', isSimilarTo: product(9) }), PRICE)).toBeNull()
  })

  test("the point is decimal in any locale, and a locale's separators are still understood", () => {
    expect(field(block(product('2.375')), PRICE, 'de')).toBe(2.375)
    expect(field(block(product('2.375,50')), PRICE, 'de')).toBe(2375.5)
    expect(field(block(product('2,375')), PRICE, 'en')).toBe(2375)
  })

  test("a breadcrumb that shares the product's id does not rename it", () => {
    const crumbs = { '@type': 'BreadcrumbList', itemListElement: [{ item: { '@id': '/k', name: 'Here' } }] }
    expect(
      field(block([crumbs, { '@type': 'Product', '@id': '/k', name: 'Kettle' }]), { schema: 'Product.name' }),
    ).toBe('Kettle')
  })

  test('entities and markup in strings, and things given by name', () => {
    const data = {
      '@type': 'Product',
      name: 'Salt &amp;amp; pepper',
      description: '&lt;p&gt;One&lt;/p&gt;&lt;p&gt;two&lt;/p&gt;',
      brand: 'Acme',
      manufacturer: { name: 'Works' },
      image: { url: '/i?a=1&copy=2' },
    }
    const fields = {
      name: { schema: 'Product.name' },
      words: { schema: 'Product.description' },
      brand: { schema: 'Product.brand.name' },
      maker: { schema: 'Product.manufacturer' },
      image: { schema: 'Product.image', type: 'url' },
    }
    expect(fromHtml(block(data), { fields })).toEqual([
      {
        name: 'Salt & pepper',
        words: 'One two',
        brand: 'Acme',
        maker: 'Works',
        image: 'https://shop.example/i?a=1&copy=2',
      },
    ])
  })

  test('all gives every match, and a number picks one', () => {
    const page = block(offering([{ price: 1 }, { price: 1 }, { price: 3 }]))
    expect(field(page, { ...PRICE, all: true })).toEqual([1, 1, 3])
    expect(field(page, { ...PRICE, schema: 'Product.offers[2].price' })).toBe(3)
  })

  test('loops and depth do no harm', () => {
    expect(field(block({ '@type': 'Product', '@id': '#p', offers: { '@id': '#p' } }), PRICE)).toBeNull()
    expect(
      field(block('{"about":['.repeat(30_000) + JSON.stringify(product(42)) + ']}'.repeat(30_000)), PRICE),
    ).toBe(42)
  })

  test('no shape makes a rule or a preset throw', () => {
    const keys = fc.constantFrom(
      ...'@type @id @graph @value @list name url offers price mainEntity hasVariant baseSalary value jobLocation address sku constructor'.split(
        ' ',
      ),
    )
    const { node } = fc.letrec((tie) => ({
      node: fc.dictionary(keys, tie('value'), { maxKeys: 6 }),
      value: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom('Product', 'JobPosting', '#a', '#b', '', '1,5', 7, null, true),
        tie('node'),
        fc.array(tie('value'), { maxLength: 3 }),
      ),
    }))
    const property = fc.property(node, fc.constantFrom('product', 'jobPosting'), (data, preset) => {
      const page = block([{ ...data, '@type': preset }, data])
      const [record] = fromHtml(page, { preset, fields: { value: PRICE } })
      expect(JSON.parse(JSON.stringify(record))).toStrictEqual(record)
    })
    fc.assert(property, { seed: 41, numRuns: 600 })
  })
})

describe('microdata and RDFa', () => {
  const item = (type, inner, more = '') =>
    `<div itemscope itemtype="https://schema.org/${type}" ${more}>${inner}</div>`
  const offer = (inner) => item('Offer', inner, 'itemprop="offers"')

  test.each([
    [
      'content over text',
      item('Product', offer('<b itemprop="price" content="1042.00">about a thousand</b>')),
    ],
    ['text by the locale', item('Product', offer('<b itemprop="price">1.042 €</b>'))],
    [
      'itemref',
      item('Product', '', 'itemref="o"') +
        item('Offer', '<meta itemprop="price" content="1042">', 'id="o" itemprop="offers"'),
    ],
    [
      'the item around the heading',
      item('Product', offer('<b itemprop="price">9</b>')) +
        item('Product', `<h1>K</h1>${offer('<b itemprop="price">1042</b>')}`),
    ],
    [
      'JSON-LD that lacks the value',
      block({ '@type': 'Product' }) + item('Product', offer('<data itemprop="price" value="1042">x</data>')),
    ],
    [
      'RDFa prefixes',
      '<div prefix="s: https://schema.org/" typeof="s:Product"><p property="s:offers" typeof="s:Offer"><b property="s:price">1042</b></p></div>',
    ],
    [
      'RDFa chaining',
      '<div typeof="schema:Product"><div rel="schema:offers"><p typeof="schema:Offer"><meta property="schema:price" content="1042"></p></div></div>',
    ],
  ])('%s', (_, html) => expect(field(html, PRICE, 'de')).toBe(1042))

  test("an inner item's properties are not the outer one's", () => {
    const html = item(
      'Product',
      `${item('Brand', '<b itemprop="name">Acme</b>', 'itemprop="brand"')}<a itemprop="name url" href="/k">Kettle</a>`,
    )
    expect(field(html, { schema: 'Product.name', all: true })).toEqual(['Kettle'])
    expect(field(html, { schema: 'Product.url', type: 'url' })).toBe('https://shop.example/k')
  })

  test('an itemref loop ends', () => {
    expect(
      field(
        item(
          'Product',
          item('Offer', '', 'id="b" itemprop="offers" itemref="a b"'),
          'id="a" itemprop="offers" itemref="b"',
        ),
        PRICE,
      ),
    ).toBeNull()
  })
})

test('schemaTypes lists each type once', () => {
  const html = `${block([offering({ '@type': 'Offer' }), product(1)])}<p itemscope itemtype="http://schema.org/Store"></p>`
  expect(schemaTypes(parseHtml(html))).toEqual(['Product', 'Offer', 'Store'])
})

describe('isPaywalled', () => {
  const closed = (type, value = false) => ({ '@type': type, isAccessibleForFree: value })

  test.each([
    block(closed('NewsArticle')),
    block(closed('WebPage', 'False')),
    block(closed('BlogPosting', 'https://schema.org/False')),
    block({ isAccessibleForFree: false }),
    block({ '@type': 'WebPage', mainEntity: closed('Recipe') }),
    block({ '@type': 'Article', hasPart: closed('WebPageElement') }),
    '<article itemscope itemtype="https://schema.org/Article"><meta itemprop="isAccessibleForFree" content="false"></article>',
  ])('is true of %s', (html) => expect(isPaywalled(parseHtml(html))).toBe(true))

  test.each([
    '<p>isAccessibleForFree: false</p>',
    block(closed('Article', true)),
    block(closed('Museum')),
    block(closed('MusicEvent')),
    block(closed('Course')),
    block({ '@type': 'ItemList', itemListElement: [closed('Article')] }),
    block({ '@type': 'CollectionPage', hasPart: [closed('Article')] }),
    block({ ...closed('Article', true), isPartOf: closed('WebSite') }),
  ])('is false of %s', (html) => expect(isPaywalled(parseHtml(html))).toBe(false))
})
