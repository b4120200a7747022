import { expect, test } from 'vitest'
import { block, extraction } from './pages.ts'

const many = (length, make) => Array.from({ length }, (_, index) => make(index))
const read = (html, rules = {}) =>
  extraction(`<h1>Tin cup</h1><p class=price>£8</p>${html}`, { preset: 'product', ...rules })

test.each([
  ['a very long string', `{"variants":[{"option1":"${'a'.repeat(9_000_000)}"}]}`],
  ['a string that never ends', `{"option1":1,"variants":[{"${'\\"'.repeat(200_000)}`],
  ['lists that never end', `"option1"${'"variants":[{'.repeat(50_000)}`],
])('a script with %s is passed over', (_, source) => {
  expect(read(`<script>${source}</script>`).records).toMatchObject([{ price: 8 }])
})

test('offers that all variants share by reference are read up to a limit, with a warning', () => {
  const hasVariant = many(1000, (index) => ({
    '@type': 'Product',
    sku: `C${index}`,
    offers: { '@id': '#all' },
  }))
  const graph = [
    { '@type': 'ProductGroup', name: 'Tin cup', hasVariant },
    { '@type': 'AggregateOffer', '@id': '#all', offers: many(1000, () => ({ price: 8 })) },
  ]
  expect(read(block({ '@graph': graph }), { variants: true }).warnings).toMatchObject([{ code: 'cut_value' }])
})
