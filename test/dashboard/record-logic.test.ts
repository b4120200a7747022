import { expect, test } from 'vitest'
import { stepsOf } from '../../apps/dashboard/charts/steps.ts'
import { cheapestWords } from '../../apps/dashboard/records/cheapest.ts'
import { usualColumns } from '../../apps/dashboard/records/column-choice.ts'
import { comparesMoney, conditionWords, endOfDay } from '../../apps/dashboard/records/filters.ts'
import { withBreaks } from '../../apps/dashboard/records/readings.ts'

const time = (day: number) => new Date(Date.UTC(2026, 0, day)).toISOString()
const warning = { code: 'redirected', message: 'Elsewhere.' }

test.each([
  ['a change', {}, '10>20>30'],
  ['a gap', { to: null, kind: 'gone' }, '10 30'],
  ['an empty value', { value: null }, '10 30'],
  ['a text', { value: 'Call us' }, '10 30'],
  ['another currency', { currency: 'SEK' }, '10 30'],
  ['an edited rule', { kind: null }, '10 20>30'],
  ['a redirect', { warning }, '10 20 30'],
])('the line of prices through %s', (_, middle, drawn) => {
  const versions: any[] = [1, 2, 3].map((day) => ({
    from: time(day),
    to: time(day),
    value: day * 10,
    currency: 'EUR',
    kind: 'changed',
    warning: null,
    ...(day === 2 && middle),
  }))
  const { steps } = stepsOf(withBreaks(versions), 'price')
  expect(
    steps
      .map(({ value, isJoined }) => `${isJoined ? '>' : ' '}${value}`)
      .join('')
      .trim(),
  ).toBe(drawn)
})

test('a line does not pass for current once its value is empty', () => {
  const readings = [10, null].map((value, day) => ({ from: time(day), to: time(day), value }))
  expect(stepsOf(readings, 'price').lostAt).toBe(Date.parse(time(1)))
  expect(stepsOf(readings.slice(0, 1), 'price').lostAt).toBeUndefined()
})

test.each([
  [{ sort: '-price', where: [] }, true],
  [{ where: ['listPrice<20'] }, true],
  [{ sort: 'name', where: ['price='] }, false],
])('whether %j compares money', (filters, isSo) => expect(comparesMoney(filters)).toBe(isSo))

test.each([
  ['9 EUR, 12 EUR', ['Cheapest', null]],
  ['9 EUR, 9 EUR, 12 EUR', ['Cheapest', 'Cheapest', null]],
  ['9 EUR, 9 EUR', [null, null]],
  ['9 EUR, 5 GBP', [null, null]],
  ['9 EUR, 12 EUR, 5 GBP', ['Lowest in EUR', null, null]],
  ['9, 12', [null, null]],
  ['9 EUR old, 12 EUR', [null, null]],
  ['9 EUR, 12 EUR old', ['Lowest known', null]],
  ['9 EUR OutOfStock, 12 EUR, 14 EUR, 5 GBP', [null, null, null, null]],
  ['9 EUR, 12 EUR, none', ['Lowest known', null, null]],
  ['9 EUR OutOfStock, 12 EUR', [null, null]],
  ['9 EUR OutOfStock, 12 EUR, 14 EUR', [null, 'Cheapest available', null]],
])('the cheapest of %s', (text, words) => {
  const offers = text.split(', ').map((offer) => {
    const [price, currency = null, note = null] = offer.split(' ')
    return {
      price: Number(price) || null,
      currency,
      availability: note,
      missed: note === 'old' ? warning : null,
    }
  })
  expect(offers.map((offer) => cheapestWords(offer, offers, true))).toEqual(words)
})

test('empty fields, codes and long texts leave the room to price and stock', () => {
  const fields = { name: 'Pan', sku: 'P1', text: 'x'.repeat(200), seller: null, brand: 'Ferro', price: null }
  const shown = (where: string[]) =>
    new Set(usualColumns([...Object.keys(fields), 'availability'], [{ fields }] as any, { where }))
  const usual = ['host', 'trend', 'changedAt', 'fields.price', 'fields.availability', 'fields.brand']
  expect(shown([])).toEqual(new Set(usual))
  expect(shown(['sku!=P2'])).toEqual(new Set([...usual, 'fields.sku']))
})

test('an address that was typed by hand does no harm', () => {
  expect(['2026-02-30', 'soon', ''].map(endOfDay)).toEqual([undefined, undefined, undefined])
  const conditions = ['listPrice!=', 'none<1'].map((each) => conditionWords(each, ['listPrice']))
  expect(conditions).toEqual(['List price is not empty', 'none<1'])
})
