import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseHtml } from '../../../../apps/core/reading/html/parse.ts'
import { selectAll } from '../../../../apps/core/reading/html/select.ts'
import { visibleText } from '../../../../apps/core/reading/html/text.ts'
import { FORMATS } from '../../../../apps/core/reading/formats/formats.ts'
import { redactBody } from '../../../../apps/core/reading/redaction/body.ts'
import { read } from '../pages.ts'

const GONE = '[redacted]'
const review = JSON.stringify({
  '@type': 'Review',
  author: { name: 'Given Surname', '@type': 'Person' },
  name: 'Fine',
})
const script = (text) => `<script type="application/ld+json">${text}</script>`

test('overwrites the details of a Person in JSON, and those of references to it', () => {
  const graph = [
    { '@type': 'Product', name: 'Kettle', author: { '@id': '#given-surname', url: '/given' } },
    {
      '@id': '#given-surname',
      '@type': ['Thing', 'https://schema.org/Person'],
      sameAs: ['/a', '/b'],
      address: { '@type': 'PostalAddress', postalCode: 12345 },
      makesOffer: { price: 5 },
    },
  ]
  const { text, removed } = redactBody(JSON.stringify(graph, null, 1), FORMATS.json, [])
  expect(JSON.parse(text)).toEqual([
    { '@type': 'Product', name: 'Kettle', author: { '@id': GONE, url: GONE } },
    {
      ...graph[1],
      '@id': GONE,
      sameAs: [GONE, GONE],
      address: { '@type': 'PostalAddress', postalCode: GONE },
    },
  ])
  expect(removed.persons).toBe(1)
})

test.each([
  ['JSON-LD', script(review)],
  [
    'sloppy JSON-LD',
    script(`/* it's */{name: "12" Fine", author: {'@type': 'person', name: 'Given\\'s Surname',},};`),
  ],
  ['JSON-LD with curly quotes', script(review.replace(/"(.*?)"/g, '“$1”'))],
  ['HTML-escaped JSON-LD', script(review.replaceAll('"', '&quot;'))],
  ['backslash-escaped JSON-LD', script(review.replaceAll('"', '\\"'))],
  ['aliased keys', script(`{"@context":"https://schema.org",${review.slice(1).replaceAll('@', '')}`)],
  ['a string in a script', `<script>push([1,${JSON.stringify(review)}])</script>`],
  ['an attribute', `<div data-props="${review.replaceAll('"', '&quot;')}"></div>`],
  [
    'microdata',
    `<div itemscope itemtype="https://schema.org/Person" itemref=more><img src=/Surname.jpg alt=Given>
     <a href=/u/Surname><b itemprop=name>Given <i>Surname</i></b></a><meta itemprop=familyName content=Surname></div>
     <p id=more itemprop=alternateName>Given<p>Fine`,
  ],
  [
    'microdata without properties',
    '<span itemscope itemtype=http://schema.org/Person>Given Surname</span>Fine',
  ],
  [
    'a byline with the name in a <meta>',
    '<span itemscope itemtype=//schema.org/Person><meta itemprop=name content=Given>Given</span>Fine',
  ],
  [
    'around an item of its own',
    '<div itemscope itemtype=//schema.org/Person><b itemprop=name>Given</b><p itemscope itemtype=//schema.org/Product><b itemprop=name>Fine</b></div>',
  ],
  ['RDFa', '<div typeof="schema:Person"><span property="schema:name">Given Surname</span> Fine</div>'],
  [
    'a page about a person',
    '<body itemscope itemtype="//schema.org/Person"><h1 itemprop=name>Given</h1>Fine',
  ],
  ['a template', '<template><p typeof=Person><b property=name>Given</b></p></template>Fine'],
])('removes a Person from %s', (_, html) => {
  const { text, removed } = redactBody(html, FORMATS.html, [])
  expect(text).not.toMatch(/Given|Surname/)
  expect(text).toContain('Fine')
  expect(removed.persons).toBe(1)
})

test.each([
  script('{"@type":"Organization","name":"Person & Co","note":{"@type":"PersonalCare"}}'),
  '<script>price = {"type":"Person","amount":20}</script>',
  '<input type="text" name="person"><div itemscope itemtype="https://schema.org/Brand">Person</div>',
])('leaves %s', (html) => {
  expect(redactBody(html, FORMATS.html, ['.absent']).text).toBe(html)
})

test('empties selected elements and leaves the rest of the source as it was', () => {
  const html =
    '<UL>\r\n<li class=who>Given <b class=who>S</b><li>Stays</UL><img class=who alt="Given" width=5>'
  const { text, removed } = redactBody(html, FORMATS.html, ['.who', 'li.who'])
  expect(text).toBe('<UL>\r\n<li class=who><li>Stays</UL><img class=who  width=5>')
  expect(removed.selected).toBe(2)
})

test('empties selected elements in XML', () => {
  const xml = '<feed><managingEditor><![CDATA[Given]]></managingEditor><title>A</title></feed>'
  expect(redactBody(xml, FORMATS.xml, ['managingEditor']).text).toBe(xml.replace('<![CDATA[Given]]>', ''))
})

test('a job that keeps personal data still has its selectors applied, and only those', () => {
  const rules = { redact: false, redactSelectors: ['i'], extract: { fields: { words: 'p' } } }
  const { reading, facts } = read('<p>desk@shop.example <i>Given</i>', rules)
  expect(reading.records).toEqual([{ words: 'desk@shop.example' }])
  expect(facts).toMatchObject({ redaction: null, removed: { emails: 0, selected: 1 } })
})

test('no word of a selected element is left, however broken the markup', () => {
  const tags = 'div p b i a li span table tr td select option svg form h1'.split(' ')
  const piece = fc.constantFrom(
    ...tags.flatMap((tag) => [`<${tag}>`, `<${tag} class=who>`, `</${tag}>`, '#', '#']),
  )
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 20, size: 'max' }), (pieces) => {
      const html = pieces.map((text, at) => (text === '#' ? `(w${at})` : text)).join('')
      const shown = selectAll('.who', parseHtml(html)).map(visibleText).join('')
      const { text } = redactBody(html, FORMATS.html, ['.who'])
      expect(shown.match(/\(w\d+\)/g)?.filter((word) => text.includes(word)) ?? []).toEqual([])
    }),
    { seed: 1, numRuns: 2000 },
  )
})
