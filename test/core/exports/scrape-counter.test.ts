import { expect, test } from 'vitest'
import { createScrapeCounter } from '../../../apps/core/exports/conduct/scrape-counter.ts'

const scrapes = (first, count) => ({
  scrapes: Array.from({ length: count }, (_, nth) => -(2 ** 50) + (first + nth) * 7919).join(' '),
})

test('a long run of scrapes is counted exactly, though each comes twice', () => {
  const countNew = createScrapeCounter()
  expect(countNew(scrapes(0, 25_000))).toBe(25_000)
  for (let first = 0; first < 500_000; first += 25_000) expect(countNew(scrapes(first, 50_000))).toBe(25_000)
  expect(countNew({ scrapes: null })).toBe(0)
})
