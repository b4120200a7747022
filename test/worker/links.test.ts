import { gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { MOST_LEFT_LINKS } from '../../apps/core/jobs/outcomes.ts'
import { TILES, tiles, watchOf } from '../records/watch.ts'
import { useTestService } from '../support/service.ts'
import { html, linksTo, numbered, plainPage, redirect, text, withEtag } from '../support/site.ts'

const service = useTestService()
const HEADING = { fields: { title: 'h1' } }
const marked = (href: string) => `<a rel="nofollow" href="${href}">more</a>`
const refresh = (url: string, head = '') =>
  html('', `<meta http-equiv="refresh" content="0; url=${url}">${head}`)

describe('left links', () => {
  test('are counted once and listed, also after a 304, unless the job has no use for them or gets there anyway', async () => {
    const footer = `<a href="/?add-to-cart=1">Buy</a>${['/terms', '/b', '/private', 'https://elsewhere.example/'].map(marked).join('')}`
    const site = await service.site({
      '/': (hit) => withEtag(hit, html(`${footer}<a href="/a">A</a>`)),
      '*': (hit) => withEtag(hit, html(`${footer}<a href="/b">B</a>`)),
    })
    for (const status of [200, 304]) {
      const { job, pages } = await service.crawl({ urls: [site.url()], follow: true, exclude: ['/private'] })
      expect(pages.map((page) => page.httpStatus)).toEqual([status, status, status])
      expect(job.linksLeft).toMatchObject({
        total: 2,
        isLowerBound: false,
        reasons: { action: 1, nofollow: 1 },
      })
      expect(await service.list(`/jobs/${job.id}/left-links?reason=nofollow`)).toEqual([
        { url: site.url('/terms'), reason: 'nofollow', foundOn: site.url() },
      ])
    }
    expect(new Set(site.paths())).toEqual(new Set(['/', '/a', '/b']))
  })

  test('are counted up to a limit, and the job says so', async () => {
    const site = await service.site({
      '/': html(
        numbered(MOST_LEFT_LINKS + 5)
          .map(marked)
          .join(''),
      ),
    })
    const { job } = await service.crawl({ urls: [site.url()], follow: true })
    expect(job.linksLeft).toMatchObject({ total: MOST_LEFT_LINKS, isLowerBound: true })
  })

  test('go when the page that had them is erased', async () => {
    const site = await service.site({ '/': html(marked('/a')) })
    const { job } = await service.crawl({ urls: [site.url()], follow: true })
    await service.send('DELETE', `/snapshots?url=${encodeURIComponent(site.url())}`)
    expect([job.linksLeft.total, await service.list(`/jobs/${job.id}/left-links`)]).toEqual([1, []])
  })

  test('make the records behind them unwatched, not gone, and cast no doubt on later runs', async () => {
    const site = await service.site({
      '/': linksTo('/sale', '/mugs', '/jugs'),
      '/sale': linksTo('/pots'),
      '*': ({ path }) => html(tiles([[path.slice(1), 5]])),
    })
    const watch = watchOf(service, site.host, { urls: [site.url()], follow: true, extract: TILES })
    await watch.run()
    site.routes['/'] = html(`${marked('/sale')}<a href="/mugs">Mugs</a><a href="/jugs">Jugs</a>`)
    const second = await watch.run()
    expect([second.changes, await second.warnings()]).toEqual([[], ['pages_left']])
    expect((await watch.records('state=unwatched')).map(({ key }) => key)).toEqual(['pots'])

    site.routes['/'] = html(`${marked('/sale')}<a href="/mugs">Mugs</a>`)
    const third = await watch.run()
    expect([third.changes, await third.warnings()]).toEqual([['gone jugs'], []])
  })

  test('cast no doubt where the page was only ever a start URL of another job', async () => {
    const site = await service.site({ '*': ({ path }) => html(tiles([[path.slice(1), 5]])) })
    const watch = watchOf(service, site.host, { urls: [site.url()], follow: true, extract: TILES })
    await watch.run({ urls: [site.url('/sale')] })
    site.routes['/'] = html(`${marked('/sale')}<a href="/jugs">Jugs</a>`)
    await watch.run()
    site.routes['/'] = html(marked('/sale'))
    expect((await watch.run()).changes).toEqual(['gone jugs'])
  })

  test('to a further page make the run incomplete, unless it pages', async () => {
    const site = await service.site({
      '/': html(`${tiles([['mug', 5]])}<a rel="next nofollow" href="/?page=2">Next</a>`),
      '/?page=2': html(tiles([['jug', 7]])),
    })
    const watch = watchOf(service, site.host, { urls: [site.url()], follow: true, extract: TILES })
    expect((await (await watch.run()).hosts())[0].incompleteBecause.code).toBe('next_page_left')
    const paged = await watch.run({ paginate: true })
    expect([(await paged.hosts())[0].complete, paged.job.linksLeft.total]).toEqual([true, 0])
  })

  test('end a chain of growing queries', async () => {
    const site = await service.site({ '*': ({ path }) => linksTo(path === '/' ? '/?trail=x' : `${path}-x`) })
    const { job } = await service.crawl({ urls: [site.url()], follow: true })
    expect([job.counts.fetched, job.linksLeft.reasons.trap, job.reason]).toEqual([12, 1, null])
  })
})

test('a session id is no part of a page, and is sent only by a job that keeps a session', async () => {
  const site = await service.site({ '/': ({ nth }) => linksTo(`/permit;jsessionid=A${nth}`), '*': plainPage })
  for (const cookies of [false, true]) {
    const { pages } = await service.crawl({ urls: [site.url()], follow: true, cookies })
    expect(pages.map(({ url }) => url)).toEqual([site.url(), site.url('/permit')])
  }
  expect(site.paths()).toEqual(['/', '/permit', '/', '/permit;jsessionid=A2'])
})

test('a link that bounces to the front page says so', async () => {
  const site = await service.site({ '/': linksTo('/case?no=1'), '/case?no=1': redirect('/') })
  for (const _run of [1, 2]) {
    const { page } = await service.crawl({ urls: [site.url()], follow: true })
    expect(page(site.url('/case?no=1')).warnings).toMatchObject([{ code: 'redirected' }])
  }
})

describe('an immediate refresh', () => {
  test('is a redirect, with its cookie, for a job and for a preflight', async () => {
    const site = await service.site({
      '/': {
        body: refresh('/in', '<meta name="robots" content="none">'),
        headers: { 'set-cookie': 'seen=1' },
      },
      '/in': ({ headers }) => html(`<h1>${headers.cookie}</h1>`),
    })
    const { pages } = await service.crawl({ urls: [site.url()], extract: HEADING, purpose: 'search' })
    expect(pages).toMatchObject([{ finalUrl: site.url('/in'), records: [{ title: 'seen=1' }] }])
    expect(await service.post('/preflight', { url: site.url() })).toMatchObject({
      finalUrl: site.url('/in'),
      obstacle: null,
    })
  })

  test('passes the gate, keeps to the scope, and does not loop', async () => {
    const site = await service.site({
      '/robots.txt': text('User-agent: *\nDisallow: /closed'),
      '/': linksTo('/a', '/b', '/c', '/e'),
      '/e': refresh('/cart/add?id=3'),
      '/a': refresh('/closed'),
      '/b': refresh('https://elsewhere.example/'),
      '/c': refresh('/d'),
      '/d': refresh('/c'),
    })
    const { pages } = await service.crawl({ urls: [site.url()], follow: true })
    expect(pages.slice(1).map(({ reason }) => reason.code)).toEqual([
      'robots_disallowed',
      'out_of_scope',
      'too_many_redirects',
      'out_of_scope',
    ])
    expect(site.paths().toSorted()).toEqual(['/', '/a', '/b', '/c', '/d', '/e'])
    expect((await service.post('/preflight', { url: site.url('/c') })).obstacle.code).toBe(
      'too_many_redirects',
    )
  })

  test("leads on from a form's answer with a GET", async () => {
    const site = await service.site({
      '/': html('<form method="post" action="/find"><input name="q"></form>'),
      '/find': ({ method }) => (method === 'POST' ? refresh('/find') : html(`<h1>${method}</h1>`)),
    })
    const urls = [{ url: site.url(), steps: [{ form: 'form', set: { q: 'deed' } }] }]
    expect((await service.crawl({ urls, extract: HEADING })).pages[0].records).toEqual([{ title: 'GET' }])
  })
})

test('a page of frames says that they were not read, unless they are followed', async () => {
  const site = await service.site({ '/': '<frameset><frame src="/a"></frameset>', '/a': plainPage })
  expect((await service.crawl({ urls: [site.url()] })).pages[0].warnings).toMatchObject([
    { code: 'not_whole' },
  ])
  expect((await service.crawl({ urls: [site.url()], follow: true })).pages).toMatchObject([
    { warnings: [] },
    { outcome: 'fetched' },
  ])
})

test('for the purpose "search", nothing of a noindex page is kept, but it leads on', async () => {
  const noindex = '<meta name="robots" content="noindex, follow">'
  const site = await service.site({
    '/': html('<li><a href="/a">Teaser</a></li><a rel="next" href="/?page=2">Next</a>', noindex),
    '/?page=2': html('<li><a href="/b">Teaser</a></li>', noindex),
    '*': plainPage,
  })
  const follow = [{ each: 'li', css: 'a', carry: { teaser: 'a' } }]
  const { job, pages } = await service.crawl({
    urls: [site.url()],
    follow,
    paginate: true,
    purpose: 'search',
    extract: HEADING,
  })
  expect(pages.map(({ reason, snapshotId }) => reason?.code ?? typeof snapshotId)).toEqual([
    'rights_reserved',
    'string',
    'rights_reserved',
    'string',
  ])
  expect([job.reason, JSON.stringify(pages).includes('Teaser')]).toEqual([null, false])
})

test.each([
  [
    'knows only the tag without its suffix',
    (sent: string) => sent.split(', ').includes('"7c"'),
    '"7c"',
    [200, 304, 304, 304, 304],
  ],
  [
    'compares the whole header',
    (sent: string) => sent === '"7c-gzip"',
    '"7c-gzip"',
    [200, 200, 304, 304, 304],
  ],
  [
    'compares it with the bare tag',
    (sent: string) => sent === '"7c"',
    '"7c-gzip"',
    [200, 200, 200, 304, 304],
  ],
])('an ETag that ends in -gzip gets a 304 from a server that %s', async (_, isFresh, etag, statuses) => {
  const site = await service.site({
    '/': ({ headers }) =>
      isFresh(headers['if-none-match'] ?? '')
        ? { status: 304, headers: { etag } }
        : { body: gzipSync(plainPage), headers: { 'content-encoding': 'gzip', etag: '"7c-gzip"' } },
  })
  for (const _run of statuses) await service.crawl({ urls: [site.url()] })
  expect(site.hits('/').map(({ status }) => status)).toEqual(statuses)
})
