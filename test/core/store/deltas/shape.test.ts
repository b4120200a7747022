import { expect, test } from 'vitest'
import { bestShortcut, judgeLink, type Link } from '../../../../apps/core/store/bodies/deltas/shape.ts'

const link = (hash: unknown, more: Partial<Link> = {}): Link => ({
  hash: String(hash),
  base: null,
  size: 500_000,
  storedBytes: 1000,
  isRedacted: false,
  ...more,
})

test.for([
  ['an ordinary base', [link('a')], [link('b')], 'allowed'],
  ['a base that depends on the body', [link('a')], [link('b'), link('a')], 'refused'],
  ['a redacted base for an original', [link('a')], [link('b', { isRedacted: true })], 'allowed'],
  [
    'an original under a redacted dependent',
    [link('a'), link('c', { base: 'a', isRedacted: true })],
    [link('b')],
    'refused',
  ],
  ['a base many times the size', [link('a')], [link('b', { size: 5_000_000 })], 'refused'],
  [
    'a chain that loads too much',
    [link('a')],
    ['b', 'c'].map((hash) => link(hash, { storedBytes: 900_000 })),
    'refused',
  ],
  ['one delta too many', [link('a')], Array.from({ length: 25 }, (_, n) => link(n)), 'too_deep'],
] as [string, Link[], Link[], string][])('%s', ([, tree, bases, verdict]) => {
  expect(judgeLink(tree, bases)).toBe(verdict)
})

test('shortcuts keep a year of versions to a few whole ones', () => {
  let tree = [link(0)]
  let [wholes, shortcuts] = [1, 0]
  for (let day = 1; day < 365; day++) {
    const next = link(day)
    const shortcut = judgeLink(tree, [next]) === 'too_deep' && bestShortcut(tree)
    if (shortcut) [shortcut.base, shortcuts] = [tree[0]!.hash, shortcuts + 1]
    const isAllowed = judgeLink(tree, [next]) === 'allowed'
    if (isAllowed) tree[0]!.base = next.hash
    else wholes++
    tree = isAllowed ? [next, ...tree] : [next]
  }
  expect(wholes).toBeLessThanOrEqual(3)
  expect(shortcuts).toBeLessThan(90)
})
