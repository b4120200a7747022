import { expect, test } from 'vitest'
import { problem, useApi } from './harness.ts'

const api = useApi()

test('a URL is checked against a robots.txt, with the line that decides', async () => {
  const robotsTxt =
    '\uFEFFUser-agent: treadlight\r\nDisallow: /cart # \0\r\nCrawl-delay: 2.5\r\nSitemap: /map.xml'
  expect(await api.post('/robots/check', { robotsTxt, url: '/cart/1' })).toEqual({
    allowed: false,
    rule: { line: 2, text: 'Disallow: /cart' },
    agent: 'Treadlight',
    group: { line: 1, text: 'User-agent: treadlight' },
    path: '/cart/1',
    notes: [],
    crawlDelay: 2.5,
    sitemaps: ['/map.xml'],
  })
  const other = await api.post('/robots/check', { robotsTxt, url: 'shop.example/cart', agent: 'Other/2.0' })
  expect(other).toMatchObject({ allowed: true, rule: null, group: null, crawlDelay: null })
  const whole = { robotsTxt, url: 'cart.php', agent: 'Mozilla/5.0 (compatible; Treadlight/2.1)' }
  expect(await api.post('/robots/check', whole)).toMatchObject({ allowed: false, path: '/cart.php' })
  expect(problem(await api.send('POST', '/robots/check', { ...whole, agent: '(+)' }), 400)).toMatch(/^agent /)
})
