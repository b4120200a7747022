import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ticksAround } from '../../apps/dashboard/charts/scale.ts'
import { compareLines, linesOf } from '../../apps/dashboard/page/line-diff.ts'
import { duration, numberAmong } from '../../apps/dashboard/words/numbers.ts'
import { webUrl } from '../../apps/dashboard/words/urls.ts'

test('a few ticks enclose any range', () => {
  const cents = fc.integer({ min: -1e9, max: 1e9 }).map((value) => value / 100)
  const property = fc.property(cents, fc.nat(1e7), (low, span) => {
    const ticks = ticksAround([low, low + span / 100])
    expect(ticks[0]).toBeLessThanOrEqual(low + 1e-6)
    expect(ticks.at(-1)).toBeGreaterThanOrEqual(low + span / 100 - 1e-6)
    expect(new Set(ticks).size).toBeOneOf([2, 3, 4, 5, 6])
  })
  fc.assert(property, {
    seed: 1,
    examples: [
      [0, 0],
      [49.9, 0],
    ],
  })
})

test('versions are compared by their text, with long runs of the same folded', () => {
  const source = '<p title="a>b">Tea &amp;\n <b>cake</b></p><!-- <p>old --><script>"<p>"</script><li>1 < 2'
  expect(linesOf(source, 'text')).toEqual(['Tea & cake', '1 < 2'])
  const same = ['1', '2', '3', '4', '5', '6']
  const kinds = compareLines([...same, 'old'], [...same, 'new'])?.map(({ kind }) => kind)
  expect(kinds).toEqual(['gap', 'same', 'same', 'same', 'removed', 'added'])
  expect(compareLines(same, same)).toEqual([])
})

test('numbers line up without being rounded', () => {
  expect([numberAmong(27, [44.9]), numberAmong(27, [3]), numberAmong(0.125, [1.5])]).toEqual([
    '27.00',
    '27',
    '0.125',
  ])
})

test('only http and https are linked', () => {
  const others = ['javascript:a()', ' javascript://http://a', 'data:text/html,a', '//a.example', 'http://']
  expect(others.filter(webUrl)).toEqual([])
  expect(webUrl('HTTPS://A.example/b')).toBe('https://a.example/b')
})

test.each([
  [100, '100 ms'],
  [12_500, '12.5 s'],
  [59_800, '1 min'],
  [90_000, '1 min 30 s'],
  [3_599_900, '1 h'],
  [5_400_000, '1 h 30 min'],
  [60 * 3_600_000, '2 days 12 h'],
])('%i ms is written %s', (ms, words) => {
  expect(duration(ms)).toBe(words)
})
