import * as fc from 'fast-check'
import { expect, test } from 'vitest'
// These make the searches as they load.
import '../../../../apps/core/reading/formats/formats.ts'
import '../../../../apps/core/reading/redaction/body.ts'
import { applyEdits } from '../../../../apps/core/reading/redaction/edits.ts'
import { ScannedText, SEARCHES } from '../../../../apps/core/reading/redaction/scanned-text.ts'

const spelled = ['[', '(', '{', '[ ', '( '].flatMap((open) =>
  ['at', 'ät', 'arroba', '@'].flatMap((word) => [`${open}${word}]`, `${open}${word} )`]),
)
const signs = String.raw`@ ＠ &#64; &#064 &#x40; &#x040; &amp;#64; &amp;amp;commat; &commat; %40 %2540 \u0040 \x40`
const pluses = String.raw`+ ＋ &#43; &#043; &#x2b; &amp;plus; &plus; %2b \u002b`
const labels =
  'tel tél telf telephone téléphone tlf tfno phone fax mobile mobil movil móvil тел телефон 電話 電話番号 电话'
const leads = [
  ...' \n\t>;\u00a0\u2003\u3000は（\ufeff'.split(''),
  'a:',
  '\\n',
  '\\u00a0',
  '\\u003e',
  '\\u003E',
]

/** Every way in which a match can begin. Add to it with each new search. */
const EXAMPLES = [
  ...spelled,
  ...signs.split(' '),
  ...pluses.split(' ').map((plus) => `${plus}44`),
  ...labels.split(' ').map((label) => ` ${label}: 0`),
  ...['tel', 'callto', 'sms', 'fax.'].map((scheme) => ` ${scheme}:1`),
  ...leads.flatMap((lead) =>
    ['0207946', '(020) 7946', '0 2-0.7946', '0&nbsp;207946'].map((one) => lead + one),
  ),
  ['"phone":"', 'homePhone":"', 'cellphone_number":"', '?phone=', '<telephone>', 'faxNumber":"', 'wa.me/'],
  ['itemprop="telephone">', 'property="faxNumber">', 'itemprop="author"', 'property="dc:creator"'],
  ['data-cfemail="0123456789"', '/email-protection#0123456789', 'BEGIN:VCARD', 'TEL;', '["tel"', '<tel>'],
  ['class="p-tel"', 'itemtype="/Person"', 'typeof=patient ', '"@type":"Person"', '@context'],
  ['author":', 'creator":', 'reviewer":', 'reviewedBy":'],
]
  .flat()
  .flatMap((example) => [example, example.toUpperCase()])

const found = (matches) => Array.from(matches, (match) => `${match.index} ${match[0]}`).join('\n')

function expectSameMatches(scanned) {
  const plain = SEARCHES.map(({ pattern }) => scanned.text.matchAll(new RegExp(pattern, `${pattern.flags}g`)))
  expect(SEARCHES.map((search) => found(scanned.matches(search)))).toEqual(plain.map(found))
}

test('finds each way in which a match can begin', () => {
  const scanned = new ScannedText(EXAMPLES.join('|'))
  expect(SEARCHES.filter((search) => !scanned.has(search))).toEqual([])
  for (const example of EXAMPLES) expectSameMatches(new ScannedText(example))
})

test('finds what lies across the edge of a chunk', () => {
  for (let before = 0; before < 8; before++)
    expectSameMatches(new ScannedText(`${'x'.repeat(2 ** 15 - before)} phone: 020 7946 0000`))
})

test('finds what a plain search finds, also after edits', () => {
  const example = fc.constantFrom(...EXAMPLES)
  const part = fc.tuple(example, fc.nat(6), fc.boolean())
  const piece = fc.oneof(
    example,
    part.map(([text, cut, isStart]) => (isStart ? text.slice(0, cut) : text.slice(cut))),
  )
  const edit = fc.record({ at: fc.nat(), length: fc.nat(6), text: fc.oneof(piece, fc.constant('')) })
  fc.assert(
    fc.property(fc.array(piece), fc.array(fc.array(edit), { maxLength: 3 }), (pieces, rounds) => {
      const scanned = new ScannedText(pieces.join(''))
      expectSameMatches(scanned)
      for (const round of rounds) {
        const before = scanned.text
        const edits = round.map(({ at, length, text }) => {
          const start = at % (before.length + 1)
          return { start, end: Math.min(before.length, start + length), text }
        })
        scanned.edit(edits)
        expect(scanned.text).toBe(applyEdits(before, edits))
        expectSameMatches(scanned)
      }
    }),
    { seed: 1, numRuns: 600 },
  )
})
