import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseDate, parseDeclaredDate } from '../../../../../apps/core/reading/extract/values/date.ts'

test.each([
  ['2025-03-04', null],
  ['20250304', null],
  ['2025/3/4', 'en-US'],
  ['03/04/2025', 'en-US'],
  ['04/03/2025', 'en-GB'],
  ['04/03/2025', null],
  ['4.3.25', 'de'],
  ['04.03.2025', 'en-US'],
  ['25/03/04', 'ja'],
  ['4. 3. 2025', 'cs'],
  ['Posted on Tuesday, March 4th, 2025.', 'en'],
  ['the 4th of March 2025', 'en'],
  ["4 Mar '25", 'en'],
  ['04-MAR-25', null],
  ['mar, 4 de marzo de 2025', 'es'],
  ['4. März 2025', 'de'],
  ['4 de março de 2025', null],
  ['4 марта 2025 г.', 'ru'],
  ['2025. március 4.', 'hu'],
  ['2025年3月4日', 'zh'],
  ['令和7年3月4日', 'ja'],
  ['2025년 3월 4일', 'ko'],
  ['4 มีนาคม 2568', 'th'],
  ['ngày 4 tháng 3 năm 2025', 'vi'],
  ['٤ مارس ٢٠٢٥', 'ar'],
  ['12 openings 2025, from 4 March 2025 to 2025-04-01', 'en'],
])('%s in %s is 4 March 2025', (text, locale) => expect(parseDate(text, locale)).toBe('2025-03-04'))

test.each([
  ['1er août 2025', 'fr', '2025-08-01'],
  ['Sept. 9, 2025', 'en', '2025-09-09'],
  ['5 listopada 2025', 'pl', '2025-11-05'],
  ['5. listopada 2025.', 'hr', '2025-10-05'],
  ['12/25/2025', 'en-GB', '2025-12-25'],
  ['1/2/69', 'en-GB', '1969-02-01'],
  ['1/2/68', 'en-GB', '2068-02-01'],
  ['2025-03-04T09:30:15.25+02:00', null, '2025-03-04T07:30:15.250Z'],
  ['2025-03-04T21:30-05:00', null, '2025-03-05T02:30:00.000Z'],
  ['2025-03-04 09:30:00 UTC', null, '2025-03-04T09:30:00.000Z'],
  ['20250304T093000Z', null, '2025-03-04T09:30:00.000Z'],
  ['Tue, 04 Mar 2025 09:30:00 -0800', 'de', '2025-03-04T17:30:00.000Z'],
  ['Tue Mar 04 2025 09:30:00 GMT+0100 (CET)', null, '2025-03-04T08:30:00.000Z'],
  ['Tue Mar  4 09:30:00 EST 2025', null, '2025-03-04T14:30:00.000Z'],
  ['2025-03-04T09:30:00', null, '2025-03-04T09:30:00'],
  ['March 4, 2025 at 12:05 a.m.', 'en', '2025-03-04T00:05:00'],
  ['5pm on 4 March 2025', 'en', '2025-03-04T17:00:00'],
  ['4 mars 2025 à 14h30', 'fr', '2025-03-04T14:30:00'],
  ['4.3.2025, 09:00-11:00', 'de', '2025-03-04T09:00:00'],
  ['2025年3月4日 午後2時05分', 'ja', '2025-03-04T14:05:00'],
])('%s in %s is %s', (text, locale, expected) => expect(parseDate(text, locale)).toBe(expected))

test.each([
  '2025-02-29',
  '31/04/2025',
  '13/13/2025',
  '30 February 2024',
  '0000-00-00',
  'yesterday',
  '3 days ago',
  'March 4',
  'March 2025',
  '10.1.12.14',
  '',
])('%j is no date', (text) => expect(parseDate(text, 'en')).toBeNull())

test('a Solar Hijri year does not pass for a Gregorian one', () => {
  expect(parseDate('۱۴۰۳/۱۲/۱۴', 'fa')).toBeNull()
})

test('data for machines may hold Unix time', () => {
  expect(parseDeclaredDate('1741080600', null)).toBe('2025-03-04T09:30:00.000Z')
  expect(parseDeclaredDate('1741080600500', null)).toBe('2025-03-04T09:30:00.500Z')
})

const instants = fc.date({ min: new Date('1970-01-01'), max: new Date('2068-12-31'), noInvalidDate: true })

test('reads back what Intl writes', () => {
  const locales =
    'en-US en-GB en-CA de fr es ca pt-BR it nl sv da nb fi pl cs sk hu ro el tr ru uk bg lt lv ja zh ko vi id hi he ar-EG th'.split(
      ' ',
    )
  const styles = fc.constantFrom('short', 'medium', 'long', 'full')
  const property = fc.property(instants, fc.constantFrom(...locales), styles, (date, locale, dateStyle) => {
    const text = new Intl.DateTimeFormat(locale, { dateStyle, calendar: 'gregory', timeZone: 'UTC' }).format(
      date,
    )
    expect(parseDate(text, locale), text).toBe(date.toISOString().slice(0, 10))
  })
  fc.assert(property, { seed: 21, numRuns: 2500 })
})

test('reads back ISO 8601 and HTTP dates', () => {
  const property = fc.property(instants, (date) => {
    expect(parseDate(date.toISOString(), null)).toBe(date.toISOString())
    expect(parseDate(date.toUTCString(), null)).toBe(new Date(date.toUTCString()).toISOString())
  })
  fc.assert(property, { seed: 22 })
})

test('gives a real date or null for any text', () => {
  const unit = fc.constantFrom(
    '2025',
    '9999',
    '12',
    '31',
    '0',
    '7',
    '-',
    '/',
    '.',
    ':',
    ' ',
    'T',
    'Z',
    '+',
    'May',
    'pm',
    '年',
    '月',
  )
  const property = fc.property(fc.string({ unit, maxLength: 16 }), (text) => {
    const date = parseDate(text, null)
    return date === null || (/^\d{4}-/.test(date) && !Number.isNaN(Date.parse(date)))
  })
  fc.assert(property, { seed: 23, numRuns: 3000 })
})
