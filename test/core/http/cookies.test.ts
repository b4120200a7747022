import fc from 'fast-check'
import { expect, test } from 'vitest'
import { cookieHeader, rememberCookies } from '../../../apps/core/http/cookies.ts'

const NOW = Date.UTC(2030, 0, 1)
const SOURCE = 'https://www.shop.example/a/start'

test.each([
  ['k=1', 'https://www.shop.example/a/next', 'k=1'],
  ['k=1', 'https://www.shop.example/b', undefined],
  ['k=1; Path=/', 'https://shop.example/', undefined],
  ['k=1; Path=/; Domain=.Shop.example', 'http://cdn.shop.example/', 'k=1'],
  ['k=1; Path=/; Domain=example', 'https://other.example/', undefined],
  ['k=1; Path=/; Domain=other.example', 'https://other.example/', undefined],
  ['k=1; Path=/; Secure', 'http://www.shop.example/', undefined],
  ['k=1; Max-Age=5', SOURCE, undefined],
  ['k=1; Max-Age=60', SOURCE, 'k=1'],
  ['k=1; Expires=Mon, 01 Jan 2029 00:00:00 GMT', SOURCE, undefined],
  ['bare', SOURCE, 'bare'],
])('%s, ten seconds later at %s', (header, url, expected) => {
  const stored = JSON.stringify(rememberCookies(undefined, SOURCE, [header], NOW) ?? [])
  expect(cookieHeader(JSON.parse(stored), url, NOW + 10_000)).toBe(expected)
})

test('a later hop replaces and deletes cookies, and leaves the earlier jar alone', () => {
  const url = 'http://127.0.0.1:8000/'
  const first = rememberCookies(undefined, url, ['a=1', 'b=1; Domain=127.0.0.1'], NOW)
  const second = rememberCookies(first, url, ['a=2', 'b=; Max-Age=0'], NOW)
  expect([first, second].map((jar) => cookieHeader(jar, url, NOW))).toEqual(['a=1; b=1', 'a=2'])
})

test.each(['intranet', 'co.uk'])('%s may set a cookie for itself alone', (host) => {
  const jar = rememberCookies(undefined, `https://${host}/`, [`k=1; Domain=${host}`], NOW)
  expect([host, `a.${host}`].map((name) => cookieHeader(jar, `https://${name}/`, NOW))).toEqual([
    'k=1',
    undefined,
  ])
})

test('a public suffix gets no cookie', () => {
  expect(rememberCookies(undefined, 'https://example.co.uk/', ['k=1; Domain=co.uk'], NOW)).toBeUndefined()
})

test('whatever is set, the header stays short and fit to send', () => {
  const flood = Array.from({ length: 80 }, (_, index) => `k${index}=${'v'.repeat(500)}`)
  const property = fc.property(fc.array(fc.oneof(fc.string(), fc.string({ unit: 'binary' }))), (headers) => {
    const jar = rememberCookies(undefined, SOURCE, [...flood, ...headers], NOW)
    expect(cookieHeader(jar, SOURCE, NOW)).toMatch(/^[\t\x20-\xff]{1,8000}$/)
  })
  fc.assert(property, { seed: 7, numRuns: 50 })
})

test('a jar that the first release stored with a task is still sent', () => {
  const stored = [
    {
      name: 'a',
      value: '1',
      domain: 'www.shop.example',
      isHostOnly: true,
      path: '/',
      isSecure: true,
      expiresAt: null,
    },
    {
      name: 'b',
      value: '2',
      domain: 'shop.example',
      isHostOnly: false,
      path: '/a',
      isSecure: false,
      expiresAt: NOW + 1,
    },
  ]
  expect(cookieHeader(stored, SOURCE, NOW)).toBe('b=2; a=1')
  expect(rememberCookies(stored, SOURCE, [], NOW)).toEqual(stored)
})

test.each([
  'http://localhost:8000/a/b',
  'http://intranet/a/b',
  'http://[::1]/a/b',
  'http://shop.test./a/b',
  'http://my_shop.example/%E0%A4%A/b',
  'https://github.io/caf%C3%A9%20x/b',
])('a cookie comes back to %s, where it was set', (url) => {
  const path = new URL('.', url).pathname
  const headers = ['a=1', `b=2; Path=${path}`, 'c=3; Max-Age=99999999999999999999', '__proto__=4']
  const stored = JSON.parse(JSON.stringify(rememberCookies(undefined, url, headers, NOW)))
  expect(cookieHeader(stored, url, NOW)?.split('; ').toSorted()).toEqual(['__proto__=4', 'a=1', 'b=2', 'c=3'])
})
