import fc from 'fast-check'
import { expect, test } from 'vitest'
import { OPERATORS, parseSort, parseWhere } from '../../../apps/core/records/where.ts'
import { RequestError } from '../../../apps/core/request-error.ts'

const anyText = fc.string({ unit: fc.constantFrom(...'ab =!<>-.1é😀"'.split(/(?:)/u)) })

test('a condition is read back as it was written, whatever its field is called', () => {
  const value = anyText.map((text) => text.trim()).filter((text) => text !== '' && !text.startsWith('='))
  fc.assert(
    fc.property(anyText, fc.constantFrom(...OPERATORS), value, (name, operator, value) => {
      const field = `a${name}`
      expect(parseWhere(field + operator + value, ['a', field, 'z'])).toEqual({ field, operator, value })
    }),
    { seed: 1, numRuns: 2000 },
  )
})

test('any text gives a known field or an error for the caller', () => {
  const fields = ['a', 'a=', 'b b', '-']
  function outcome(typed: string) {
    try {
      return fields.includes(parseWhere(typed, fields).field)
    } catch (error) {
      return error instanceof RequestError && error.message.startsWith('where')
    }
  }
  fc.assert(fc.property(anyText, outcome), { seed: 2, numRuns: 5000 })
})

test('a value may start with an equals sign', () => {
  expect(parseWhere('name==d', ['name'])).toEqual({ field: 'name', operator: '=', value: '=d' })
})

test('a field whose name starts with a minus sorts both ways', () => {
  expect(['-a', '--a'].map((typed) => parseSort(typed, ['-a']).isDescending)).toEqual([false, true])
})
