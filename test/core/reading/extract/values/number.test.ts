import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { parseDeclaredNumber, parseNumber } from '../../../../../apps/core/reading/extract/values/number.ts'
import { field, fromHtml } from '../pages.ts'

describe('in any locale', () => {
  test.each([
    ['4.820,15 €', 4820.15],
    ['$4,820.15', 4820.15],
    ['4\u00a0820,15 zł', 4820.15],
    ['CHF 4’820.15', 4820.15],
    ['₹12,34,567', 1234567],
    ['2.400.000', 2400000],
    ['0,125', 0.125],
    ['1234.567', 1234.567],
    ['6,5', 6.5],
    ['$.45', 0.45],
    ['Rs.450', 450],
    ['320,- Kč', 320],
    ['27€45', 27.45],
    ['€ 64, 20', 64.2],
    ['KWD 3.250', 3.25],
    ['-12.5', -12.5],
    ['−7 °C', -7],
    ['-$30.10', -30.1],
    ['$-30.10', -30.1],
    ['Kettle - 30 €', 30],
    ['Model X-200', 200],
    ['١٬٢٥٠٫٧٥', 1250.75],
    ['۴۵۰ تومان', 450],
    ['१२३.५', 123.5],
    ['￥１２８００', 12800],
    ['3万5000円', 35000],
    ['$85k', 85000],
    ['€1.1M', 1100000],
    ['2.5 million', 2500000],
    ['5m', 5],
    ['120 Kč', 120],
    ['2.5e3', 2500],
    ['-25% 59,90 €', 59.9],
    ['25%', 25],
    ['3 for £10', 10],
    ['Pack of 6: $14.40', 14.4],
    ['40 – 55 €', 40],
    ['Sizes 10, 12, 14', 10],
    ['4.5 out of 5', 4.5],
    ['24.12.2026: 18', 18],
    ['12 € 15 €', 12],
    ['Gratis', 0],
    ['Free shipping', null],
    ['Ask us', null],
    ['', null],
    ['9'.repeat(400), null],
  ])('%j is %j', (text, expected) => {
    for (const locale of [null, 'en-US', 'de-DE']) expect(parseNumber(text, locale)).toBe(expected)
  })
})

describe('one separator before three digits', () => {
  test.each([
    ['2,375', 'en-US', 2375],
    ['2.375', 'en-US', 2.375],
    ['2,375', 'de-DE', 2.375],
    ['2.375', 'de-DE', 2375],
    ['2.375', 'fr-FR', 2375],
    ['2,375', 'es-MX', 2375],
    ['２，３７５', 'ja', 2375],
    ['2,375', null, 2375],
    ['2.375', null, 2375],
  ])('%s in %s is %d', (text, locale, expected) => expect(parseNumber(text, locale)).toBe(expected))

  test("goes by the job's locale, then the page's lang, then Content-Language", () => {
    const fields = { n: { css: 'b', type: 'number' } }
    expect(fromHtml('<html lang=de><b>2,375</b>', { fields, locale: 'en_GB' })).toEqual([{ n: 2375 }])
    expect(fromHtml('<html lang=de><b>2,375</b>', { fields }, { language: 'en' })).toEqual([{ n: 2.375 }])
    expect(fromHtml('<html lang="{{lang}}"><b>2,375</b>', { fields }, { language: 'de' })).toEqual([
      { n: 2.375 },
    ])
  })

  test('is a decimal point in data for machines', () => {
    expect(parseDeclaredNumber('2.375', 'de-DE')).toBe(2.375)
    expect(parseDeclaredNumber('2.375,50', 'de-DE')).toBe(2375.5)
    expect(field('<b data-price="2.375"></b>', { css: 'b', attr: 'data-price', type: 'number' }, 'de')).toBe(
      2.375,
    )
    expect(field('<b title="2.375"></b>', { css: 'b', attr: 'title', type: 'number' }, 'de')).toBe(2375)
  })
})

test.each([
  ['$24<sup>95</sup>', 24.95],
  ['1,024<sup>95</sup>', 1024.95],
  ['1.024<sup>,95</sup> €', 1024.95],
  ['<span>$</span><span>24</span><span>95</span>', 24.95],
  ['<div>24</div> <div class="cents">95</div>', 24.95],
  ['<span>24<span>.</span></span><span>95</span>', 24.95],
  ['24<sup>€95</sup>', 24.95],
  ['$24<!-- -->95', 2495],
  ['$24.95<sup>1</sup>', 24.95],
  ['<del>$30</del> <ins>$24</ins>', 24],
  ['<del>$30</del>', 30],
  ['<i hidden>$1</i>$24', 24],
])('a price split over tags: %s', (html, expected) => {
  expect(field(`<main>${html}</main>`, { css: 'main', type: 'number' })).toBe(expected)
})

test('reads back what Intl writes', () => {
  const locales =
    'en-US en-IN de-DE de-CH de-AT fr-FR es-ES pt-BR pl-PL sv-SE ru-RU ja-JP ar-EG fa-IR bn-BD he-IL'.split(
      ' ',
    )
  const cents = fc.integer({ min: 1, max: 99_999_999_999 })
  const property = fc.property(
    cents,
    fc.constantFrom(...locales),
    fc.constantFrom('decimal', 'currency'),
    (count, locale, style) => {
      const value = count / 100
      expect(
        parseNumber(new Intl.NumberFormat(locale, { style, currency: 'EUR' }).format(value), locale),
      ).toBe(value)
      expect(parseNumber(new Intl.NumberFormat(locale).format(-value), locale)).toBe(-value)
    },
  )
  fc.assert(property, { seed: 11, numRuns: 1000 })
})

test('gives a finite number or null for any text', () => {
  const text = fc.string({ unit: fc.constantFrom(...Array.from("0159.,' -€$%ek万億٣\u2396")), maxLength: 40 })
  const property = fc.property(fc.oneof(text, fc.string({ unit: 'binary' })), (written) => {
    const value = parseNumber(written, null)
    return value === null || Number.isFinite(value)
  })
  fc.assert(property, { seed: 12, numRuns: 3000 })
})

test.each([
  ['79¢', null, 0.79],
  ['$0.79¢', null, 0.79],
  ['85p each', 'en-GB', 0.85],
  ['£1.85p', 'en-GB', 1.85],
  ['720p', 'en-GB', 720],
  ['85p', 'ru', 85],
])('cents and pence: %s in %s is %d', (text, locale, value) => {
  expect(parseNumber(text, locale)).toBe(value)
})
