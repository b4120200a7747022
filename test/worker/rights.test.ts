import { expect, test } from 'vitest'
import { useTestService } from '../support/service.ts'
import { html, plainPage, redirect, text, typed, withEtag } from '../support/site.ts'

const service = useTestService()
const TDMREP = '/.well-known/tdmrep.json'
const reserving = typed('application/json', JSON.stringify([{ location: '/papers/', 'tdm-reservation': 1 }]))

test('tdmrep.json is read once, and what it reserves is not requested until a licence is recorded', async () => {
  const site = await service.site({ [TDMREP]: reserving, '*': plainPage })
  const request = { urls: ['/papers/1', '/about'].map(site.url) }
  for (const _ of [1, 2]) expect((await service.crawl(request)).pages[0].reason.code).toBe('rights_reserved')
  expect([site.hits(TDMREP).length, site.hits('/papers/1').length]).toEqual([1, 0])
  await service.call('PUT', `/hosts/${site.host}/policy`, { licence: 'Contract 12' })
  expect((await service.crawl(request)).job.counts.fetched).toBe(2)
})

test('tdmrep.json says nothing where robots.txt closes it', async () => {
  const site = await service.site({
    '/robots.txt': text('User-agent: *\nDisallow: /.well-known'),
    [TDMREP]: reserving,
    '*': plainPage,
  })
  expect((await service.crawl({ urls: [site.url('/papers/1')] })).job.counts.fetched).toBe(1)
  expect(site.hits(TDMREP)).toEqual([])
})

test('tdmrep.json is followed to where it has moved, but not to a front page', async () => {
  const moved = await service.site({
    [TDMREP]: redirect('/static/tdmrep.json'),
    '/static/tdmrep.json': reserving,
  })
  const careless = await service.site({ [TDMREP]: redirect('/'), '*': plainPage })
  const { pages } = await service.crawl({ urls: [moved.url('/papers/1'), careless.url('/papers/1')] })
  expect(pages.map((page) => page.outcome)).toEqual(['skipped', 'fetched'])
  expect(careless.paths()).toEqual(['/papers/1'])
})

test('a reservation in a page also holds when another purpose stored it and it answers 304', async () => {
  const site = await service.site({
    '/': (hit) => withEtag(hit, html('<h1>Hidden</h1>', '<meta name="robots" content="noindex">')),
  })
  expect((await service.crawl({ urls: [site.url()] })).job.counts.fetched).toBe(1)
  const { pages } = await service.crawl({ urls: [site.url()], purpose: 'search' })
  expect(pages[0]).toMatchObject({ httpStatus: 304, snapshotId: null, reason: { code: 'rights_reserved' } })
})

test('noarchive gives records and 304s, but no snapshot', async () => {
  const site = await service.site({
    '/': (hit) => withEtag(hit, html('<h1>Fleeting</h1>', '<meta name="robots" content="noarchive">')),
  })
  for (const httpStatus of [200, 304]) {
    const { pages } = await service.crawl({ urls: [site.url()], extract: { fields: { name: 'h1' } } })
    expect(pages[0]).toMatchObject({ httpStatus, snapshotId: null, records: [{ name: 'Fleeting' }] })
  }
})
