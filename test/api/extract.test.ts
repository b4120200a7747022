import { expect, test } from 'vitest'
import { problem, useApi } from './harness.ts'

const api = useApi()

test('rules are tried on a page, whatever characters it has', async () => {
  const html = '<p>\0\ud800</p><a href="next">go</a><b>1.299,50 €</b>'
  const fields = { link: { css: 'a', attr: 'href', type: 'url' }, price: { css: 'b', type: 'number' } }
  expect(await api.post('/extract', { html, url: 'shop.example/list/', extract: { fields } })).toEqual({
    records: [{ link: 'https://shop.example/list/next', price: 1299.5 }],
    warnings: [],
  })
})

test('a page that cannot be read says why', async () => {
  const body = { html: '<div>'.repeat(100_000), extract: { fields: { words: 'div' } } }
  expect(problem(await api.send('POST', '/extract', body), 422)).toMatch(/^html cannot be read/)
})

test.each([
  ['No.;Open\n7;no\n', { json: 'Open', type: 'boolean' }, false],
  ['Judge: A\nFine: 3', { pattern: 'Judge: (.*)' }, 'A'],
  ['<p>', { input: 'year', type: 'number' }, 2019],
])('%j is read with %j', async (html, rule, value) => {
  const body = { html, inputs: { year: '2019' }, extract: { fields: { rule } } }
  expect(await api.post('/extract', body)).toEqual({ records: [{ rule: value }], warnings: [] })
})

test('a doubtful value comes with its warning', async () => {
  const html = '<meta property="product:price:amount" content="30"><h1>Stool</h1><p class="price">£72.00</p>'
  expect(await api.post('/extract', { html, extract: { preset: 'product' } })).toMatchObject({
    records: [{ price: 72 }],
    warnings: [{ code: 'unsure_value', message: expect.stringMatching(/72.*30/) }],
  })
})

test.each([
  [{ preset: 'article', variants: true }, /extract\.variants: it needs the preset "product"/],
  [{ fields: { a: 'p' }, extras: ['image'] }, /extract\.extras: it needs the preset "product"/],
  [{ preset: 'product', extras: ['weight'] }, /listPrice/],
  [{ preset: 'article', omit: ['p', '//div'] }, /extract\.omit\.1: .*XPath/],
])('%j is refused', async (extract, cause) => {
  expect(problem(await api.send('POST', '/extract', { html: '<p>', extract }), 400)).toMatch(cause)
})

test('pasted plain text keeps its lines as an article', async () => {
  const { records } = await api.post('/extract', {
    html: 'Mon  9-17\nTue 10-18',
    extract: { preset: 'article' },
  })
  expect(records[0].markdown).toContain('Mon  9-17\nTue 10-18')
})
