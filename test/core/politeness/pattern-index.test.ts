import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { matchesIn } from '../../../apps/core/politeness/pattern-index.ts'
import { compilePattern, matchesTarget, targetOf } from '../../../apps/core/politeness/patterns.ts'
import { reservedBeforeRequest } from '../../../apps/core/politeness/rights.ts'
import { checkRobots, parseRobots } from '../../../apps/core/politeness/robots.ts'
import { numbered } from '../../support/site.ts'

const PARTS = [
  '/',
  '/',
  'a',
  'b',
  'ab',
  'shop',
  '/catalogue',
  '?',
  '=',
  '%2F',
  '%3a',
  ':',
  'é',
  '%C3%A9',
  '$',
]
const textOf = (parts: string[], maxLength: number) =>
  fc.array(fc.constantFrom(...parts), { maxLength }).map((picked) => picked.join(''))
const robotsOf = (lines: string[]) => parseRobots(`User-agent: *\n${lines.join('\n')}`, 'Treadlight')

test('the index finds just the patterns that trying each one finds, in their order', () => {
  const sources = fc.array(textOf([...PARTS, '*', '*', '*', '/*'], 6), {
    minLength: 33,
    maxLength: 150,
    size: 'max',
  })
  const paths = fc.array(textOf([...PARTS, '*'], 9), { minLength: 10 })
  const property = fc.property(sources, paths, (written, targets) => {
    const list = written.map((source) => ({ pattern: compilePattern(source) }))
    // Most random paths match little, so the patterns themselves are paths too.
    for (const path of [...targets, ...written.slice(0, 20).map((source) => source.replaceAll('*', 'b?'))]) {
      const target = targetOf(path.startsWith('/') ? path : `/${path}`)
      const plain = list.flatMap(({ pattern }, position) => (matchesTarget(pattern, target) ? position : []))
      expect(Array.from(matchesIn(list, target), ({ entry }) => list.indexOf(entry))).toEqual(plain)
    }
  })
  fc.assert(property, { seed: 9309, numRuns: 200 })
})

test.for(['/catalogue/withdrawn-#/', '/*/withdrawn-#/*', '/*withdrawn*-#/$'])(
  'of 12,000 rules like %s, only a few are tried',
  (rule) => {
    const robots = robotsOf(numbered(12_000, '').map((n) => `Disallow: ${rule.replace('#', n)}`))
    const work = { done: 0 }
    expect(checkRobots(robots, 'https://shop.example/catalogue/item-7345/', work).allowed).toBe(true)
    expect(checkRobots(robots, 'https://shop.example/catalogue/withdrawn-7345/', work).rule?.line).toBe(7347)
    expect(work.done).toBeLessThan(12_000)
  },
)

test('a URL whose rights are too costly to check counts as reserved', () => {
  const robots = robotsOf(Array(5000).fill('Content-Signal: /*n*ever search=no'))
  const reserved = (path: string) =>
    reservedBeforeRequest({ url: `https://shop.example${path}`, purpose: 'search', robots, tdmRep: null })
  expect(reserved('/ever-n')).toBeNull()
  expect(reserved(`/ever${'n'.repeat(5000)}`)).toContain('too many wildcard rules')
})
