import { expect, test } from 'vitest'
import { differsOnlyAtMarks } from '../../../apps/core/reading/redaction/marks.ts'
import { restateBaseline } from '../../../apps/core/records/restate.ts'

const packed = (records) => ({
  records: JSON.stringify(records),
  basis: { fields: { id: 'a', note: 'b' }, key: 'id' },
})

function restated(last, twin, now = twin) {
  const input = { last: packed(last), twin: packed(twin), now: packed(now), carried: [] }
  return JSON.parse(restateBaseline(input).records)
}

const noted = (note) => [{ id: 1, note }]

test('a name that follows another in the run after an upgrade is no change', () => {
  const now = noted('By [redacted]')
  expect(restated(noted('By Given Surname'), noted('By Other Surname'), now)).toEqual(now)
})

test('a first name in place of a phrase is a change', () => {
  const last = noted('No reviews yet')
  expect(restated(last, noted('Given Surname'), noted('[redacted]'))).toEqual(last)
})

test('old numbers go from a list, and from a record that has left the page', () => {
  expect(restated(noted(['Call 020 7946 0958']), noted([]))).toEqual(noted(['Call [redacted-phone]']))
  expect(restated(noted('Call 020 7946 0958'), [])).toEqual(noted('Call [redacted-phone]'))
})

test.each([
  ['Call [redacted-phone] or [redacted-email].', 'Call (503) 555-0142 or [redacted-email].', true],
  ['[redacted-email]:app.git', 'git@a.example:app.git', true],
  ['[redacted] likes it', 'given surname likes it', true],
  ['Call [redacted-phone]', 'Call for a price', false],
  ['[redacted-email]', 'Position filled', false],
  ['[redacted]', 'Sold out', false],
  ['[redacted]: 40', 'Given Surname: 35', false],
])('%s could be %s with more redacted: %s', (one, other, expected) =>
  expect(differsOnlyAtMarks(one, other)).toBe(expected),
)
