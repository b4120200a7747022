import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { FORMATS } from '../../../../apps/core/reading/formats/formats.ts'
import { redactBody } from '../../../../apps/core/reading/redaction/body.ts'
import { read } from '../pages.ts'

const script = (data) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`
const person = (name) => ({ '@type': 'Person', name })
const reviewBy = (author) => script({ '@type': 'Review', author })
const redacted = (html) => redactBody(html, FORMATS.html, []).text

/** What is between « and » must be removed from a page that starts with `data`. */
function expectAfter(data, marked) {
  const text = redacted(`${data}\n${marked.replace(/[«»]/g, '')}`)
  expect(text.slice(text.indexOf('\n') + 1)).toBe(marked.replace(/«.*?»/gs, '[redacted]'))
}

test.each([
  reviewBy('Given Surname'),
  reviewBy(['Given Surname', 'Other Surname']),
  reviewBy({ name: 'Given Surname' }),
  reviewBy({ '@type': 'Thing', name: 'Given Surname' }),
  reviewBy({ '@value': 'Given Surname' }),
  reviewBy('Dr. Given Surname'),
  reviewBy('Given Surname Staff Writer'),
  reviewBy('Given Surname, Calgary, AB'),
  script({ '@type': 'JobPosting', author: 'Given Surname', description: 'Ask Given Surname' }),
  '<p itemscope itemtype=//schema.org/Book><i itemprop=review><b itemprop=author>Given Surname</b></i></p>',
  script({ '@type': 'Product', review: [{ reviewer: 'Given Surname' }] }),
  script({ '@type': 'Article', 'dc:creator': 'By Given Surname, Daily News' }),
  `<p data-ld="${JSON.stringify({ '@type': 'Review', author: 'Given Surname' }).replaceAll('"', '&quot;')}">`,
  '<span itemprop="author">By <a href="/u/1">Given Surname</a> on <time>1 May 2026</time></span>',
  '<meta content="Given Surname" itemprop=creator>',
  '<p itemprop=author itemscope><b itemprop=name>Given Surname</b></p>',
  '<p property="schema:author">Given Surname</p>',
  '<p itemscope itemtype=//schema.org/Person><b itemprop=givenName>Given</b> <b itemprop=familyName>Surname</b></p>',
  '<p typeof=Person>Given Surname</p>',
  script({ '@type': 'Person', givenName: 'Given', familyName: 'Surname' }),
])('removes the person in %s, and their name from the page', (data) => {
  const text = redacted(`${data}<p>Thanks, Given Surname!`)
  expect(text).not.toMatch(/Given|Surname/)
  expect(text).toContain('Thanks, [redacted]!')
  expect(redacted(text)).toBe(text)
})

test.each([
  reviewBy('Kettle Works Ltd'),
  reviewBy('Kettle Works, Inc.'),
  reviewBy('Editorial Team'),
  reviewBy('City of Kettleton'),
  script({ '@type': 'Book', author: ['Given Surname', { name: 'Other Surname' }] }),
  '<p itemscope itemtype=//schema.org/Book><b itemprop=author>Given Surname</b></p>',
  '<meta property="book:author" content="Given Surname">',
  `<script>a = '<b itemprop="author">' + name + '</b>'; b = {"a":"<b itemprop=author>","b":"</b>"}</script>`,
  reviewBy('https://shop.example/u/1'),
  reviewBy({ '@type': 'Organization', name: 'Kettle Works' }),
  reviewBy('Kettle Works') + script({ '@type': 'Product', brand: { name: 'Kettle Works' } }),
  `${reviewBy('Kettle Works')}<meta property="og:site_name" content="Kettle Works">`,
  '<p itemprop=author itemscope itemtype=//schema.org/Organization><b itemprop=name>Kettle Works</b></p>',
  '<link itemprop=author href=/u/1><script>book = {"author": "Given Surname"}</script>',
])('leaves the author in %s', (html) => expect(redacted(html)).toBe(html))

test('a name goes from text, attributes and other JSON, however it is escaped', () => {
  expectAfter(
    reviewBy(person("Éva O'Surname")),
    String.raw`<p title="By «Éva O'Surname»">«&Eacute;va&nbsp;O&#39;Surname»’s review. «ÉVA
      O’SURNAME». Photo: Desk/«Éva O'Surname»</p>
     <script>a = {"by": "«\u00c9va O'Surname»", "in": "{\"by\":\"\\n«\\u00c9va O\\u0027Surname»\"}"}; b = '«Éva O\'Surname»'</script>`,
  )
  expect(redacted(`${reviewBy('Given Surname')}<b>Given</b> <i>Surname</i>`)).toContain(
    '<b>[redacted]</b><i></i>',
  )
})

test('a name stays inside longer words, in URLs and in the markup itself', () => {
  expectAfter(
    reviewBy(person('Given Surname')),
    `Given Surnames, Forgiven Surname, McGiven Surname, Given Surname-Other, a given surname. Brand: Given Surname
     <a class="Given Surname" href="/cv of Given Surname" Given Surname>«Given Surname»</a> <img src="Given Surname.jpg">
     <script>a = {"url": "/people/Given Surname", "b": "?q=Given%20Surname"}</script>`,
  )
})

test.each(['Rose', 'Black', 'Rose Gold', 'In Stock', 'div class', '19.99 EUR'])(
  'a reviewer called %s goes only from a byline',
  (name) =>
    expectAfter(
      reviewBy(person(name)),
      `<div class="colour">${name}</div><b class="review-author">«${name}»</b><script>a = {"authorName":"«${name}»"}</script>`,
    ),
)

test.each(['admin', 'Anonymous', 'Shop Customer', 'Verified Buyer'])('%s is nobody', (name) =>
  expectAfter(reviewBy(person(name)), `<b class="author">${name}</b>`),
)

test.each([
  script({ '@type': 'Product', name: 'Vase', brand: person('Given Surname') }),
  script({ '@type': 'JobPosting', hiringOrganization: { name: 'Given Surname & Partners' } }),
  script([
    { '@type': 'Article', publisher: { '@id': '#a' } },
    { '@id': '#a', ...person('Given Surname') },
  ]),
  script({ '@type': 'Product', name: 'Poems of GIVEN SURNAME' }),
  script({ '@type': 'Book', name: 'Poems', author: 'Given Surname' }),
  script({ '@type': 'MusicAlbum', name: 'Songs', byArtist: person('Given Surname') }),
  '<meta property="og:site_name" content="Given Surname">',
  script({ '@type': 'Product', description: `${'Fine. '.repeat(99)}Made in Given Surname.` }),
  '<h1>The Given Surname Songbook</h1>',
  '<p itemscope itemtype=//schema.org/Product><b itemprop=name>Given Surname Vase</b></p>',
  '<p itemprop=brand itemscope itemtype=//schema.org/Person><b itemprop=name>Given Surname</b></p>',
])('a name stays in the page where it is also that of %s', (data) =>
  expectAfter(reviewBy(person('Given Surname')) + data, '<p>Given Surname</p>'),
)

test('a name without capitals goes from a byline', () =>
  expectAfter(
    reviewBy('Given Surname'),
    '<p class=byline>By «given surname»</p><script>a = {"authors":["«given surname»"]}</script>',
  ))

test.each([
  [script(person('Given Middle Surname')), '<h1>«Given Middle Surname»</h1>'],
  [
    script(person('Given Surname')),
    '<title>«Given Surname» v. Works</title><h1>«Given Surname» v. Works</h1>',
  ],
  [script(person('Given Surname')) + reviewBy('Other'), '<h1>Notary «Given Surname»</h1>'],
  ['<p typeof=Person>Given Surname</p>', '<h1>Notary «Given Surname»</h1>'],
])('a page about the person in %s loses their name', expectAfter)

test("an article's heading keeps its author's name", () =>
  expectAfter(
    script([
      { '@type': 'Article', author: { '@id': '#a' } },
      { '@id': '#a', ...person('Given Surname') },
    ]),
    '<h1>Given Surname: my view</h1>',
  ))

test('a name stays after a label for a business, but not after the same word in a review', () =>
  expectAfter(
    reviewBy('İlk Surname'),
    `<td>Seller</td><td>İlk Surname</td><i data-brand="İlk Surname"><p>I love this brand!</p><p>«İlk Surname»</p>
     Good seller - «İlk Surname» <a data-a="${'a'.repeat(500)}" href="İlk Surname/1">`,
  ))

test('a marked author loses only the name', () =>
  expectAfter(
    '',
    '<p itemprop=author>«Given Surname» <time>May</time><b>19 reviews</b><style>a{}</style><!-- a > b --></p>',
  ))

test('gets through an item with thousands of types and values, and a long key', () => {
  const many = (value) => Array(50_000).fill(value)
  expect(
    redacted(script({ '@type': many('Thing'), author: 'Given Surname', ['a'.repeat(1e6)]: many('a') })),
  ).not.toContain('Sur')
})

test('no reviewer can change a product or a link by their name', () => {
  const page = `<h1>Alder Brook Kettle, Rose Gold</h1><p>Brand: Alder Brook<p>SKU: AB 17<p class=price>€19.99<p>In Stock
    <a href="/Alder Brook">More Kettles</a><a href="/More Kettles?q=Rose Gold">Next</a>`
  const words = page.split(/[\s<>"=/?,:]+/)
  const rules = { extract: { preset: 'product' } }
  const { records, links } = read(page, rules).reading
  fc.assert(
    fc.property(fc.nat(words.length), fc.integer({ min: 1, max: 3 }), (at, length) => {
      const name = words.slice(at, at + length).join(' ')
      expect(read(page + reviewBy(person(name)), rules).reading).toMatchObject({ records, links })
    }),
    { seed: 1, numRuns: 200 },
  )
})

test('gets through a page with thousands of names', () => {
  const letters = (index) => index.toString(10).replace(/\d/g, (digit) => 'abcdefghij'[digit])
  const names = Array.from({ length: 10_000 }, (_, index) => `Given Sur${letters(index)}`)
  const html = script(names.map(person)) + names.map((name) => `<p>Given Given ${name}</p>`).join('')
  expect(redacted(html)).not.toContain('Sur')
})
