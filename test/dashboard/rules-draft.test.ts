import { expect, test } from 'vitest'
import { extractOf, rulesDraftOf } from '../../apps/dashboard/rules/rules-draft.ts'

test('the form gives back the rules that it was filled with', () => {
  const price = { schema: 'Product.offers.price', or: '.price', type: 'number', min: 1 } as const
  const extract = {
    each: 'li',
    key: 'id',
    keyScope: 'page' as const,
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
  expect(extractOf(rulesDraftOf(extract))).toEqual(extract)
})
