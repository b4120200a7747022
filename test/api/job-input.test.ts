import { expect, test } from 'vitest'
import { jobInputOf } from '../../apps/core/jobs/job-input.ts'

const inputOf = (request, settings = {}) => jobInputOf({ urls: ['shop.example'], ...request }, settings)

test('pasted URLs are tidied and merged, and keep the first meta', () => {
  const urls = [
    ' Shop.Example/a#top\r',
    '',
    { url: 'https://shop.example/a', meta: 0 },
    { url: 'https://shop.example/a', meta: 1 },
    { url: 'http://shop.example/b', meta: null },
  ]
  expect(inputOf({ urls }).urls).toEqual([
    { url: 'https://shop.example/a', meta: 0 },
    { url: 'http://shop.example/b', meta: null },
  ])
})

test('blank lines do not count towards the limit of URLs', () => {
  const urls = Array.from({ length: 100_000 }, (_, index) => `https://shop.example/${index}`)
  expect(inputOf({ urls: [...urls, ''] }).urls).toHaveLength(100_000)
  expect(() => inputOf({ urls: [...urls, 'shop.example'] })).toThrow(/100,001 entries; the limit is 100,000/)
})

test('a series is the one given, else the name, else what the job reads', () => {
  expect(inputOf({ name: 'watch', series: 'prices' }).series).toBe('prices')
  expect(inputOf({ name: ' watch ' }).series).toBe('watch')
  const { series } = inputOf({ urls: ['a.example', 'b.example'] })
  expect(inputOf({ urls: ['https://b.example/', 'a.example'], delayMs: 5, follow: [] }).series).toBe(series)
  expect(inputOf({ urls: ['a.example', 'b.example'], follow: true }).series).not.toBe(series)
  expect(inputOf({ urls: ['a.example'] }).series).not.toBe(series)
})

test('header names are taken in any case', () => {
  const { spec } = inputOf({ headers: { 'ACCEPT-language': ' es-ES ', Accept: 'text/html' } })
  expect(spec.headers).toEqual({ 'accept-language': 'es-ES', accept: 'text/html' })
})

test('render is accepted with a browser here, or with workers elsewhere', () => {
  expect(inputOf({ render: true }, { chromiumPath: '/usr/bin/chromium' }).spec.render).toEqual({})
  expect(inputOf({ render: { waitFor: 'b' } }, { redisUrl: 'redis://queue' }).spec.render).toEqual({
    waitFor: 'b',
  })
})
