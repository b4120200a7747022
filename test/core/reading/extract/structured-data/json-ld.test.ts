import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseSloppyJson } from '../../../../../apps/core/reading/extract/structured-data/json-ld.ts'

test.each([
  ['a trailing comma', '{"a": [1, 2,], "b": "x",}', { a: [1, 2], b: 'x' }],
  ['a missing comma', '{"a": "x"\n"b": 2\n"c": {} "d": true}', { a: 'x', b: 2, c: {}, d: true }],
  ['a semicolon', '{"a": 1};', { a: 1 }],
  [
    'comments',
    '{/* one */ "a": "https://x.example/", // two\n "b": 2 // three\n}',
    { a: 'https://x.example/', b: 2 },
  ],
  ['CDATA', '//<![CDATA[\n{"a": [[1]]}\n//]]>', { a: [[1]] }],
  ['an HTML comment', '<!-- {"a": 1} -->', { a: 1 }],
  ['HTML escapes', '{&quot;a&quot;:&quot;x &amp; y&quot;}', { a: 'x & y' }],
  ['string escapes', '{\\n\\"a\\": \\"x\\"}', { a: 'x' }],
  ['single quotes and bare keys', "{a: 'it's', '@type': 'x'}", { a: "it's", '@type': 'x' }],
  ['curly quotes', '{“a”: “x”}', { a: 'x' }],
  ['raw line breaks and unknown escapes', '{"a": "x\ny \\\' \\x26"}', { a: "x\ny ' &" }],
  [
    'unescaped quotes',
    '{"a": "27" screen, "matte", thin", "b": "8"", "c": 1}',
    { a: '27" screen, "matte", thin', b: '8"', c: 1 },
  ],
  ['a missing value', '{"a": , "b": 2, "c": }', { b: 2 }],
  [
    'bare values',
    '{"a": 12,50, "b": 0042, "c": True, "d": undefined}',
    { a: '12,50', b: '0042', c: true, d: null },
  ],
  ['two objects', '{"a": 1}\n{"b": 2}', [{ a: 1 }, { b: 2 }]],
  ['a surplus brace', '\ufeff{"a": 1}}', { a: 1 }],
  ['a cut in the middle of a value', '{"a": "x", "b": {"price": 12', { a: 'x', b: {} }],
])('repairs %s', (_, text, expected) => expect(parseSloppyJson(text)).toEqual(expected))

test.each(['', 'words', '{broken', '{{ data }}'])('makes nothing of %j', (text) => {
  expect(parseSloppyJson(text)).toBeUndefined()
})

test('a __proto__ key changes no prototype', () => {
  expect(parseSloppyJson('{"__proto__": {"price": 1}, "a": 1,}').price).toBeUndefined()
})

test('takes any depth', () => {
  expect(parseSloppyJson('{"a":'.repeat(100_000))).toHaveProperty('a.a.a')
})

test('wrapping and trailing commas change no value', () => {
  const key = fc.stringMatching(/^@?[a-z]{1,8}$/)
  const property = fc.property(
    fc.dictionary(key, fc.jsonValue({ maxDepth: 3 }), { minKeys: 1 }),
    fc.constantFrom(0, 2),
    (value, indent) => {
      const text = JSON.stringify(value, null, indent)
      fc.pre(!text.includes('__proto__'))
      expect(parseSloppyJson(`<!--\n${text.slice(0, -1)},};\n-->`)).toEqual(JSON.parse(text))
    },
  )
  fc.assert(property, { seed: 31, numRuns: 1000 })
})

test('throws on no text', () => {
  const unit = fc.constantFrom(...Array.from('{}[]"\':,\\/*\n a1'), '&quot;', '\\u00')
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 60 }), (text) => {
      expect(() => parseSloppyJson(text)).not.toThrow()
    }),
    { seed: 32, numRuns: 3000 },
  )
})
