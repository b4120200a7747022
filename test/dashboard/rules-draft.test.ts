import { expect, test } from 'vitest'
import { fieldNames } from '../../apps/core/reading/extract/fields.ts'
import { PRESETS, PRODUCT_EXTRAS } from '../../apps/core/reading/extract/rules.ts'
import { examplesOf, listOffer, pageOffer, withOffer } from '../../apps/dashboard/rules/offers.ts'
import { extractOf, fieldDraftOf, fieldsOf, rulesDraftOf } from '../../apps/dashboard/rules/rules-draft.ts'
import { suitsExamples, keyDoubts, trialOf } from '../../apps/dashboard/rules/trial.ts'

test('the form gives back the rules that it was filled with', () => {
  const price = { schema: 'Product.offers.price', or: '.price', type: 'number', min: 1 } as const
  const extract = {
    each: 'li',
    key: 'id',
    keyScope: 'page' as const,
    omit: ['.a, .b', 'aside p'],
    include: ['/a', '/b,c'],
    fields: {
      id: { attr: 'id' },
      name: 'h3',
      price,
      year: { input: 'year' },
      code: { pattern: 'No\\. ', from: 'page' },
      open: { css: 'script', json: 'a', pattern: 'b', type: 'boolean' },
    },
  }
  expect(extractOf(JSON.parse(JSON.stringify(rulesDraftOf(extract))))).toEqual(extract)
})

test("a new field is read as the preset's field that it replaces, and a stored one as it was", () => {
  const fields = [{ ...fieldDraftOf('price'), path: '.now' }]
  const draft = { ...rulesDraftOf({ preset: 'product', extras: ['listPrice'] }), fields }
  expect(extractOf(draft)?.fields).toEqual({ price: { css: '.now', type: 'number' } })
  expect(fieldsOf(draft).flatMap(({ name, type }) => (type === 'number' ? name : []))).toEqual([
    'price',
    'listPrice',
  ])

  const stored = { preset: 'product' as const, fields: { price: '.now' } }
  expect(extractOf(rulesDraftOf(stored))).toEqual(stored)
  expect(fieldsOf(stored)).toContainEqual({ name: 'price', type: 'text' })
})

test.each([
  ...PRESETS.map((preset) => ({ preset })),
  { preset: 'product' as const, variants: true, extras: [...PRODUCT_EXTRAS] },
])('the form knows the fields of %j', (preset) => {
  const extract = { ...preset, fields: { own: 'b', title: 'h2' } }
  expect(fieldsOf(extract).map(({ name }) => name)).toEqual(fieldNames(extract))
})

test('what belongs to another choice is not sent', () => {
  const draft = rulesDraftOf({
    preset: 'product',
    variants: true,
    extras: ['image'],
    key: 'sku',
    keyScope: 'page',
  })
  expect(extractOf({ ...draft, reads: 'article', key: '' })).toEqual({ preset: 'article' })
  expect(extractOf({ ...draft, reads: 'pages' })).toBeUndefined()
})

test('examples that would hide one another are refused', () => {
  const examples = ['4', '5'].map((value) => ({ name: 'price', value }))
  expect(() => examplesOf({ ...rulesDraftOf({}), examples })).toThrow('Two examples are called “price”')
})

test('a further example for a listing keeps its key and its other fields', () => {
  const draft = rulesDraftOf({ each: 'li', key: 'sku', fields: { sku: 'i' } })
  const page = { fields: { stock: { css: 'b' } }, values: {}, alternatives: {}, warnings: [] }
  const list = { ...page, each: 'li', key: 'link', count: 2, fields: { ...page.fields, link: { css: 'a' } } }
  const taken = (offer) => extractOf({ ...draft, ...withOffer(draft, offer) })
  expect(taken(listOffer(list, page, draft))).toEqual({
    each: 'li',
    key: 'sku',
    fields: { sku: 'i', stock: 'b' },
  })
  expect(taken(pageOffer(page, draft))?.fields?.stock).toEqual({ css: 'b', from: 'page' })
})

test("the preview lays a shop's own rules over the job's, and doubts a key that fails", () => {
  const overrides = [{ host: 'shop.example', extract: { locale: 'de' } }]
  const url = 'https://shop.example/list'
  const trial = trialOf({ preset: 'product' }, { overrides }, url, {
    url,
    snapshot: null,
    override: 0,
  })
  expect(trial.extract).toEqual({ preset: 'product', locale: 'de', fields: {} })
  expect(trial.notes).toEqual([expect.stringContaining('rules of its own')])
  expect(keyDoubts([{ id: 1 }, { id: 1 }, { id: null }], { key: 'id' })).toEqual([
    expect.stringContaining('empty in 1 record'),
    expect.stringContaining('repeats in 1 record'),
  ])
})

test('examples are not looked for in an old copy of the page', () => {
  const copy = { lastSeenAt: '2026-03-01T06:00:00Z' }
  const times = ['2026-03-01T06:00:30Z', '2026-03-01T06:10:00Z']
  expect(times.map((time) => suitsExamples(copy, Date.parse(time)))).toEqual([true, false])
})
