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

test.each(
  lines(String.raw`
    git clone git@git.shop.example:team/app.git; scp a.txt deploy@shop.example:/srv deploy@shop.example:~$
    ssh -p 22 -i key.pem deploy@shop.example; rsync -a . deploy@shop.example: git@shop.example:app
    postgres://app:s3cret@db.shop.example/app redis://:p%2Fw@db.shop.example:6379 app:pw@db.shop.example:5432/app
    git+ssh://git@shop.example/a ftp://guest@shop.example https://user@shop.example/a src="//key@shop.example/1"
    "https:\/\/0a1b@errors.shop.example\/42" "https:\u002F\u002F0a1b\u0040errors.shop.example\u002F42"
    ?dsn=https%3A%2F%2F0a1b%40errors.shop.example%2F42 https:&#x2F;&#x2F;0a1b&#64;errors.shop.example&#x2F;42
    postgres://app:p@ss@db.shop.example/app jdbc:oracle:thin:app/pw@db.shop.example:1521:app
    UID:20260101-17@shop.example Message-ID: &lt;20260101.17@shop.example&gt;
    unicode-range:U+2474-2475,u+2460-2473; mask("+7 (999) 999-99-99")
    Date.now() + 31536000000, now()+31536000000, x = t + 31536000123; list[0] + 4420794609 <b>now()</b> <i>+</i> <i>31536000000</i>
    ?q=Pier+Road,+WA+98101-2009 /place/Pier+Road,+WA+98101-2009/ ?a=1&amp;q=Seattle%2C+98101-2009
    ?to=%2Fmap%3Fq%3DPier%2BRoad%2BWA%2B98101-2009
  `),
)('takes nothing for a contact detail in %s', (text) => expect(redactText(text)).toBe(text))

test.each(
  lines(String.raw`
    mailto:«a@b.example» mailto://«a@b.example» https://site.example/?email=«a@b.example» https://site.example?to=«a@b.example»
    «a@b.example»: write to us. «a@b.example»:Sales «a@b.example»:«c@d.example» «a@b.example»:https://site.example/
    https://site.example/u/«a@b.example» https://site.example,«a@b.example» "https://site.example\n«a@b.example»"
    https%3A%2F%2Fsite.example%3Fto%3D«a%40b.example» https://site.example%20«a@b.example» https://site.example#«a@b.example»
    <a href="http://«a@b.example»"> <b>https://site.example</b><b>«a@b.example»</b> x = 1 //«a@b.example»
    «a@b.example»:01/02/2026 «a@b.example»:Sales/Marketing «a@b.example»:pass.word «a@b.example»:/ UID:«a1984@b.example»
    <a href="https://«a@b.example»?subject=x">http://«a@b.example»</a> {"site":"http:\/\/«a@b.example»"} skype://«a@b.example»
    smtp://«a%40b.example»:pw@mail.site.example/ For ssh access write to «a@b.example». UID:«a@b.example»
  `),
)('no exception lets an address through in %s', (marked) => expectRemoved(marked, '[redacted-email]'))

test.each(
  lines(String.raw`
    /?n=«+442079460958» /u/«+442079460958» ?text=Call+«%2B442079460958» ?to=«+442079460958»,«+442079460959»
    (home) «+442079460958» (UK)«+442079460958» WhatsApp «+ 34612345678»; Madrid «+ 34612345678» /a?b=c\n«+442079460958»
    Call the desk at «(503) 555-0142» or «503.555.0143». Text us «503-555-0142» 24/7
    Give us a ring on «020 7946 0958» 24 hours a day. Call «1-800-555-0142»x12. Call «555-0142» today
    Call us about your order on «020 7946 0958». Call us today! «(503) 555-0142». Call «5035550142»
    <h3>Call us</h3><p><b>«020&nbsp;7946&nbsp;0958»</b></p> <img alt="Call «020 7946 0958»"> "Call us:\n«020 7946 0958»"
    Please ring «01632 960123». Call to order: «503&#8209;555&#8209;0142». Call the desk in our old north office at «503-555-0142»
    Just dial «503-555-0142». U belt ons op «020-1234567». Llama al «912 345 678». "Call \u003cb\u003e«503-555-0142»"
    Rufen Sie uns an unter «030 / 23125-123». Bitte unter «030 23125123» anrufen. Bel ons op «020-1234567»
    Appelez-nous au «01 99 00 12 34». Ll&aacute;manos al «912 345 678». Chiamaci al «02 1234 5678». Ligue para «(11) 91234-5678»
    Zadzwoń pod «512 345 678». Ring oss på «32 12 34 56». Звоните по телефону «8 (800) 555-01-42». お電話は«03-5550-0143»まで
    <span class="big tel"><span class="type">Work</span> <span class="value">«555-0142»</span></span> 1234567
    <abbr class=p-tel title="«5035550142»">desk</abbr> ["tel", {"type": "work"}, "text", "«555 0142»"] <tel><text>«555 0142»</text>
  `),
)('removes the numbers in %s', (marked) => expectRemoved(marked, '[redacted-phone]'))

test.each(
  lines(String.raw`
    Call us about order 503-555-0142. Call and quote case number 020 7946 0958. Call about #503-555-0142
    Call for price: 129 999 000. Call now 1 299 000 € Call now for 100-2000 units. Ring 585 123 456. Gold ring 012-345-6789
    Timing belt 038-109-119. Black dial 123456789. Llama plush 012-345-6789. Ringe 0123-456-789
    Call for proposals: 01-2026-0042. Call-off 0123-456789. Call 2026-0142-01. Call about job 012-345-6789
    Call us on 01.10.2026 or call on 2026-10-01 14:00. Call us 09.00-17.00. Call us at 0900-1700. Call 2019-2020
    Each call at 4294967295 fails. The function call 2147483647. Call 4294967295 times. fn.call(0, 503-555-0142)
    Call connect() on 192.168.100.200. The call returns 0123456789. callback 503-555-0142. Call us at 98101-2009
    Call the shop tomorrow. The parcel is 503-555-0142. <b>Call</b><td>123 456 789</td> <i class="call" id="a 020 7946 0958">
    <p class="hotel">1234567</p> <p class="tel-free">1234567</p> Call 4111 1111 1111 1111
  `),
)('takes no other figure for a number to call in %s', (text) => expect(redactText(text)).toBe(text))

test('the phone properties of a vCard and an iCalendar lose their numbers, and the others stay', () => {
  const card = [
    'BEGIN:VCARD',
    'TEL;TYPE=work,voice:«(503) 555-0142»',
    'item1.TEL;TYPE="cell,text";PREF=1:«503 555\r\n 0143»',
    'tel;home:«5550144»',
    'X-ASSISTANT-PHONE:«555 0145»',
    'CONTACT;LANGUAGE=en:Desk\\, «555-0146»',
    'BDAY:19800102',
    'DTSTART;TZID=Europe/Paris:20260102T100000',
  ].join('\r\n')
  expect(redactText(card.replace(/[«»]/g, ''))).toBe(card.replace(/«[^»]*»/g, '[redacted-phone]'))
  expect(redactText(JSON.stringify('BEGIN:VCARD\nTEL;CELL:5550142\nBDAY:19800102'))).toBe(
    JSON.stringify('BEGIN:VCARD\nTEL;CELL:[redacted-phone]\nBDAY:19800102'),
  )
})

const PIECES =
  String.raw`@ . \ " a u0040 n %40 %2 &#64; & ; + 44 20 7946 0958 ( ) [at] [dot] tel: <b> </b> é 😀
  desk shop.example +442079460958 phone {"@type":"Person" <span call TEL; : class=tel >`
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
  'call 020 7946 0958 ',
  '<i class=tel>',
  '\nTEL;',
  '.TEL;"',
  '<b itemprop=author>A ',
  '<b itemprop=brand>',
  'ssh a@b.example:/ ',
])('gets through a megabyte of %j', (piece) => {
  const filler = piece.repeat(1e6 / piece.length)
  const html = `<script>{"@type":"Person","name":"Given"};${filler}(at)</script>${filler} desk@shop.example`
  const { text } = redactBody(html, FORMATS.html, [])
  expect([text.includes('Given'), text.endsWith(' [redacted-email]')]).toEqual([false, true])
})
