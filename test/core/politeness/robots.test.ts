import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import {
  checkRobots,
  parseRobots,
  productTokenOf,
  ROBOTS_MAX_BYTES,
  robotsText,
} from '../../../apps/core/politeness/robots.ts'

const parse = (text) => parseRobots(text, 'Treadlight')
const check = (text, path) => checkRobots(parse(text), `https://shop.example${path}`)

describe('RFC 9309', () => {
  test.each([
    ['§2.2.1 names ignore case and version', 'User-agent: treadLIGHT/2\nDisallow: /x', '/x', false],
    ['§2.2.1 a shorter name is not ours', 'User-agent: Tread\nDisallow: /x', '/x', true],
    [
      '§2.2.1 a longer name is not ours',
      'User-agent: Treadlight-News\nUser-agent: Treadlight2\nDisallow: /x',
      '/x',
      true,
    ],
    [
      '§2.2.1 groups merge',
      'User-agent: treadlight\nDisallow: /a\nUser-agent: b\nDisallow: /b\nUser-agent: treadlight\nDisallow: /x',
      '/x',
      false,
    ],
    [
      '§2.2.1 our empty group replaces *',
      'User-agent: *\nDisallow: /\nUser-agent: treadlight\nDisallow:',
      '/x',
      true,
    ],
    ['§2.2.1 an empty rule ends a group', 'User-agent: *\nDisallow:\nUser-agent: b\nDisallow: /', '/x', true],
    ['§2.2.2 rules before any group are ignored', 'Disallow: /x\nUser-agent: *\nDisallow: /y', '/x', true],
    ['§2.2.2 the longest rule wins', 'User-agent: *\nAllow: /x\nDisallow: /x/y', '/x/y', false],
    ['§2.2.2 Allow wins a tie, however escaped', 'User-agent: *\nDisallow: /%78\nAllow: /x', '/x', true],
    ['§2.2.2 the query counts', 'User-agent: *\nDisallow: /x?id=', '/x?id=1', false],
    ['§2.2.2 robots.txt is always open', 'User-agent: *\nDisallow: /', '/robots.txt', true],
    [
      '§2.2.4 other records split no group',
      'User-agent: treadlight\nSitemap: /s\nCrawl-delay: 1\nHost: h\n\nUser-agent: b\nDisallow: /x',
      '/x',
      false,
    ],
  ])('%s', (_, text, path, allowed) => {
    expect(check(text, path).allowed).toBe(allowed)
  })
})

test.each([
  ['Content-Usage: train-ai=n', true],
  ['Content-Signal: ai-train=no', false],
])('only a rule ends a group: after %j, the next agent’s Disallow leaves a URL open: %s', (line, allowed) => {
  expect(check(`User-agent: *\n${line}\n\nUser-agent: other\nDisallow: /`, '/x').allowed).toBe(allowed)
})

test('shows the deciding line, whatever the line ends', () => {
  const text = '# hello\r\nUser-agent: *\rAllow: /\n  Disallow: /cart # private'
  expect(check(text, '/cart')).toEqual({ allowed: false, rule: { line: 4, text: 'Disallow: /cart' } })
  expect(check('User-agent: *\nDisallow: /cart', '/')).toEqual({ allowed: true, rule: null })
})

test.each([
  'useragent: *\ndissallow: /x',
  'User agent : *\nDisallow /x',
  '\uFEFFUser-agent: *\n\tDisallow:\t/x\t',
])('reads %j as it was meant', (text) => {
  expect(check(text, '/x').allowed).toBe(false)
})

test.each([
  ['User-agent: *\nCrawl-delay: 0.25', 250],
  ['User-agent: *\nCrawl-delay: 2,5', 2500],
  ['User-agent: *\nCrawl-delay: 86400', 86_400_000],
  ['User-agent: *\nCrawl-delay: 1e999', 365 * 86_400_000],
  ['User-agent: *\nCrawl-delay: 3\nDisallow: /x\nCrawl-delay: 2', 3000],
  ['User-agent: *\nCrawl-delay: soon\nCrawl-delay: -1', null],
  ['User-agent: *\nCrawl-delay: 1\n\nUser-agent: slow\nCrawl-delay: 9000', 1000],
  ['User-agent: slow\nCrawl-delay: 9000\n\nUser-agent: *\nDisallow: /x', null],
  ['Crawl-delay: 4\nUser-agent: *\nDisallow: /x', 4000],
])('Crawl-delay in %j is %s', (text, ms) => {
  expect(parse(text).crawlDelayMs).toBe(ms)
})

test('sitemaps belong to no group', () => {
  const text =
    'Sitemap: https://a.example/1\nUser-agent: b\nSITEMAP: https://a.example/2\nSitemap: https://a.example/1\nSitemap:'
  expect(parse(text).sitemaps).toEqual(['https://a.example/1', 'https://a.example/2'])
})

test('the product token is the first word of the User-Agent', () => {
  expect(productTokenOf('Price-Watch_2/1.0 (+https://a.example)')).toBe('Price-Watch_2')
})

describe('robotsText', () => {
  const text = 'User-agent: *\nDisallow: /größe'

  test.each([
    ['UTF-8 with a mark', Buffer.from(`\uFEFF${text}`)],
    ['half a mark', Buffer.concat([Buffer.from([0xef, 0xbb]), Buffer.from(text)])],
    ['UTF-16LE', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['UTF-16BE', Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
    ['windows-1252', Buffer.from(text, 'latin1')],
    ['NUL padding', Buffer.from(`${text}\0\0`)],
  ])('reads %s', (_, bytes) => {
    expect(robotsText(bytes)).toBe(text)
  })

  test('one bad line does not garble the others', () => {
    const bytes = Buffer.concat([Buffer.from('# \x80 é\n', 'latin1'), Buffer.from(text)])
    expect(robotsText(bytes)).toBe(`# € é\n${text}`)
  })

  test('drops the line that the limit cuts', () => {
    const whole = `${'User-agent: *\nDisallow: /\n#'.padEnd(ROBOTS_MAX_BYTES - 10, '-')}\n`
    const bytes = Buffer.from(`${whole}Allow: /shop/public\n`)
    expect(robotsText(bytes)).toBe(whole)
    expect(robotsText(bytes.subarray(0, ROBOTS_MAX_BYTES))).toBe(whole)
  })
})

test('any bytes give storable text, and a verdict that quotes its line', () => {
  const word = fc.constantFrom(
    '\nUser-agent: *\n',
    '\nDisallow: /',
    '\nAllow: ',
    '\nCrawl-delay: ',
    '\nContent-Usage: /',
    '*',
    '$',
    '%',
    '#',
    '\r',
  )
  const piece = fc.oneof(
    word.map((text) => Buffer.from(text)),
    fc.uint8Array({ maxLength: 3 }),
  )
  const property = fc.property(
    fc.array(piece, { maxLength: 40, size: 'max' }),
    fc.webPath(),
    (pieces, path) => {
      const text = robotsText(Buffer.concat(pieces))
      expect(text.isWellFormed() && !text.includes('\0')).toBe(true)
      const { allowed, rule } = check(text, path)
      expect(rule ? text.split(/\r\n|\r|\n/)[rule.line - 1].includes(rule.text) : allowed).toBe(true)
    },
  )
  fc.assert(property, { seed: 3, numRuns: 1000 })
})

test('a URL that is too costly to check is closed, and ordinary ones are still checked', () => {
  const text = `User-agent: *\n${'Disallow: /*never\n'.repeat(20_000)}`
  expect(check(text, '/shop/item-1').allowed).toBe(true)
  expect(check(text, `/${'n'.repeat(5000)}`).allowed).toBe(true)
  expect(check(text.replaceAll('never', 'n*ever'), `/ever${'n'.repeat(5000)}`)).toMatchObject({
    allowed: false,
    rule: { text: expect.stringContaining('too many wildcard rules') },
  })
})
