import { expect, test } from 'vitest'
import { jobInputOf } from '../../apps/core/jobs/job-input.ts'

const order = (request, settings = {}) => jobInputOf({ urls: ['shop.example'], ...request }, settings)

test('pasted URLs are tidied and merged, and keep the first meta', () => {
  const urls = [
    ' Shop.Example/a#top\r',
    '',
    { url: 'https://shop.example/a', meta: 0 },
    { url: 'https://shop.example/a', meta: 1 },
    { url: 'http://shop.example/b', meta: null },
  ]
  expect(order({ urls }).urls).toEqual([
    { url: 'https://shop.example/a', meta: 0 },
    { url: 'http://shop.example/b', meta: null },
  ])
})

test('blank lines do not count towards the limit of URLs', () => {
  const urls = Array.from({ length: 100_000 }, (_, index) => `https://shop.example/${index}`)
  expect(order({ urls: [...urls, ''] }).urls).toHaveLength(100_000)
  expect(() => order({ urls: [...urls, 'shop.example'] })).toThrow(/100,001 entries; the limit is 100,000/)
})

test('a series is the one given, else the name, else what the job reads', () => {
  expect(order({ name: 'watch', series: 'prices' }).series).toBe('prices')
  expect(order({ name: ' watch ' }).series).toBe('watch')
  const { series } = order({ urls: ['a.example', 'b.example'] })
  expect(order({ urls: ['https://b.example/', 'a.example'], delayMs: 5, follow: [] }).series).toBe(series)
  expect(order({ urls: ['a.example', 'b.example'], follow: true }).series).not.toBe(series)
  expect(order({ urls: ['a.example'] }).series).not.toBe(series)
})

test('header names are taken in any case', () => {
  const { spec } = order({ headers: { 'ACCEPT-language': ' es-ES ', Accept: 'text/html' } })
  expect(spec.headers).toEqual({ 'accept-language': 'es-ES', accept: 'text/html' })
})

test('render is accepted with a browser here, or with workers elsewhere', () => {
  expect(order({ render: true }, { chromiumPath: '/usr/bin/chromium' }).spec.render).toEqual({})
  expect(order({ render: { waitFor: 'b' } }, { redisUrl: 'redis://queue' }).spec.render).toEqual({
    waitFor: 'b',
  })
})
