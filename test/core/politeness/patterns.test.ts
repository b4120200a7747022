import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { matchesAny, matchesPattern } from '../../../apps/core/politeness/patterns.ts'

test.each([
  ['/tea', '/teapots', true],
  ['/tea', '/Tea', false],
  ['/tea', '/green/tea', false],
  ['/*/print$', '/a/print/b/print', true],
  ['/*/print$', '/a/print?x', false],
  ['/ab*b$', '/ab', false],
  ['/*?order=', '/list?order=name', true],
  ['/größe', '/gr%c3%b6%c3%9fe', true],
  ['/%7Euser', '/~user', true],
  ['/~user', '/%7euser', true],
  ['/two words', '/two%20words', true],
  ['/*filter[', '/x?filter%5Bsize%5D=2', true],
  ['/a%2Fb', '/a/b', false],
  ['/a/b', '/a%2Fb', false],
  ['/out?to=https://', '/out?to=https%3A%2F%2Fshop.example', true],
  ['/star-%2A', '/star-*', true],
  ['/star-%2A', '/star-x', false],
  ['/cost$5', '/cost$5', true],
  ['/cost-%24', '/cost-$', true],
  ['/50%', '/50%25', true],
  ['/%2561', '/a', false],
])('%s against %s is %s', (pattern, path, expected) => {
  expect(matchesPattern(pattern, path)).toBe(expected)
})

test.each([
  ['items/', 'https://shop.example/items/4', true],
  ['items/', 'https://shop.example/old/items/4', false],
  [' /items/ ', 'https://shop.example/items/4', true],
  ['https://www.shop.example/items/*', 'http://shop.example/items/4', true],
  ['https://shop.example/items/', 'https://other.example/items/4', false],
  ['https://shop.example', 'https://shop.example/any', true],
  ['.pdf$', 'https://shop.example/a/b.pdf#page=2', true],
  ['?page=', 'https://shop.example/list?page=2', true],
  ['/*?', 'https://shop.example/list?', true],
  ['', 'https://shop.example/', false],
])('typed as "%s", against %s is %s', (pattern, url, expected) => {
  expect(matchesAny([pattern], url)).toBe(expected)
})

test('many wildcards do not backtrack', () => {
  expect(matchesPattern(`/${'*a'.repeat(500)}*b$`, `/${'a'.repeat(5000)}`)).toBe(false)
})

test('agrees with a regular expression', () => {
  const from = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 8 })
  const property = fc.property(
    from('a', 'b', '/', '*'),
    fc.constantFrom('', '$'),
    from('a', 'b', '/'),
    (body, end, path) => {
      expect(matchesPattern(`/${body}${end}`, `/${path}`)).toBe(
        new RegExp(`^/${body.replaceAll('*', '.*')}${end}`).test(`/${path}`),
      )
    },
  )
  fc.assert(property, { seed: 1, numRuns: 3000 })
})

test('takes any text, and a text without wildcards matches itself', () => {
  const text = fc.string({
    unit: fc.oneof(
      fc.constantFrom('%', '%2f', '?', '\ud800', 'http://'),
      fc.string({ unit: 'binary', maxLength: 1 }),
    ),
  })
  const property = fc.property(text, text, (one, other) => {
    expect(matchesAny([one], other)).toBeTypeOf('boolean')
    const literal = one.replace(/[*$]/g, '')
    expect(matchesPattern(`${literal}$`, literal)).toBe(true)
  })
  fc.assert(property, { seed: 2, numRuns: 1000 })
})
