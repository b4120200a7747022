import fc from 'fast-check'
import { expect, test } from 'vitest'
import { judgePage } from '../../../../apps/core/reading/subject/judge.ts'
import { withoutSessionIds } from '../../../../apps/core/reading/subject/session-ids.ts'
import { read } from '../pages.ts'
import { bare, jsonLd, PRODUCT, SHELF, subjectOf } from './site.ts'

const runs = { seed: 1, numRuns: 200 }

test('only a web page has a subject', () => {
  expect(read('{}', {}, { 'content-type': 'application/json' }).reading.subject).toBeNull()
})

test.each([
  ['<link rel="Canonical" href="../a?utm_source=x#top">', undefined, 'https://shop.example/a'],
  ['<base href="/b/"><link rel=canonical href=c>', '</d>; rel=canonical', 'https://shop.example/b/c'],
  ['<p>', '</s.css>; rel=preload, </d>; rel="canonical"', 'https://shop.example/d'],
  ['<link rel=canonical href=/a><link rel=canonical href=/b>', undefined, null],
  ['<link rel=canonical href=""><link rel=canonical href="javascript:;">', undefined, null],
])('the canonical URL of %s', (html, link, expected) => {
  expect(read(html, {}, { link }).reading.canonical).toBe(expected)
})

const ID = '9f86d081884c7d659a2feaa0c55ad015'

test.each([
  [`/a;jsessionid=${ID}.node1?b=1#c`, '/a?b=1#c'],
  [`/a?PHPSESSID=${ID}`, '/a'],
  [`/a?t=4&sid=${ID}&b=%20`, '/a?t=4&b=%20'],
  ['/(S(lit3py55t21z5v55vlm25s55))/a.aspx', '/a.aspx'],
  ['/a?sid=12&session=2024-25&session_id=7&s=spade', '/a?sid=12&session=2024-25&session_id=7&s=spade'],
])('%s without session ids is %s', (url, expected) => {
  expect(withoutSessionIds(url)).toBe(expected)
})

test('a subject is small, and holds none of the words of its page', () => {
  const words = fc.array(fc.stringMatching(/^[a-z]{8,12}\d$/), { minLength: 1, maxLength: 60 })
  fc.assert(
    fc.property(words, (all) => {
      const name = all.join(' ')
      const html = bare(name, `<h1>${name}</h1>`, jsonLd({ '@type': 'Product', name, sku: all }))
      const stored = JSON.stringify(subjectOf(html))
      expect(stored.length).toBeLessThan(250)
      for (const word of all) expect(stored).not.toContain(word.slice(0, 8))
    }),
    runs,
  )
})

test('any markup has a subject, and a page that moves unchanged is never another', () => {
  const pieces = [
    '<h1>',
    '</h1>',
    '<h2>',
    '<a href=/a>',
    '</a>',
    '<li>',
    '<nav>',
    '<div hidden>',
    '</div>',
    '<table>',
    'Spade',
    ' £4 ',
    '404',
    SHELF,
  ]
  const markup = fc.array(fc.constantFrom(...pieces), { maxLength: 25 })
  fc.assert(
    fc.property(markup, fc.webUrl(), fc.webUrl(), (parts, url, finalUrl) => {
      const subject = subjectOf(bare('Larch', parts.join('')))
      const { kind } = judgePage(url, { finalUrl, subject }, { finalUrl: url, subject }, PRODUCT)
      expect(kind).not.toBe('another')
      expect(judgePage(url, { finalUrl: url, subject }, { finalUrl: url, subject }, PRODUCT).kind).toBe(
        'same',
      )
    }),
    runs,
  )
})
