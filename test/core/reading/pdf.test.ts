import { readFileSync } from 'node:fs'
import { constants, deflateRawSync, deflateSync } from 'node:zlib'
import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { unpackBody } from '../../../apps/core/reading/packing.ts'
import { hasFormFor } from '../../../apps/core/reading/stored-form.ts'
import { createReader } from '../../../apps/core/reading/threads/reader.ts'
import { REDACTION_VERSION } from '../../../apps/core/reading/versions.ts'
import { at, pdfOf } from '../../support/pdf.ts'
import { bytesOf, page, RULES } from './pages.ts'

const reader = createReader({ threads: 1, timeLimitMs: 60_000 })
afterAll(() => reader.close())

const { url } = page('')
const rules = { ...RULES, extract: { fields: { text: 'body' } } }
const ORDER = pdfOf([at(72, 720, 'Counsel: ana@firm.example')])
const REDACTED = [{ text: 'Counsel: [redacted-email]' }]

function read(bytes, given = rules, type = 'application/pdf') {
  return reader.read(page(bytes, { 'content-type': type }), given, { keepBody: true })
}
const reread = ({ facts, packed }, given = rules) => reader.reread({ ...facts, url, packed }, given)
const storedBytes = async ({ packed }) => Buffer.from(await unpackBody(packed))
const textOf = async (bytes) => (await storedBytes(await read(bytes))).toString()

/** Made with `qpdf --encrypt`. */
const fixture = (name) => readFileSync(new URL(`fixtures/${name}.pdf`, import.meta.url))

test.each([
  [ORDER, 'application/pdf'],
  [ORDER, 'text/html'],
  [bytesOf('\ufeff', ORDER), 'application/octet-stream'],
  [bytesOf('<b>Notice</b>: undefined index\n', ORDER), 'application/pdf'],
])('a job that redacts keeps only the text: %#', async (bytes, type) => {
  const outcome = await read(bytes, rules, type)
  expect(outcome.reading.records).toEqual(REDACTED)
  expect(outcome.facts).toMatchObject({
    redaction: REDACTION_VERSION,
    removed: { emails: 1 },
    headers: { 'content-type': 'text/plain; charset=utf-8' },
  })
  expect((await storedBytes(outcome)).toString()).toBe('Counsel: [redacted-email]\n')
  expect((await reread(outcome)).reading).toEqual(outcome.reading)
})

test.each([
  [{ ...rules, redact: false }, [{ text: 'Counsel: ana@firm.example' }]],
  [RULES, null],
  [{ ...rules, extract: { ...rules.extract, include: ['/other/*'] } }, null],
])(
  'any other job keeps the file, whose text is redacted when it is read later: %#',
  async (given, records) => {
    const outcome = await read(ORDER, given)
    expect(outcome.reading.records).toEqual(records)
    expect(outcome.facts).toMatchObject({ redaction: null, charset: null })
    expect(await storedBytes(outcome)).toEqual(ORDER)
    expect((await reread(outcome, given)).reading).toEqual(outcome.reading)
    expect((await reread(outcome)).reading.records).toEqual(REDACTED)
  },
)

test('the file and its text never stand in for each other', async () => {
  const [file, text] = [await read(ORDER, RULES), await read(ORDER)]
  const fits = (given) => [file, text].map(({ facts }) => hasFormFor(facts, url, given, false))
  expect(fits(RULES)).toEqual([true, false])
  expect(fits(rules)).toEqual([false, true])
  const tagOf = ({ reading }) => reading.fingerprint.split(':')[0]
  expect(tagOf(await reread(text, RULES))).not.toBe(tagOf(file))
})

const LONG = 'line of a column of text'
test.each([
  ['pages', [at(72, 720, 'a') + at(72, 706, 'b') + at(72, 600, 'c'), at(72, 720, 'd')], 'a\nb\n\nc\n\f\nd'],
  [
    'values drawn after their labels',
    [at(72, 706, 'Fine:') + at(72, 720, 'Case:') + at(200, 707, '80') + at(200, 720, '17')],
    'Case: 17\nFine: 80',
  ],
  [
    'columns',
    [[72, 320].flatMap((x) => [720, 706].map((y) => at(x, y, `${x} ${LONG}`))).join('')],
    [72, 72, 320, 320].map((x) => `${x} ${LONG}`).join('\n'),
  ],
  ['a ligature', [at(72, 720, '\\256ne')], 'fine'],
  ['text that is drawn twice', [at(72, 720, 'Order') + at(72.3, 720, 'Order')], 'Order'],
  [
    'a stamp in the margin',
    [`q 0 1 -1 0 30 715 cm ${at(0, 0, 'Copy')} Q ${at(72, 720, 'Order')}`],
    'Order\n\nCopy',
  ],
])('reads %s', async (_, contents, text) => {
  expect(await textOf(pdfOf(contents))).toBe(`${text}\n`)
})

test('filled-in fields stand beside their labels, and are redacted', async () => {
  const annotations =
    '<</Subtype/Widget/FT/Tx/T(a)/V(555 010 2345)/Rect[150 715 300 733]>>' +
    '<</Subtype/Widget/FT/Tx/F 2/T(b)/V(hidden)/Rect[350 715 400 733]>>' +
    '<</Subtype/Widget/FT/Btn/T(c)/V/Yes/AP<</N<</Yes 5 0 R>>>>/Rect[150 699 162 711]>>'
  const form = pdfOf([at(72, 720, 'Phone:') + at(72, 700, 'Paid')], { annotations })
  expect(await textOf(form)).toBe('Phone: [redacted-phone]\nPaid [x]\n')
})

test.each(['Verify you are human', '<html><h1>Access denied', '{"a": 1}'])(
  '%s is only text',
  async (text) => {
    const outcome = await read(pdfOf([at(72, 720, text)]), rules, 'text/html')
    expect((await reread(outcome)).reading.records).toEqual([{ text }])
  },
)

const JAPANESE =
  '<</Type/Font/Subtype/Type0/BaseFont/A/Encoding/UniJIS-UCS2-H/DescendantFonts[<</Subtype/CIDFontType0/BaseFont/A/FontDescriptor<</FontName/A>>>>]>>'
test.each([
  [pdfOf(['']), 'no_text', 'has no text. It may be scanned'],
  [pdfOf(['', at(72, 720, 'a'), '']), 'no_text', 'on pages 1, 3.'],
  [pdfOf([at(72, 720, 'ab')], { font: JAPANESE }), 'not_whole', 'CMap'],
  [pdfOf([at(72, 720, 'a'), `) ${at(72, 720, 'b')}`]), 'not_whole', 'damaged'],
])('says what is missing, also when it is read again: %#', async (bytes, code, words) => {
  const outcome = await read(bytes)
  expect(outcome.reading.warnings).toContainEqual({ code, message: expect.stringContaining(words) })
  expect((await reread(outcome)).reading).toEqual(outcome.reading)
})

test.each([
  [fixture('password'), 'needs a password'],
  [fixture('no-copying'), 'forbid copying'],
  [ORDER.subarray(0, 60), 'damaged'],
])('fails with the cause, unless it is only downloaded: %#', async (bytes, words) => {
  expect(await read(bytes)).toMatchObject({ code: 'bad_response', message: expect.stringContaining(words) })
  expect((await read(bytes, RULES)).kind).toBe('read')
})

test('an encrypted PDF that anyone may open and copy from is read', async () => {
  expect(await textOf(fixture('no-printing'))).toBe('Sealed order\n')
})

test('a decompression bomb fails alone', async () => {
  const megabyte = deflateRawSync(Buffer.alloc(2 ** 20, ' '), { finishFlush: constants.Z_FULL_FLUSH })
  const gigabyte = bytesOf([0x78, 0x9c], ...Array(1024).fill(megabyte))
  const twice = (content) => pdfOf([deflateSync(content)], { filter: '/Filter[/FlateDecode/FlateDecode]' })
  expect(await read(twice(gigabyte))).toMatchObject({
    code: 'too_complex',
    message: expect.stringContaining('Unpacking'),
  })
  expect(await textOf(twice(deflateSync(at(72, 720, 'Next'))))).toBe('Next\n')
})

test('a PDF with any bytes changed is read or fails, and the reader goes on', async () => {
  const whole = pdfOf([at(72, 720, 'a'), at(72, 720, 'b'), at(72, 720, 'c')])
  const changes = fc.array(fc.tuple(fc.integer({ min: 9, max: whole.length - 1 }), fc.nat(255)))
  await fc.assert(
    fc.asyncProperty(changes, async (changed) => {
      const bytes = Buffer.from(whole)
      for (const [place, byte] of changed) bytes[place] = byte
      const outcome = await read(bytes)
      expect(outcome.code ?? outcome.kind).toMatch(/^(?:read|bad_response)$/)
    }),
    { seed: 1, numRuns: 30 },
  )
})
