import { expect, test } from 'vitest'
import { problem, useApi } from './harness.ts'

const api = useApi()

test('a URL is checked against a robots.txt, with the line that decides', async () => {
  const robotsTxt =
    '\uFEFFUser-agent: treadlight\r\nDisallow: /cart # \0\r\nCrawl-delay: 2.5\r\nSitemap: /map.xml'
  expect(await api.post('/robots/check', { robotsTxt, url: '/cart/1' })).toEqual({
    allowed: false,
    rule: { line: 2, text: 'Disallow: /cart' },
    crawlDelay: 2.5,
    sitemaps: ['/map.xml'],
  })
  const other = await api.post('/robots/check', { robotsTxt, url: 'shop.example/cart', agent: 'Other/2.0' })
  expect(other).toMatchObject({ allowed: true, rule: null, crawlDelay: null })
})

test('rules are tried on a page, whatever characters it has', async () => {
  const html = '<p>\0\ud800</p><a href="next">go</a><b>1.299,50 €</b>'
  const fields = { link: { css: 'a', attr: 'href', type: 'url' }, price: { css: 'b', type: 'number' } }
  expect(await api.post('/extract', { html, url: 'shop.example/list/', extract: { fields } })).toEqual({
    records: [{ link: 'https://shop.example/list/next', price: 1299.5 }],
  })
})

test('a page that cannot be read says why', async () => {
  const body = { html: '<div>'.repeat(100_000), extract: { fields: { words: 'div' } } }
  expect(problem(await api.send('POST', '/extract', body), 422)).toMatch(/^html cannot be read/)
})

test('a preflight refuses an unusable URL before anything is sent', async () => {
  expect(problem(await api.send('POST', '/preflight', { url: 'file:///etc/hosts' }), 400)).toMatch(/^url/)
})
