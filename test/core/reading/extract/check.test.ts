import { expect, test } from 'vitest'
import { extractProblem, followProblem, ruleProblemAt } from '../../../../apps/core/reading/extract/check.ts'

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
  one({ css: 'script', json: 'a', pattern: '(?i)no\\. (\\d+\\-\\d+)', from: 'page' }),
  one({ attr: 'data-offer', json: 'price' }, { each: 'li' }),
  one({ json: 'Permit No.', or: { json: 'Fee [EUR]', or: { input: 'fee' } } }, { each: '$' }),
  one({ pattern: '\\d+' }, { each: 'pages.0.items' }),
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
  ['extract.fields.price.json', one({ json: 'items[0' })],
  ['extract.fields.price.json', one({ json: '$.items[?(@.a[0])]' })],
  ['extract.fields.price.pattern', one({ pattern: '(\\d+' })],
  ['extract.fields.price.or.pattern', one({ css: 'b', or: { pattern: '' } })],
  ['extract.fields.price.input', one({ input: ' ' })],
  ['extract.fields.price', one({ input: 'a', json: 'a' })],
  ['extract.fields.price.min', one({ css: 'b', type: 'number', min: 2, max: 1 })],
  ['extract.fields.price.max', one({ css: 'b', max: 1 })],
  ['extract.locale', one('b', { locale: 'zz' })],
  ['extract.locale', one('b', { locale: 'Spanish (Spain)' })],
  ['extract.key', one('b', { key: 'sku' })],
  ['extract.each', one('b', { each: 'li >' })],
  ['extract.preset', { preset: 'constructor' }],
])('names %s', (name, rules) => expect(extractProblem(rules)?.split(': ')[0]).toBe(name))

test.each([
  ['a', undefined],
  [{ each: 'a.card', carry: { id: { attr: 'data-id' } } }, undefined],
  [{ each: 'pages.0.jobs', json: 'url', carry: { city: { json: 'city' } } }, undefined],
  ['a[', 'follow[0]'],
  [{ carry: { city: 'i' } }, 'follow[0]'],
  [{ css: '//a' }, 'follow[0].css'],
  [{ json: 'a..b' }, 'follow[0].json'],
  [{ css: 'a', attr: 'a b' }, 'follow[0].attr'],
  [{ css: 'a', each: 'li >' }, 'follow[0].each'],
  [{ css: 'a', carry: { meta: 'i' } }, 'follow[0].carry.meta'],
  [{ css: 'a', carry: { city: { pattern: '[' } } }, 'follow[0].carry.city.pattern'],
])('the follow entry %j has a problem at %s', (rule, name) =>
  expect(followProblem('follow[0]', rule)?.split(': ')[0]).toBe(name),
)

test('a problem is named where the rules stand', () => {
  expect(extractProblem(one('b['), 'overrides[0].extract')).toMatch(
    /^overrides\[0]\.extract\.fields\.price: /,
  )
  expect(ruleProblemAt('paginate.total', { pattern: '(' })).toBe(
    'paginate.total.pattern: "(" cannot be used as a regular expression: unterminated group.',
  )
})
