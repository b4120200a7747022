import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { FORMATS } from '../../../../apps/core/reading/formats/formats.ts'
import { locatedParts } from '../../../../apps/core/reading/html/located-parts.ts'
import { parseHtml } from '../../../../apps/core/reading/html/parse.ts'
import { selectAll } from '../../../../apps/core/reading/html/select.ts'
import { redactBody } from '../../../../apps/core/reading/redaction/body.ts'

function offsetsIn(html) {
  const page = parseHtml(html)
  return locatedParts(html, page, selectAll('[itemtype]', page))?.map(({ offset }) => offset) ?? null
}

test('gives the outermost elements, at their places in a source with CRLF', () => {
  const html = '<p>\r\n\r\n<b itemtype=x>a<i itemtype=y>b</i></b>\r\n<u itemtype=z>c</u>'
  expect(offsetsIn(html)).toEqual([html.indexOf('<b'), html.indexOf('<u')])
})

test.each([
  ['a cell', '<table><tr><td itemtype=x>a</table>'],
  ['an element that its parent closes', '<div><span itemtype=x>a</div>b'],
  ['an element of SVG', '<svg><template itemtype=x><a></a></template></svg>'],
  ['formatting that is opened again', '<p><b itemtype=x>a<p>a'],
  ['a page that needs the full parser', '<table>stray</table><b itemtype=x>a</b>'],
])('gives up on %s', (_, html) => {
  expect(offsetsIn(html)).toBeNull()
})

test('persons are redacted in parts just as in the whole page', () => {
  const name = fc.constantFrom(...'div p span a b li td tr table svg template meta img body'.split(' '))
  const attributes = fc.constantFrom('', ' itemtype=/Person title=t', ' itemprop=name content=c', ' href=h')
  const start = fc.tuple(name, attributes).map(([tag, rest]) => `<${tag}${rest}>`)
  const whole = fc.tuple(name, attributes).map(([tag, rest]) => `<${tag}${rest}>w</${tag}>`)
  const other = fc.constantFrom('x', '\r\n', '\r', '&amp;', '<!--c-->')
  const piece = fc.oneof(
    start,
    start,
    whole,
    name.map((tag) => `</${tag}>`),
    other,
  )
  let inParts = 0
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 14, size: 'max' }), (pieces) => {
      const html = `<base>${pieces.join('')}`
      if (offsetsIn(html)?.length) inParts++
      // A selector that matches makes it parse the whole page, and this one has nothing to remove.
      expect(redactBody(html, FORMATS.html, []).text).toBe(redactBody(html, FORMATS.html, ['base']).text)
    }),
    { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 2000) },
  )
  expect(inParts).toBeGreaterThan(200)
})
