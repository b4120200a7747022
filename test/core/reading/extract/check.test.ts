import { expect, test } from 'vitest'
import { extractProblem } from '../../../../apps/core/reading/extract/check.ts'

const one = (price, more = {}) => ({ fields: { price }, ...more })
const chain = (length) => (length === 0 ? 'b' : { css: 'b', or: chain(length - 1) })

test.each([
  { preset: 'product', key: 'sku' },
  one('b', { locale: 'es_ES' }),
  one({ attr: 'href' }, { each: 'a' }),
  one({ json: 'a[0].b' }, { each: '$' }),
  one({ json: 'a' }, { each: 'pages.0.items' }),
  one({ schema: 'https://schema.org/Product.offers.price', or: 'b', type: 'number', min: 1, max: 1 }),
  one(chain(10)),
])('accepts %j', (rules) => expect(extractProblem(rules)).toBeNull())

test.each([
  ['extract.fields', {}],
  ['extract.fields', { fields: { '': 'b' } }],
  [
    'extract.fields',
    { fields: Object.fromEntries(Array.from({ length: 201 }, (_, index) => [`f${index}`, 'b'])) },
  ],
  ['extract.fields.pageUrl', { fields: { pageUrl: 'b' } }],
  ['extract.fields.__proto__', JSON.parse('{"fields": {"__proto__": "b"}}')],
  ['extract.fields.price', one('b[')],
  ['extract.fields.price', one({ type: 'number' })],
  ['extract.fields.price', one({ css: 'b', meta: 'price' })],
  ['extract.fields.price.css', one({ css: '//b' })],
  ['extract.fields.price.or.css', one({ css: 'b', or: { css: '' } })],
  ['extract.fields.price.or', one(chain(11))],
  ['extract.fields.price.attr', one({ attr: 'href' })],
  ['extract.fields.price.attr', one({ meta: 'price', attr: 'href' }, { each: 'a' })],
  ['extract.fields.price.schema', one({ schema: 'price' })],
  ['extract.fields.price.json', one({ json: 'a..b' })],
  ['extract.fields.price.min', one({ css: 'b', type: 'number', min: 2, max: 1 })],
  ['extract.fields.price.max', one({ css: 'b', max: 1 })],
  ['extract.locale', one('b', { locale: 'zz' })],
  ['extract.locale', one('b', { locale: 'Spanish (Spain)' })],
  ['extract.key', one('b', { key: 'sku' })],
  ['extract.each', one('b', { each: 'li >' })],
  ['extract.preset', { preset: 'constructor' }],
])('names %s', (name, rules) => expect(extractProblem(rules)?.split(': ')[0]).toBe(name))
