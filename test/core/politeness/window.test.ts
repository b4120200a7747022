import * as fc from 'fast-check'
import { DateTime } from 'luxon'
import { expect, test } from 'vitest'
import { nextOpening } from '../../../apps/core/politeness/window.ts'

// Berlin's clocks go from 02:00 to 03:00 on 28 March 2027, and from 03:00 to 02:00 on 31 October.
test.each([
  ['inside', '01:00', '06:00', undefined, '2027-01-05T01:00Z', '2027-01-05T01:00Z'],
  ['at its end', '01:00', '06:00', undefined, '2027-01-05T06:00Z', '2027-01-06T01:00Z'],
  ['past midnight', '22:00', '04:00', 'Asia/Kolkata', '2027-01-05T03:00+05:30', '2027-01-05T03:00+05:30'],
  ['before midnight', '22:00', '04:00', 'Asia/Kolkata', '2027-01-05T12:00+05:30', '2027-01-05T22:00+05:30'],
  ['all day', '00:00', '24:00', 'UTC', '2027-01-05T12:00Z', '2027-01-05T12:00Z'],
  ['across a change', '05:00', '06:00', 'Europe/Berlin', '2027-03-27T12:00+01:00', '2027-03-28T05:00+02:00'],
  ['a skipped start', '02:30', '06:00', 'Europe/Berlin', '2027-03-28T01:00+01:00', '2027-03-28T03:00+02:00'],
  ['a skipped window', '02:10', '02:50', 'Europe/Berlin', '2027-03-28T01:00+01:00', '2027-03-29T02:10+02:00'],
  ['a repeated end', '01:00', '02:30', 'Europe/Berlin', '2027-10-31T02:45+02:00', '2027-10-31T02:00+01:00'],
  ['a repeated start', '02:30', '06:00', 'Europe/Berlin', '2027-10-31T02:10+01:00', '2027-10-31T02:30+01:00'],
])('%s', (_, from, to, timezone, now, opening) => {
  expect(nextOpening({ from, to, timezone }, Date.parse(now))).toBe(Date.parse(opening))
})

test('names what is wrong with a window', () => {
  expect(() => nextOpening({ from: '1am', to: '06:00' }, 0)).toThrow('1am')
  expect(() => nextOpening({ from: '01:00', to: '06:00', timezone: 'Mars/Base' }, 0)).toThrow('Mars/Base')
})

test('agrees with watching the clock around clock changes', () => {
  const QUARTER = 900_000
  const clock = (time, zone) => DateTime.fromMillis(time, { zone }).toFormat('HH:mm')
  const change = fc.constantFrom(
    ['America/Santiago', '2027-04-03'],
    ['America/Santiago', '2027-09-04'],
    ['Australia/Lord_Howe', '2027-10-02'],
  )
  const property = fc.property(
    change,
    fc.nat(120),
    fc.nat(95),
    fc.nat(93),
    ([timezone, day], start, opens, lasts) => {
      const [from, to] = [opens, opens + lasts + 1].map((quarters) => clock(quarters * QUARTER, 'UTC'))
      const isOpen = (shown) => (from < to ? shown >= from && shown < to : shown >= from || shown < to)
      const now = Date.parse(day) + start * QUARTER
      let expected = now
      while (!isOpen(clock(expected, timezone))) expected += QUARTER
      expect(nextOpening({ from, to, timezone }, now)).toBe(expected)
    },
  )
  fc.assert(property, { seed: 6, numRuns: 200 })
})
