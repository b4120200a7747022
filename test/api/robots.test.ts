import { expect, test } from 'vitest'
import { useApi } from './harness.ts'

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
