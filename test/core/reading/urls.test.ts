import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { tidyFoundUrl, tidyStartUrl } from '../../../apps/core/reading/urls.ts'

test.each([
  ['  shop.example/a#top\n', 'https://shop.example/a'],
  ['"http://Shop.Example/a b"', 'http://shop.example/a%20b'],
  ['<https://shop.example/dir/>', 'https://shop.example/dir/'],
  ['\ufeff“shop.example”,', 'https://shop.example/'],
  ['shop.example:8443/a?utm_source=x', 'https://shop.example:8443/a?utm_source=x'],
  ['localhost:3000', 'https://localhost:3000/'],
  ['127.0.0.1/a', 'https://127.0.0.1/a'],
  ['[::1]:8080', 'https://[::1]:8080/'],
  ['//shop.example/@name', 'https://shop.example/@name'],
  ['bücher.example', 'https://xn--bcher-kva.example/'],
  ['HTTP://intranet/a', 'http://intranet/a'],
  [
    'https://shop.example/go?q=a b&to=https://b.example',
    'https://shop.example/go?q=a%20b&to=https://b.example',
  ],
])('takes the start URL %j', (text, url) => {
  expect(tidyStartUrl(text)).toEqual({ url })
})

test.each([
  [' ', /empty/],
  ['prices', /not a URL/],
  ['12.50', /not a URL/],
  ['/items/1', /not a URL/],
  ['see shop.example', /not valid/],
  ['desk@shop.example', /email/],
  ['mailto:desk@shop.example', /only http/],
  ['ftp://shop.example', /only http/],
  ['https://name:secret@shop.example', /password/],
  ['name:secret@shop.example/a', /password/],
  ['https://shop.example:99999', /port/],
  ['https://https://shop.example', /two schemes/],
  ['https://a.example https://b.example', /several/],
  ['a.example\nb.example', /several/],
  [`https://shop.example/${'é'.repeat(2000)}`, /8000/],
])('refuses start URL %#', (text, problem) => {
  expect(tidyStartUrl(text).problem).toMatch(problem)
  expect(tidyStartUrl(text).problem).not.toContain('secret')
})

const BASE = 'https://shop.example/a/b'

test.each([
  [' c/\n#x', 'https://shop.example/a/c/'],
  ['?q=a+b%20c&UTM_Source=x&flag&y=%7e&&gclid=1', 'https://shop.example/a/b?q=a+b%20c&flag&y=%7e&'],
  ['/?fbclid=1', 'https://shop.example/'],
  ['/?not_utm_x=1&gclids=2', 'https://shop.example/?not_utm_x=1&gclids=2'],
  ['/c/0/0/0/0/12', 'https://shop.example/c/0/0/0/0/12'],
  ['/x/img/x/img/x/img/x/img/', null],
  [`/${'x'.repeat(8000)}`, null],
  ['//name:secret@shop.example/', null],
  ['javascript:void(0)', null],
  ['http://[broken', null],
])('tidies found link %#', (href, url) => {
  expect(tidyFoundUrl(href, BASE)).toBe(url)
})

test('tidying twice changes nothing', () => {
  const text = fc.oneof(fc.webUrl({ withQueryParameters: true, withFragments: true }), fc.string())
  fc.assert(
    fc.property(text, (given) => {
      const found = tidyFoundUrl(given, BASE)
      if (found) expect(tidyFoundUrl(found, BASE)).toBe(found)
      const start = tidyStartUrl(given)
      if (start.url) expect(tidyStartUrl(start.url)).toEqual(start)
    }),
    { seed: 1, numRuns: 1000 },
  )
})
