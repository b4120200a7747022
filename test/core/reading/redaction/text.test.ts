import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { FORMATS } from '../../../../apps/core/reading/formats/formats.ts'
import { redactBody } from '../../../../apps/core/reading/redaction/body.ts'
import { redactText } from '../../../../apps/core/reading/redaction/text.ts'

/** In these tables, what is between « and » must be removed. */
function expectRemoved(marked, mark) {
  expect(redactText(marked.replace(/[«»]/g, ''))).toBe(marked.replace(/«.*?»/g, mark))
}

const lines = (text) => text.trim().split(/\n\s*/)

test.each(
  lines(String.raw`
    Write to «given.surname+jobs@mail.shop.example». Or to «B@SHOP.EXAMPLE»,«c@shop.example»
    <a href='mailto:«o'surname@shop.example»?subject=Hi'>
    <a href=mailto:«desk@shop.mistyped»>
    x='«desk@shop.example»'
    &lt;«desk&#64;shop&#46;example»&gt;&nbsp;«a&commat;shop&period;example»
    «&#100;&#x65;&#115;&#107;&#x40;&#115;&#46;&#101;&#120;&#97;&#109;&#112;&#108;&#101;»
    «desk&amp;#064;shop.example»
    ?to=%22«jos%C3%A9%40shop.example»%22&next=%3D«a%2540shop.example»
    "Mail:\n«desk\u0040shop.example»\n\u003c«jos\u00e9@shop.example»\u003e"
    "{\"a\":\"\\n«desk\\u0040shop.example»\"}" '«desk\x40shop.example»'
    «given [dot] surname [at] shop [dot] example» and «desk(AT)shop.example»
    «josé@bücher.example» «почта@пример.example» «用户@例子.example»
    お問い合わせは«info@shop.example»まで
    More...«desk@shop.example».Then «desk@shop.example»-based
    <a data-cfemail="«5a3e3f29311a2932352a»" href="/cdn-cgi/l/email-protection#«5a3e3f29311a»">
  `),
)('removes the addresses in %s', (marked) => expectRemoved(marked, '[redacted-email]'))

test('an address split by inline markup is removed, and the markup stays', () => {
  expect(redactText('<p>desk<!-- -->@<!-- -->shop.example</p>')).toBe(
    '<p>[redacted-email]<!-- --><!-- --></p>',
  )
  expect(redactText('<b>desk<span>@</span>shop.example</b>Open')).toBe(
    '<b>[redacted-email]<span></span></b>Open',
  )
})

test.each(
  lines(String.raw`
    Call «+44 20 7946 0958». Or «+1 (202) 555-0143», «+33.1.99.00.12.34» or «(+34) 612 34 56 78»
    «+44 (0)20 7946 0958» 9:00 to 17:00
    «+49 30 23125123» 19,99 €
    7,«+442079460958»,25,«+44 20 7946 0958» $20
    «+44&nbsp;20&nbsp;7946&nbsp;0958» «&#43;442079460958» ?n=«%2B442079460958»
    "a\n«+442079460958»" "«\u002B44 20 7946 0958»"
    <a href="tel:«+44-20-7946-0958»">«020 7946 0958»</a>
    <a href="TEL:«(202)%20555-0143»">Call</a> <a href=sms:«12345»>
    Tel.: «020 7946 0958», Fax: «+44 20 7946 0959»
    {"telephone": "«(202) 555-0143»", "faxNumber":"«202 555 0144»"}
    <span itemprop="telephone">«020 7946 0958»</span> https://wa.me/«442079460958»
    Phone: «(202) 555-0143», Teléfono: «912 345 678», Tel. «030 23125123», Tél. : «01 99 00 12 34»
    <b>Telefon:</b> «030 / 23125-123» <dt>Phone</dt> <dd class="v">«020 7946 0958»</dd> TEL：«03-5550-0143»
    <span ITEMPROP=telephone class=a> «912 345 678»</span><meta itemprop='telephone' content='«912345678»'>
    {"telephone":  [ "«912 345 678»" ]} <phone>«912345678»</phone> <a href="tel: «912345678»">«912 345 678»</a>
  `),
)('removes the numbers in %s', (marked) => expectRemoved(marked, '[redacted-phone]'))

test.each(
  lines(String.raw`
    icon@2x.png icon@1.5x.webp icon@3x.ai hero@large.jpg lib@1.2.3 lib@4.0.1.zip lib@latest/dist/a.js
    @media print{} @shop.example "@type" /@name.example 3@4.50 if(at)x.id=1
    2027-03-01T10:00:00+01:00 10:00 +0530 UTC+3 2026-10-01 1.0.0+4420794609 1e+442079460958
    5901234123457 0034612345678 +1.299,00 € +4 930 231 251 +34 612 345 678 € +15% +49.3023125
    ?q=item+442079460958 Zm9v+442079460958Zg== +999 123 456 789
    Hotel: 1234567 {tel:1} {"iphone":"5901234123457"} Smartphone: 5901234123457
    Phone: 5901234123457 Mobile: 1.299.000 <td>Phone</td><td>128 256</td> Headphone: 123456789 Intel. 123456789
    <b>Mobile</b> 129 000 000 € Automobile: 123456789 Phone: 2026-10-01
    <td>Desk phone</td><td>123456789</td> A fine phone. 123456789 Phone: 0012345678905
  `),
)('leaves %s', (text) => expect(redactText(text)).toBe(text))

test('a number split by a line break is removed, and the line after a whole number stays', () => {
  expect(redactText('Call +44 20\r\n      7946 0958 now')).toBe('Call [redacted-phone] now')
  expect(redactText('+49 30 23125123\n12 items')).toBe('[redacted-phone]\n12 items')
  expect(redactText('Tel: 030 23125123\n12 items')).toBe('Tel: [redacted-phone]\n12 items')
})

const PIECES =
  String.raw`@ . \ " a u0040 n %40 %2 &#64; & ; + 44 20 7946 0958 ( ) [at] [dot] tel: <b> </b> é 😀
  desk shop.example +442079460958 phone {"@type":"Person" <span`
    .split(/\s+/)
    .concat(' ', '\n')
const noise = fc.array(fc.constantFrom(...PIECES), { maxLength: 14 }).map((pieces) => pieces.join(''))
const runs = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 1500) }

test('an address and a number are removed, whatever is around them', () => {
  fc.assert(
    fc.property(noise, noise, (before, after) => {
      const text = redactText(`${before}\nsecret@hidden.example\n+1 202 555 0143\n${after}`)
      expect(text).not.toMatch(/secret|hidden|555/)
    }),
    runs,
  )
})

test('JSON stays valid, also inside a JSON string', () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      noise,
      fc.double(),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.record({ name: tie('value'), '@type': fc.constantFrom('Person', 'Thing'), phone: noise }),
      tie('value').map((inner) => JSON.stringify(inner)),
    ),
  }))
  fc.assert(
    fc.property(value, (given) => {
      const { text } = redactBody(JSON.stringify([given]), FORMATS.json, [])
      expect(JSON.parse(text)).toHaveLength(1)
    }),
    runs,
  )
})

test.each([
  'a',
  'a@',
  '@a.',
  '\\',
  '+1 ',
  'a [dot] ',
  '&#64',
  '"',
  "'",
  '/*',
  '{',
  '<script',
  '="{',
  'tel:1',
  'phone:<b> ',
  'itemprop=telephone ',
])('gets through a megabyte of %j', (piece) => {
  const filler = piece.repeat(1e6 / piece.length)
  const html = `<script>{"@type":"Person","name":"Given"};${filler}(at)</script>${filler} desk@shop.example`
  const { text } = redactBody(html, FORMATS.html, [])
  expect([text.includes('Given'), text.endsWith(' [redacted-email]')]).toEqual([false, true])
})
