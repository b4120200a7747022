import { stringify } from 'csv-stringify/sync'
import fc from 'fast-check'
import iconv from 'iconv-lite'
import { expect, test } from 'vitest'
import { compare } from '../../../apps/core/jobs/change.ts'
import { parseCsv } from '../../../apps/core/reading/formats/csv.ts'
import { redactTable } from '../../../apps/core/reading/redaction/table.ts'
import { readPage, rereadPage } from '../../../apps/core/reading/threads/operations.ts'
import { page, RULES } from './pages.ts'

const extract = { each: '$', fields: { id: { json: 'Id' }, name: { json: 'Name' } } }
const rules = { ...RULES, extract }
const CSV = { 'content-type': 'text/csv' }
const TABLE = 'Id,Name,Contact\r\n1,Café,desk@town.example\r\n'

function read(body, headers = CSV, path = '/permits', given = rules) {
  return readPage({ ...page(body, headers), url: `https://town.example${path}` }, given, { keepBody: true })
}

test.each([
  [TABLE, { 'content-type': 'application/csv' }],
  [`\ufeff${TABLE}`, { 'content-type': 'application/vnd.ms-excel' }],
  [iconv.encode(TABLE, 'windows-1252'), CSV],
  [
    iconv.encode(TABLE.replaceAll(',', '\t'), 'utf-16le', { addBOM: true }),
    { 'content-type': 'text/tab-separated-values' },
  ],
  [TABLE, { 'content-type': 'text/plain' }, '/2024.CSV?v=1'],
  [TABLE, { 'content-type': undefined }, '/get?file=2024.csv'],
  [
    TABLE,
    { 'content-type': 'application/octet-stream', 'content-disposition': 'inline; filename="a b.csv"' },
  ],
  [TABLE, { 'content-type': 'text/html', 'content-disposition': "attachment; filename*=UTF-8''a.tsv" }],
])('a table is read, and read again from its kept headers: %#', async (body, headers, path) => {
  const { facts, packed, reading } = read(body, headers, path)
  expect(reading.records).toEqual([{ id: '1', name: 'Café' }])
  expect(facts.removed.emails).toBe(1)
  const again = await rereadPage({ ...facts, packed, url: 'https://town.example/' }, rules)
  expect(again.reading).toEqual(reading)
})

test('a web page or plain text is not taken for a table', () => {
  const whole = { ...RULES, extract: { fields: { text: 'body', id: { json: 'Id' } } } }
  const textOf = (...given) => read(...given, whole).reading.records[0].text
  expect(textOf('<html><p>Moved, sorry', CSV, '/a.csv')).toBe('Moved, sorry')
  expect(textOf('Moved, sorry', { 'content-type': 'text/html' }, '/a.csv')).toBe('Moved, sorry')
  expect(textOf('a,b', { 'content-type': 'text/plain' }, '/a.txt')).toBe('a,b')
})

test.each([
  ['a;b, c\n1;2,5', [{ a: '1', 'b, c': '2,5' }]],
  ['a|b\r1|x;y\r', [{ a: '1', b: 'x;y' }]],
  ['sep=;\r\na,x,y;b\r\n1,2,3;4', [{ 'a,x,y': '1,2,3', b: '4' }]],
  ['\n\na,b\n\n,\n"x\r\n""y""", "1, 2"\n\x1a', [{ a: 'x\n"y"', b: '1, 2' }]],
  ['a,a,,"b\nc"\n1,2,3,4', [{ a: '1', a_2: '2', column3: '3', 'b c': '4' }]],
  ['a,b\n5" pipe,"Big" Al', [{ a: '5" pipe', b: '"Big" Al' }]],
  ['a,b\n="007",2,\n', [{ a: '007', b: '2' }]],
  ['a,b,\n1,2\n', [{ a: '1', b: '2' }]],
  ['Permits,,\nMay 2024,,\na,b,c\n1,2,3', [{ a: '1', b: '2', c: '3' }]],
  ['Permits\n\na;b\n1;2', [{ a: '1', b: '2' }]],
  ['Permits, May 2024\n\na,b,c\n1,2,3', [{ a: '1', b: '2', c: '3' }]],
  ['name\nDoe, J.\nRoe, R.', [{ name: 'Doe, J.' }, { name: 'Roe, R.' }]],
  ['a,b\n', []],
])('reads %j', (text, rows) => {
  expect(parseCsv(text, (warnings) => expect.unreachable(warnings[0].message))).toEqual(rows)
})

test('rules with only selectors read a table as plain text', () => {
  const whole = { ...RULES, extract: { fields: { text: 'pre' } } }
  expect(read('a,b', CSV, '/', whole).reading.records).toEqual([{ text: 'a,b' }])
})

test('__proto__ is a column like any other', () => {
  expect(Object.entries(parseCsv('__proto__,b\n1,2')[0])[0]).toEqual(['__proto__', '1'])
})

test('ragged rows are named, and no value moves into another column', () => {
  const { reading } = read('Id,Name,Note\r\n1,"A\r\nB",x\r\n2,Doe, J.,\r\n\r\n3\r\n4,D,\r\n')
  expect(reading.records.map(({ id }) => id)).toEqual(['1', '3', '4'])
  expect(reading.warnings).toEqual([
    { code: 'not_whole', message: expect.stringMatching(/left out: line 4\.$/) },
    { code: 'not_whole', message: expect.stringMatching(/fewer.*: line 6\.$/) },
  ])
})

test.each(['2,"B\n3,C\n', '2,"B\n3,"C"\n4,D'])('a broken quote fails with its line: %j', (rest) => {
  const text = `Id,Name\n1,a@town.example\n${rest}`
  expect(read(text)).toMatchObject({ code: 'bad_response', message: expect.stringContaining('line 3') })
  expect(read(text, CSV, '/', RULES).facts.removed.emails).toBe(1)
})

test.each([
  ['Id,Phone\n1234567890,(555) 010-2345', 'Id,Phone\n1234567890,#'],
  [
    'Teléfono;owner_phone2;FaxNumber\n612 345 678;"555-0102 x3";0301234567',
    'Teléfono;owner_phone2;FaxNumber\n#;"# x3";#',
  ],
  ['Name,Tel.,Id\nDoe, J.,555 010 2345,7\nA,n/a,8', 'Name,Tel.,Id\nDoe, J.,#,7\nA,n/a,8'],
  ['a,b\n+34 612 345 678,80', 'a,b\n#,80'],
  ['a\tb\nPhone:\t020 7946 0958', 'a\tb\nPhone:\t#'],
  ['a,b\n1,+44 20 7946\n0958,2'],
  [
    'Permit holder phone,Phone (day time),Номер телефона,GSM\n5550142,5550143,5550144,5550145',
    'Permit holder phone,Phone (day time),Номер телефона,GSM\n#,#,#,#',
  ],
  ['Desk,(503) 555-0142\nYard,(503) 555-0143', 'Desk,#\nYard,#'],
  ['Field,Value\nPhone,555 0142\nOrder,5550142', 'Field,Value\nPhone,#\nOrder,5550142'],
  ['SMS sent,Callback URL,Telefonkosten,Цена телефона\n1234567,/1234567,1234567,1234567'],
  ['Price of phone,Phone (IMEI),a,b\n1234567,1234567,call,503-555-0142'],
  ['Hotel,Phone price,Cell ID,Last contact,Graph\n1234567,1234567,1234567,2024-01-02,1234567'],
])('redacts %j', (text, expected = text) => {
  expect(redactTable(text).text).toBe(expected.replaceAll('#', '[redacted-phone]'))
})

test('a person in a cell of JSON goes, and the cell stays whole', () => {
  const { text } = redactTable(
    stringify([{ a: '{"@type":"Person","name":"Given"}', b: 2 }], { header: true }),
  )
  expect(parseCsv(text)).toEqual([{ a: '{"@type":"Person","name":"[redacted]"}', b: '2' }])
})

test('any table reads as it was written, and redaction changes only its contact details', () => {
  const parts = ['x', '12', ' ', '"', '\n', ',', ';', '\t', '|', '\\', ' a@b.example ', ' +44 20 7946 0958 x']
  const cell = fc.array(fc.constantFrom(...parts), { maxLength: 5 }).map((chosen) => `v${chosen.join('')}v`)
  const rows = fc.array(fc.record({ a: cell, b: cell, c: cell }, { noNullPrototype: true }), { minLength: 1 })
  fc.assert(
    fc.property(rows, fc.constantFrom(',', ';', '\t', '|'), fc.boolean(), (given, delimiter, quoted) => {
      const text = stringify(given, { header: true, delimiter, quoted })
      expect(parseCsv(text)).toEqual(given)
      const redacted = redactTable(text).text
      expect(redacted).toBe(
        text.replaceAll('a@b.example', '[redacted-email]').replaceAll('+44 20 7946 0958', '[redacted-phone]'),
      )
      expect(redactTable(redacted).text).toBe(redacted)
    }),
    { seed: 1, numRuns: 100 },
  )
})

test('a table that an earlier release stored compares as unchanged', async () => {
  const text = 'Id,Phone\n1,555-010-2345\n'
  const headers = { 'content-type': 'text/plain' }
  const earlier = read(text, headers, '/', RULES)
  const now = read(text, headers, '/a.csv', RULES).reading
  const stored = { ...earlier.facts, packed: earlier.packed, url: 'https://town.example/a.csv' }
  expect((await rereadPage(stored, RULES)).reading.fingerprint).toBe(now.fingerprint)

  const observed = ({ fingerprint }, reader) => ({
    records: [],
    basis: { body: fingerprint, variant: 'v', reader },
  })
  expect(compare(observed(earlier.reading, 'old'), observed(now, 'new')).change).toBe('unchanged')
  expect(read('Id\n1\n', CSV, '/', RULES).reading.fingerprint).toBe(
    read('Id\n1\n', headers, '/', RULES).reading.fingerprint,
  )
})
