import { expect, test } from 'vitest'
import { unpackBody } from '../../../apps/core/reading/packing.ts'
import { readPage } from '../../../apps/core/reading/threads/operations.ts'
import { charsetOf } from '../../../apps/core/text.ts'
import { bytesOf, read, RULES } from './pages.ts'

const extract = { fields: { title: 'h1' } }
const CYRILLIC = [0xc4, 0xe0]

test.each([
  ['a mark over the header', 'text/html; charset=big5', bytesOf('\ufeff<h1>niño'), 'niño'],
  ['the header over meta', 'text/html;Charset="cp1251"', bytesOf('<meta charset=utf-8><h1>', CYRILLIC), 'Да'],
  ['meta after a bad label', 'text/html; charset=none', bytesOf('<META CHARSET=cp1251><h1>', CYRILLIC), 'Да'],
  ['a late meta', 'text/html', bytesOf(' '.repeat(5000), '<meta charset=cp1251><h1>', CYRILLIC), 'Да'],
  ['no meta in a comment', 'text/html', bytesOf('<!-- <meta charset=cp1251> --><h1>niño'), 'niño'],
  ['no meta in a script', 'text/html', bytesOf('<script>"<meta charset=big5>"</script><h1>niño'), 'niño'],
  [
    'an XML declaration',
    'text/xml',
    bytesOf('<?xml version="1.0" encoding="cp1251"?><h1>', CYRILLIC, '</h1>'),
    'Да',
  ],
  [
    'a meta in a script, failing all else',
    'text/html',
    bytesOf('<script>"<meta charset=cp1251>"</script><h1>', CYRILLIC),
    'Да',
  ],
  ['a meta that claims UTF-16', 'text/html', bytesOf('<meta charset=utf-16><h1>niño'), 'niño'],
  ['windows-1252 last', 'text/html', bytesOf('<h1>5 ', [0x80, 0x20, 0x93, 0xf1, 0x94]), '5 € “ñ”'],
  ['UTF-16BE', undefined, Buffer.from('\ufeff<h1>niño', 'utf16le').swap16(), 'niño'],
  ['UTF-16 by its header', 'text/html; charset=utf-16le', Buffer.from('<h1>niño', 'utf16le'), 'niño'],
  ['UTF-8 over a wrong meta', 'text/html', bytesOf('<meta charset=latin1><h1>niño'), 'niño'],
  ['ISO-2022-JP', 'text/html; charset=iso-2022-jp', bytesOf('<h1>\x1b$BF|K\\\x1b(B'), '日本'],
])('decodes by %s', (_, type, bytes, title) => {
  expect(read(bytes, { extract }, { 'content-type': type }).reading.records).toEqual([{ title }])
})

test.each([
  [Buffer.from('<h1>desk@shop.example', 'utf16le'), 'text/html', 'UTF-16'],
  [Buffer.from('<h1>desk@shop.example', 'utf16le').swap16(), 'text/html', 'UTF-16'],
  [bytesOf('<h1>x'), 'text/html; charset=iso-2022-kr', 'charset'],
])('a page in an encoding that is not read fails with the cause: %#', (bytes, type, cause) => {
  const page = { url: 'https://shop.example/', status: 200, headers: { 'content-type': type }, bytes }
  expect(readPage(page, RULES, { keepBody: true })).toMatchObject({
    kind: 'failed',
    message: expect.stringContaining(cause),
  })
})

test.each([undefined, 'text/plain', 'application/octet-stream', 'application/json', 'image/png'])(
  'finds HTML under the type %s',
  (type) => {
    const { reading } = read('\n<!DOCTYPE html><a href="/a">a</a>', {}, { 'content-type': type })
    expect(reading.links).toEqual(['https://shop.example/a'])
  },
)

test.each([undefined, 'text/html', 'text/plain', 'application/vnd.api+json'])(
  'finds JSON under %s',
  (type) => {
    const rules = { extract: { fields: { size: { json: 'item.size' } } } }
    const { reading } = read('\ufeff {"item":{"size":"<a href=/x>"}}', rules, { 'content-type': type })
    expect(reading).toMatchObject({ records: [{ size: '<a href=/x>' }], links: [] })
  },
)

test('reads fields from a feed and from plain text', () => {
  const feed = `<?xml version="1.0"?><rss><item><title><![CDATA[A & B]]></title><link>https://a.example/1</link>
    <pubDate>x&nbsp;y</pubDate></item></rss>`
  const rules = { extract: { each: 'item', fields: { title: 'title', link: 'link', day: 'pubDate' } } }
  expect(read(feed, rules, { 'content-type': 'application/rss+xml' }).reading.records).toEqual([
    { title: 'A & B', link: 'https://a.example/1', day: 'x y' },
  ])
  const text = read('1 <b> 2', { extract: { fields: { all: 'body' } } }, { 'content-type': 'text/plain' })
  expect(text.reading.records).toEqual([{ all: '1 <b> 2' }])
})

test.each([
  ['text/html', bytesOf('%PDF-1.7\n<a href="/a"> desk@shop.example')],
  ['application/pdf', bytesOf('%PDF-1.7\n<meta charset=iso-2022-kr>')],
  [undefined, bytesOf([0, 1, 2], 'desk@shop.example'), { extract }],
])('stores a binary body under %s as it is', async (type, bytes, rules = {}) => {
  const { facts, packed, reading } = read(bytes, rules, { 'content-type': type })
  expect(facts.charset).toBeNull()
  expect(reading).toMatchObject({ records: null, links: [], fingerprint: `2:${facts.hash}` })
  expect(Buffer.from(await unpackBody(packed))).toEqual(bytes)
})

test('stores a page with nothing to remove byte for byte', async () => {
  const bytes = bytesOf('<meta charset=cp1251>\r\n<h1>', CYRILLIC, [0x98], ' logo@2x.png'.repeat(50))
  const { facts, packed } = read(bytes)
  expect([facts.charset, facts.size, packed.codec]).toEqual(['windows-1251', bytes.length, 'br'])
  expect(Buffer.from(await unpackBody(packed))).toEqual(bytes)
})

test.each([
  bytesOf('<meta charset="cp1251"><h1>', CYRILLIC, ' desk@shop.example'),
  bytesOf('<meta content="text/html; charset=cp1251" http-equiv=content-type><h1>', CYRILLIC, ' a@b.example'),
  bytesOf('<?xml version="1.0" encoding="cp1251"?><html><h1>', CYRILLIC, ' desk@shop.example'),
  Buffer.from('\ufeff<meta charset=utf-16><h1>Да desk@shop.example', 'utf16le'),
])('an edited page says the charset that it is stored in: %#', async (bytes) => {
  const { facts, packed } = read(bytes)
  const stored = Buffer.from(await unpackBody(packed))
  expect(stored.toString()).toMatch(/utf-8.*<h1>Да \[redacted-email]$/)
  expect([facts.charset, charsetOf(stored)]).toEqual(['utf-8', 'utf-8'])
  expect(facts.headers['content-type']).toBe('text/html; charset=utf-8')
})
