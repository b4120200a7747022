import { expect, test } from 'vitest'
import { fieldNames, fieldRanges, fieldSignatures } from '../../../../apps/core/reading/extract/fields.ts'
import { fromHtml } from './pages.ts'

const signature = (rule, more = {}) => fieldSignatures({ fields: { a: rule }, ...more }).a
const number = { css: 'b', type: 'number' }

test.each(['product', 'jobPosting'])('names are in the order of a %s record', (preset) => {
  const rules = { preset, fields: { extra: 'b', price: 'b', title: 'b' } }
  expect(fieldNames(rules)).toEqual(Object.keys(fromHtml('', rules)[0]))
})

test('a signature ignores what cannot change the value', () => {
  expect(signature('b')).toBe(
    signature({ all: false, type: 'text', css: 'b' }, { locale: 'de', key: 'a', preset: 'product' }),
  )
  expect(signature({ ...number, min: 1 }, { locale: 'de_de' })).toBe(signature(number, { locale: 'de-DE' }))
  expect(signature({ ...number, or: 'i' })).toBe(signature({ ...number, or: { css: 'i', type: 'number' } }))
})

test('a signature tells apart all that can', () => {
  const signatures = [
    signature('b'),
    signature('i'),
    signature('b', { each: 'li' }),
    signature({ meta: 'b' }),
    signature({ css: 'b', attr: 'id' }),
    signature({ css: 'b', all: true }),
    signature({ css: 'b', or: 'i' }),
    signature(number),
    signature(number, { locale: 'de' }),
    fieldSignatures({ preset: 'product' }).price,
    fieldSignatures({ preset: 'product', locale: 'de' }).price,
  ]
  expect(new Set(signatures).size).toBe(signatures.length)
})

test('ranges are given for the fields that have one', () => {
  expect(fieldRanges({ fields: { a: 'b', b: { ...number, min: 0 } } })).toStrictEqual({ b: { min: 0 } })
})
