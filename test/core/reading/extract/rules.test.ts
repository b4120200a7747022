import fc from 'fast-check'
import { expect, test } from 'vitest'
import { fieldSignatures, inputNames } from '../../../../apps/core/reading/extract/fields.ts'
import { jsonValues } from '../../../../apps/core/reading/extract/json-path.ts'
import { read } from '../pages.ts'
import { field, fromHtml, fromJson } from './pages.ts'

const recordsIn = (type, body, extract, rules = {}) =>
  read(body, { extract, ...rules }, { 'content-type': type }).reading.records
const valueIn = (type, body, rule, more = {}) => recordsIn(type, body, { fields: { rule }, ...more })[0].rule

test.each(['products.*.variants', 'products.variants', 'products[*].variants[*]'])(
  'the items at %s reach their parent and the page',
  (each) => {
    const products = [
      { title: 'Hat', variants: [{ title: 'S' }, { title: 'M' }] },
      { name: 'Cap', variants: [{ title: 'L' }] },
    ]
    const fields = {
      size: { json: 'title' },
      product: { json: 'title', from: 'parent', or: { json: 'name' } },
      shop: { json: 'title', from: 'page' },
    }
    expect(fromJson({ title: 'Wool', products }, { each, fields }).map(Object.values)).toEqual([
      ['S', 'Hat', 'Wool'],
      ['M', 'Hat', 'Wool'],
      ['L', 'Cap', 'Wool'],
    ])
  },
)

test('an item of a bare list has no parent', () => {
  const rules = { each: '$', fields: { a: { json: 'a', from: 'parent' } } }
  expect(fromJson([{ a: 1 }], rules)).toEqual([{ a: null }])
})

test('an element reaches its parent and the page', () => {
  const html = '<h1>Jobs</h1><div><h2>Lugo</h2><p>Cook</p></div><div><h2>Vigo</h2><p>Clerk</p></div>'
  const fields = { city: { css: 'h2', from: 'parent' }, board: { css: 'h1', from: 'page' } }
  expect(fromHtml(html, { each: 'p', fields }).map(Object.values)).toEqual([
    ['Lugo', 'Jobs'],
    ['Vigo', 'Jobs'],
  ])
})

test('inputs are read with types and alternatives', () => {
  const fields = {
    year: { input: 'year', type: 'number' },
    tags: { input: 'tags', all: true },
    firm: { input: 'constructor', or: { css: 'h2', or: { input: 'firm' } } },
    court: { input: 'case', pattern: '^[A-Z]+' },
  }
  const inputs = { year: '2019', tags: ['a', 7], firm: 'Acme', case: 'CF-17' }
  expect(recordsIn('text/html', '<h1>x</h1>', { fields }, { inputs })).toEqual([
    { year: 2019, tags: ['a', '7'], firm: 'Acme', court: 'CF' },
  ])
  expect(inputNames(Object.values(fields))).toEqual(['year', 'tags', 'constructor', 'firm', 'case'])
})

test.each([
  ['<p data-x="{&quot;a&quot;:{&quot;b&quot;:12.5}}">', { css: 'p', attr: 'data-x' }, '12.5'],
  ['<script>{"c":1}</script><script>{"a":{"b":"x  y"}}</script>', { css: 'script' }, 'x  y'],
  ['<script>{&quot;a&quot;:{&quot;b&quot;:&quot;x&quot;}}</script>', { css: 'script' }, 'x'],
  ["<script>var c = [1]; window.state = {a: {b: 'x'}};</script>", { css: 'script' }, 'x'],
  ['<script>{"a":{"b":12345678901234567891}}</script>', { css: 'script' }, '12345678901234567891'],
  ['<script>{"a":{"b":"No. 17"}}</script>', { css: 'script', pattern: '\\d+' }, '17'],
  ['<p>No JSON</p>', { css: 'p' }, null],
])('JSON inside %s', (html, rule, value) => expect(field(html, { ...rule, json: 'a.b' })).toBe(value))

test.each([
  ['text/plain', 'Case No. 17\r\nJudge: A  B\r\nEnd', { pattern: '^Judge: (.*)$' }, 'A  B'],
  ['text/plain', 'a1 b2', { pattern: 'a(\\d)|b(\\d)', all: true, type: 'number' }, [1, 2]],
  ['text/plain', 'FINE: x, fine: $1,250.00', { pattern: '(?i)fine: (\\S+)', type: 'number' }, 1250],
  ['text/plain', 'Año 7', { pattern: '\\p{L}+' }, 'Año'],
  ['text/plain', 'abc', { pattern: 'x*', all: true }, []],
  ['text/html', '<script>No. 1</script><dl><dt>No.<dd>2</dl>', { pattern: 'No\\. (\\d)' }, '2'],
  ['text/html', '<p>Ref 1<p>Fee 2', { css: 'p', pattern: 'Fee (\\d)' }, '2'],
  ['text/html', '<html lang=de><p>Gebühr 1.250', { pattern: '[\\d.]+', type: 'number' }, 1250],
  ['text/html', '<a href="?x=40.416">', { css: 'a', attr: 'href', pattern: '=(.+)', type: 'number' }, 40.416],
  ['text/xml', '<a><title>No. 7</title><b>8</b></a>', { pattern: 'No\\. (\\d+)' }, '7'],
  ['application/json', '{"a": "No. 7"}', { pattern: '"a": "(.*)"' }, 'No. 7'],
])('a pattern in %s %j', (type, body, rule, value) => expect(valueIn(type, body, rule)).toEqual(value))

test('a pattern is read inside each match', () => {
  const rules = { each: 'li', fields: { id: { pattern: '#(\\d)' } } }
  expect(fromHtml('<li>#1<li>none<li>#3', rules).map(({ id }) => id)).toEqual(['1', null, '3'])
})

test.each([
  ['<p>Yes</p>', {}, true],
  ['<p> NO. </p>', {}, false],
  ['<p>Sí</p>', {}, true],
  ['<p>0</p>', {}, false],
  ['<p>No. 5</p>', {}, null],
  ['<p>2</p>', {}, null],
  ['<p></p>', {}, null],
  ['<p>No</p><b>Yes</b>', { or: 'b' }, false],
  ['<p data-on="https://schema.org/True">', { attr: 'data-on' }, true],
  ['<p>', { attr: 'data-on' }, null],
  ['<button disabled>', { css: 'button', attr: 'disabled' }, true],
  ['<button>', { css: 'button', attr: 'disabled' }, false],
  ['<input type=checkbox checked>', { css: 'input' }, true],
])('the boolean of %s %j', (html, rule, value) =>
  expect(field(html, { css: 'p', type: 'boolean', ...rule })).toBe(value),
)

test('a CSV cell follows the locale, and a JSON string does not', () => {
  const csv = 'Permit No.;Fee (EUR);Area [m2]\nA-1;1.250;"1.250,50"\n'
  const fields = {
    id: { json: 'Permit No.' },
    fee: { json: 'Fee (EUR)', type: 'number' },
    area: { json: 'Area [m2]', type: 'number' },
  }
  const rules = { each: '$', locale: 'es-ES', fields }
  expect(recordsIn('text/csv', csv, rules)).toEqual([{ id: 'A-1', fee: 1250, area: 1250.5 }])
  expect(recordsIn('text/csv', csv, { each: '$', fields })[0].fee).toBe(1.25)
  expect(recordsIn('application/json', '[{"Fee (EUR)":"1.250"}]', rules)[0].fee).toBe(1.25)
})

test('a key that equals the whole path is found', () => {
  const key = fc.stringMatching(/^[a-c][a-c .[\]()0]{0,8}[a-c.\])]$/)
  fc.assert(
    fc.property(key, (name) => {
      expect(jsonValues([{ a: { b: 0 }, [name]: 1 }], name)).toEqual([1])
    }),
    { seed: 1 },
  )
})

test('each new key changes the signature, and older rules keep theirs', () => {
  const signature = (rule) => fieldSignatures({ fields: { rule } }).rule
  const keys = [
    {},
    { from: 'page' },
    { from: 'parent' },
    { json: 'a' },
    { pattern: 'a' },
    { type: 'boolean' },
  ]
  const rules = [
    ...keys.map((key) => ({ css: 'b', ...key })),
    { input: 'a' },
    { input: 'b' },
    { pattern: 'a' },
  ]
  expect(new Set(rules.map(signature)).size).toBe(rules.length)
  expect(signature({ css: 'b', attr: 'c', or: { json: 'a' } })).toBe(
    '{"attempts":[{"css":"b","attr":"c","type":"text","all":false},{"json":"a","type":"text","all":false}],"each":null,"locale":null}',
  )
})

test.each(['&#36;45.00', '<b><i>&#036;</i>45.00</b>', '<del>&euro;60</del> <ins>45,00&nbsp;&euro;</ins>'])(
  'a price that JSON gives as the HTML %s',
  (shown) => {
    expect(fromJson({ shown }, { fields: { price: { json: 'shown', type: 'number' } } })).toEqual([
      { price: 45 },
    ])
  },
)

test('a former price that is repeated for screen readers is not the number', () => {
  const html =
    '<p><del aria-hidden="true">$60</del> <span class="screen-reader-text">Original price was: $60.</span><ins>$45</ins></p>'
  expect(field(html, { css: 'p', type: 'number' })).toBe(45)
})
