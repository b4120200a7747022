import { expect, test } from 'vitest'
import { until, useTestService } from '../support/service.ts'
import {
  html,
  numbered,
  pauses,
  plainPage,
  redirect,
  status,
  text,
  typed,
  wallPage,
  type Route,
} from '../support/site.ts'

const service = useTestService()
const preflight = (url: string) => service.post('/preflight', { url })

const PRODUCT = html(
  `<h1>Kettle</h1><p>${'A kettle that boils water quickly and quietly. '.repeat(20)}</p>
   <p>Write to given.surname@mail.example.</p><a href="/legal/terms">Terms of use</a>`,
  `<link rel="alternate" type="application/rss+xml" href="/feed.xml">
   <link rel="https://api.w.org/" href="/wp-json/">
   <script type="application/ld+json">{"@context":"https://schema.org","@type":"Product","name":"Kettle"}</script>`,
)

test('reports what a site allows and offers in three requests, and stores no page', async () => {
  const site = await service.site({
    '/robots.txt': text(
      'User-agent: *\nAllow: /kettle\nCrawl-delay: 2\nContent-Signal: ai-train=no\nSitemap: /map.xml',
    ),
    '/kettle': { headers: { etag: '"1"' }, body: PRODUCT },
  })
  const report = await preflight(site.url('/kettle'))
  expect(report).toMatchObject({
    finalUrl: site.url('/kettle'),
    httpStatus: 200,
    obstacle: null,
    robots: { httpStatus: 200, allowed: true, rule: { line: 2, text: 'Allow: /kettle' }, crawlDelayMs: 2000 },
    pauseMs: 2000,
    sitemaps: [site.url('/map.xml')],
    feeds: [site.url('/feed.xml')],
    apis: [site.url('/wp-json/')],
    termsUrl: site.url('/legal/terms'),
    reservedRights: [{ purpose: 'ai-train' }],
    structuredData: ['Product'],
    validators: { etag: true, lastModified: false },
    needsScripts: false,
  })
  expect(Object.entries(report.personalData).filter(([, count]) => count)).toEqual([
    [expect.stringMatching(/^email/), 1],
  ])
  expect(report.secondsPer1000Pages).toBeGreaterThanOrEqual(2000)
  expect(JSON.stringify(report)).not.toContain('given.surname')
  expect(site.log.map(({ path }) => path)).toEqual(['/robots.txt', '/.well-known/tdmrep.json', '/kettle'])
  expect(Math.min(...pauses(site.log))).toBeGreaterThanOrEqual(1999)

  const { pool } = service.store.database
  for (const table of ['jobs', 'pages', 'tasks', 'bodies', 'snapshots', 'copies']) {
    expect((await pool.query(`SELECT 1 FROM ${table}`)).rows, table).toEqual([])
  }
  expect((await pool.query('SELECT kind, job_id FROM requests ORDER BY started_at')).rows).toEqual(
    ['robots', 'tdmrep', 'page'].map((kind) => ({ kind, job_id: null })),
  )
})

test('reports the pager and the search form of a listing', async () => {
  const site = await service.site({
    '/': html(
      '<form id="find"><label>Year <input name="year"></label></form><a class="next" href="/2">Next</a>',
    ),
  })
  expect(await preflight(site.url())).toMatchObject({
    pager: { paginate: { link: 'a.next' }, nextUrl: site.url('/2'), isFollowed: true, note: null },
    forms: [{ form: '#find', method: 'GET', fields: [{ name: 'year', label: 'Year' }], refusal: null }],
  })
})

test('follows redirects, and sees that a page needs its scripts', async () => {
  const app = await service.site({ '/app': html('<div id="root"></div><script src="/app.js"></script>') })
  const site = await service.site({ '/': redirect(app.url('/app')) })
  expect(await preflight(site.url())).toMatchObject({
    finalUrl: app.url('/app'),
    obstacle: null,
    needsScripts: true,
  })
  expect(app.paths()).toEqual(['/app'])
})

const SIGN_IN = html(
  '<h1>Sign in</h1><form method="post"><input name="user"><input type="password" name="p"></form>',
)
const RESERVED = typed('application/json', '[{"location":"/","tdm-reservation":1}]')
const reset: Route = (_hit, response) => void response.destroy()

test.each<[string, Record<string, Route>, object, string[]]>([
  [
    'robots_disallowed',
    { '/robots.txt': text('User-agent: *\nDisallow: /') },
    { finalUrl: null, httpStatus: null, robots: { allowed: false, rule: { line: 2 } } },
    [],
  ],
  ['robots_disallowed', { '/robots.txt': status(403) }, { robots: { allowed: false, httpStatus: 403 } }, []],
  ['robots_unreachable', { '/robots.txt': status(503) }, { robots: null }, []],
  ['robots_unreachable', { '/robots.txt': reset }, { robots: null, validators: null }, []],
  ['host_blocked', { '/robots.txt': { status: 403, body: wallPage } }, { robots: null }, []],
  [
    'host_unavailable',
    { '/robots.txt': text('User-agent: *\nCrawl-delay: 7200') },
    { pauseMs: 7_200_000 },
    [],
  ],
  [
    'rights_reserved',
    { '/.well-known/tdmrep.json': RESERVED },
    { reservedRights: expect.arrayContaining([expect.objectContaining({ purpose: 'analysis' })]) },
    [],
  ],
  [
    'rights_reserved',
    { '/': { headers: { 'tdm-reservation': '1' }, body: plainPage } },
    { httpStatus: 200 },
    ['/'],
  ],
  ['login_required', { '/': status(401) }, { httpStatus: 401 }, ['/']],
  ['login_required', { '/': redirect('/login'), '/login': SIGN_IN }, { httpStatus: 200 }, ['/', '/login']],
  ['wall', { '/': wallPage }, { httpStatus: 200, structuredData: [] }, ['/']],
  ['http_error', { '/': status(500) }, { httpStatus: 500 }, ['/']],
  ['http_error', { '/': status(304) }, { httpStatus: 304 }, ['/']],
  ['network_error', { '/': reset }, { httpStatus: null, robots: { allowed: true } }, ['/']],
  ['too_many_redirects', { '/': redirect('/') }, {}, ['/']],
])('names the obstacle %s (%#)', async (code, routes, more, paths) => {
  const site = await service.site(routes)
  expect(await preflight(site.url())).toMatchObject({ obstacle: { code }, ...more })
  expect(site.paths()).toEqual(paths)
})

test('leaves a host alone once it has met its wall', async () => {
  const site = await service.site({ '/': { status: 403, body: wallPage } })
  expect((await preflight(site.url())).obstacle.code).toBe('wall')
  expect((await preflight(site.url())).obstacle.code).toBe('host_blocked')
  expect((await service.crawl({ urls: [site.url()] })).pages[0].reason.code).toBe('host_blocked')
  expect(site.paths()).toEqual(['/'])
})

test('answers without the page where the pause is longer than a person waits', async () => {
  const site = await service.site({ '/robots.txt': text('User-agent: *\nCrawl-delay: 60'), '/': plainPage })
  expect(await preflight(site.url())).toMatchObject({
    obstacle: { code: 'timeout', message: expect.stringContaining('A job waits longer') },
    robots: { allowed: true, crawlDelayMs: 60_000 },
    secondsPer1000Pages: 60_000,
  })
  expect(site.log).toHaveLength(1)
})

test("keeps the pause beside a running job and other preflights, without waiting for the job's end", async () => {
  const site = await service.site({ '*': plainPage })
  const { id } = await service.post('/jobs', { urls: numbered(100).map((path) => site.url(path)) })
  await until(() => site.paths().length > 0)
  const reports = await Promise.all(numbered(3, '/look').map((path) => preflight(site.url(path))))
  expect(reports.map(({ obstacle }) => obstacle)).toEqual([null, null, null])
  expect((await service.result(id)).job.status).toBe('completed')
  expect(site.paths()).toHaveLength(103)
  expect(site.paths().at(-1)).toBe('/n99')
  expect(site.hits('/robots.txt')).toHaveLength(1)
  expect(Math.min(...pauses(site.log))).toBeGreaterThanOrEqual(99)
})

test('an unusable URL is refused before anything is sent', async () => {
  const { status, body } = await service.send('POST', '/preflight', { url: 'file:///etc/hosts' })
  expect([status, body.detail]).toEqual([400, expect.stringMatching(/^url/)])
})
