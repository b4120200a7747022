import { describe, expect, test } from 'vitest'
import { useTestService } from '../support/service.ts'
import { linksTo, numbered, plainPage, redirect, status, text } from '../support/site.ts'

const service = useTestService()

describe('redirects', () => {
  test('a start URL that moves takes its scope along; a found link may not leave it', async () => {
    const stranger = await service.site({ '*': plainPage })
    const home = await service.site({
      '/': linksTo('/in', '/out', stranger.url()),
      '/out': redirect(stranger.url()),
      '*': plainPage,
    })
    const old = await service.site({ '/': redirect(home.url()) })
    const { page } = await service.crawl({ urls: [old.url()], follow: true })
    expect(page(old.url()).finalUrl).toBe(home.url())
    expect([page(home.url('/in')).outcome, page(home.url('/out')).reason.code]).toEqual([
      'fetched',
      'out_of_scope',
    ])
    expect(stranger.log).toEqual([])
  })

  test("every hop is checked against its own host's robots.txt", async () => {
    const target = await service.site({ '/robots.txt': text('User-agent: *\nDisallow: /'), '*': plainPage })
    const source = await service.site({ '/': redirect(target.url('/there')) })
    const { pages } = await service.crawl({ urls: [source.url()] })
    expect(pages[0]).toMatchObject({ reason: { code: 'robots_disallowed' }, finalUrl: target.url('/there') })
    expect(target.paths()).toEqual([])
  })

  test('a cookie lasts for its chain, and no longer', async () => {
    const site = await service.site({
      '*': ({ headers, path }) => (headers.cookie ? plainPage : redirect(path, { 'set-cookie': 'seen=1' })),
    })
    const { job } = await service.crawl({ urls: ['/a', '/b'].map(site.url) })
    expect(job.counts.fetched).toBe(2)
    expect(site.log.slice(2).map((hit) => hit.headers.cookie)).toEqual([
      undefined,
      'seen=1',
      undefined,
      'seen=1',
    ])
  })

  test('a loop is seen at once, an endless chain after ten hops, and a bad target is named', async () => {
    const site = await service.site({
      '/a': redirect('/b'),
      '/b': redirect('/a'),
      '/ftp': redirect('ftp://files.example/'),
      '/bare': status(302),
      '*': ({ path }) => redirect(`${path}x`),
    })
    const { pages } = await service.crawl({ urls: ['/a', '/chain', '/ftp', '/bare'].map(site.url) })
    expect(pages.map((page) => page.reason.code)).toEqual([
      'too_many_redirects',
      'too_many_redirects',
      'bad_response',
      'bad_response',
    ])
    expect(site.paths()).toHaveLength(2 + 11 + 1 + 1)
  })
})

describe('found URLs', () => {
  test.for([
    ['host', 0],
    ['domain', 1],
  ] as const)('scope %s reaches %i pages of a sibling host', async ([scope, reached]) => {
    const sibling = await service.site({ '*': plainPage }, `help.by-${scope}.example`)
    const shop = await service.site({ '/': linksTo(sibling.url()) }, `shop.by-${scope}.example`)
    await service.crawl({ urls: [shop.url()], follow: true, scope })
    expect(sibling.paths()).toHaveLength(reached)
  })

  test('include, exclude and maxDepth limit them, and meta stays with its start URL', async () => {
    const site = await service.site({
      '/': linksTo('/p/1', '/p/1?print', '/news'),
      '/p/1': linksTo('/p/2'),
      '*': plainPage,
    })
    const meta = { sku: 'ñ-1', tags: [1] }
    const { pages } = await service.crawl({
      urls: [{ url: site.url(), meta }],
      follow: true,
      include: ['/p/'],
      exclude: ['/*?print'],
      maxDepth: 1,
    })
    expect(site.paths()).toEqual(['/', '/p/1'])
    expect(pages.map((page) => [page.depth, page.meta?.tags])).toEqual([
      [0, [1]],
      [1, undefined],
    ])
  })

  test('a retry follows new links, but fetches nothing that the first run got', async () => {
    const site = await service.site({ '/': linksTo('/list'), '/list': status(500), '*': plainPage })
    const { job } = await service.crawl({ urls: [site.url()], follow: true, maxAttempts: 1 })
    site.routes['/list'] = linksTo('/', '/item')
    await service.result((await service.post(`/jobs/${job.id}/retry`)).id)
    expect(site.paths()).toEqual(['/', '/list', '/list', '/item'])
  })
})

describe('caps', () => {
  const endless = () => service.site({ '*': ({ path }) => linksTo(...numbered(4, `${path}-`)) })

  test('maxPages is exact across hosts', async () => {
    const sites = [await endless(), await endless(), await endless()]
    const { job, pages } = await service.crawl({
      urls: sites.map((site) => site.url()),
      follow: true,
      maxPages: 17,
    })
    expect([sites.flatMap((site) => site.paths()).length, pages.length, job.reason.code]).toEqual([
      17,
      17,
      'capped',
    ])
  })

  test('a cap that is only reached leaves nothing out', async () => {
    const site = await service.site({ '*': linksTo('/', '/a') })
    expect((await service.crawl({ urls: [site.url()], follow: true, maxPages: 2 })).job.reason).toBeNull()
  })

  test('closed URLs use no slot, whether found or given', async () => {
    const site = await service.site({
      '/robots.txt': text('User-agent: *\nDisallow: /shut'),
      '/': linksTo('/shut', '/a'),
      '*': plainPage,
    })
    expect((await service.crawl({ urls: [site.url()], follow: true, maxPages: 2 })).job.counts.fetched).toBe(
      2,
    )
    const { job, pages } = await service.crawl({
      urls: ['/shut1', '/shut2', '/a', '/b', '/c'].map(site.url),
      maxPages: 2,
    })
    expect(pages.map((page) => page.reason?.code ?? page.outcome)).toEqual([
      'robots_disallowed',
      'robots_disallowed',
      'fetched',
      'fetched',
      'capped',
    ])
    expect(job).toMatchObject({ reason: { code: 'capped' }, counts: { fetched: 2, skipped: 3, pending: 0 } })
  })

  test('maxDurationSeconds ends a job that would go on', async () => {
    const site = await service.site({ '*': plainPage })
    const { job } = await service.crawl({
      urls: numbered(50).map(site.url),
      delayMs: 2000,
      maxDurationSeconds: 11,
    })
    expect([job.status, job.reason.code, job.counts.fetched + job.counts.skipped]).toEqual([
      'completed',
      'capped',
      50,
    ])
    expect(site.log.at(-1)!.start - site.log[0]!.start).toBeLessThan(11_000)
  })
})
