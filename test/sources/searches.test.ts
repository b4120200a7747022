import { expect, test } from 'vitest'
import { chromiumPath } from '../support/servers.ts'
import { useTestService } from '../support/service.ts'
import { html, pauses, plainPage, redirect, status, text, typed, wallPage } from '../support/site.ts'
import { casesOf, column, court, searchOf, verdict } from './sites.ts'

const service = useTestService({ TREADLIGHT_CHROMIUM_PATH: chromiumPath })
const ALL = [...casesOf(2019), ...casesOf(2020)]
const posts = (site) => site.log.filter((hit) => hit.method === 'POST')
const withDetails = { follow: ['tr.case a'], extract: { include: ['/case'], fields: { id: 'h1' } } }

test.for([false, true])(
  'searches are paged in one session, and found unchanged next time (redirects: %s)',
  async (redirects) => {
    const portal = court({ redirects })
    const site = await service.site(portal.routes)
    const run = await service.crawl(searchOf(site))
    expect(verdict(run)).toEqual(['completed', null])
    expect(run.job.inputs).toEqual({ total: 2, started: 2 })
    expect(column(run.pages, 'id')).toEqual(ALL)
    expect(
      run.pages
        .map(({ url, inputs, pageNumber, pagingEnd }) => [url, inputs.year, pageNumber, pagingEnd?.code])
        .toSorted((a, b) => a[1] - b[1]),
    ).toEqual(
      [2019, 2020].flatMap((year) =>
        [1, 2, 3].map((number) => [site.url('/search'), year, number, number === 3 ? 'no_next' : undefined]),
      ),
    )
    expect([portal.sessions.size, posts(site).length]).toEqual([1, 6])
    expect(Math.min(...pauses(site.log))).toBeGreaterThanOrEqual(100)

    const again = await service.crawl(searchOf(site))
    expect(again.pages.map((page) => page.change)).toEqual(Array(6).fill('unchanged'))
    expect([again.job.records.seen, portal.sessions.size]).toEqual([14, 2])
    expect(site.log.filter((hit) => hit.headers['if-none-match'])).toEqual([])
  },
)

test('the log and the report say what was posted where, and the session is kept nowhere', async () => {
  const portal = court()
  const site = await service.site(portal.routes)
  const { job } = await service.crawl(searchOf(site, [2019]))
  const log = await service.list(`/jobs/${job.id}/requests`)
  expect(log.filter(({ kind }) => kind === 'page').map(({ method }) => method)).toEqual([
    'GET',
    'POST',
    'POST',
    'POST',
  ])
  const [host] = (await service.get(`/jobs/${job.id}/report`)).hosts
  expect(host).toMatchObject({
    breachCount: 0,
    postCount: 3,
    posts: [{ url: site.url('/search'), count: 3 }],
  })
  expect(host.posts[0].fields).toEqual(expect.arrayContaining(['year', 'find', '__EVENTTARGET']))
  const { rows } = await service.store.database.query(
    'SELECT h::text FROM job_hosts h UNION ALL SELECT t::text FROM tasks t UNION ALL SELECT p::text FROM pages p',
  )
  expect(JSON.stringify(rows)).not.toContain([...portal.sessions.keys()][0])
})

test('links that name only a row are followed on each page of each search, while it is the current one', async () => {
  const site = await service.site(court().routes)
  const run = await service.crawl({ ...searchOf(site), ...withDetails })
  expect([verdict(run), column(run.pages, 'id')]).toEqual([['completed', null], ALL])
  expect(run.pages.find(({ records }) => records[0]?.id === '2020-CF-4').inputs).toEqual({ year: 2020 })
  const again = await service.crawl({ ...searchOf(site), ...withDetails })
  expect(again.job.records).toMatchObject({ seen: 14, new: 0, changed: 0, gone: 0 })
})

test('a link that two searches show in the same row is one page', async () => {
  const site = await service.site({
    '/find': html('<li><a href="/case/7">Case 7</a></li>'),
    '/case/7': plainPage,
  })
  await service.crawl({
    urls: [{ url: site.url('/find'), inputs: { q: ['a', 'b'] }, form: { q: '{q}' } }],
    cookies: true,
    follow: ['li a'],
  })
  expect(site.paths()).toEqual(['/find', '/case/7', '/find'])
})

test.for([1, 2, 3, 4, 6])('a session that expires at POST %i loses and doubles nothing', async (nth) => {
  const site = await service.site(
    court({ forgets: (hit, count) => hit.method === 'POST' && count === nth }).routes,
  )
  const run = await service.crawl(searchOf(site))
  expect([verdict(run), column(run.pages, 'id')]).toEqual([['completed', null], ALL])
  expect(run.pages.flatMap((page) => page.warnings)).toEqual([])
})

test('a session that expires at a link is taken up again on the page that had the link', async () => {
  const site = await service.site(
    court({ forgets: (hit) => hit.path === '/case?row=1' && hit.nth === 2 }).routes,
  )
  const run = await service.crawl({ ...searchOf(site), ...withDetails })
  expect([verdict(run), column(run.pages, 'id')]).toEqual([['completed', null], ALL])
})

test('a search is started maxAttempts times at most, and a retry runs it from its entry', async () => {
  let isBroken = true
  const site = await service.site(court({ forgets: (hit) => isBroken && hit.body.includes('Next') }).routes)
  const run = await service.crawl({ ...searchOf(site, [2019]), maxAttempts: 3 })
  expect(run.pages.map((page) => page.reason?.code)).toEqual([undefined, 'session_lost'])
  expect(posts(site).filter(({ body }) => body.includes('find='))).toHaveLength(3)
  expect(run.job.reason).toMatchObject({ code: 'incomplete', message: expect.stringContaining('3 of the 7') })

  isBroken = false
  const retry = await service.result((await service.post(`/jobs/${run.job.id}/retry`)).id)
  expect([verdict(retry), column(retry.pages, 'id'), column(retry.pages, 'year')[0]]).toEqual([
    ['completed', null],
    casesOf(2019),
    2019,
  ])
})

test('a search that finds nothing is a page with no records, and is sent once', async () => {
  const site = await service.site(court({ redirects: true }).routes)
  const run = await service.crawl(searchOf(site, [1900]))
  expect([verdict(run), posts(site).length]).toEqual([['completed', null], 1])
  expect(run.pages).toMatchObject([{ outcome: 'fetched', records: [], warnings: [] }])
})

test('a search that is sent back to its entry, with a notice there, is repeated', async () => {
  const portal = court({ forgets: (hit, count) => hit.method === 'POST' && count === 1 })
  const site = await service.site({
    '*': (hit) => {
      const reply = portal.routes['*'](hit)
      if (hit.method !== 'GET' || hit.nth !== 2 || typeof reply === 'string') return reply
      return { ...reply, body: String(reply.body).replace('</h1>', '</h1><p>Please search again.</p>') }
    },
  })
  const run = await service.crawl(searchOf(site, [2019]))
  expect([verdict(run), column(run.pages, 'id')]).toEqual([['completed', null], casesOf(2019)])
})

test('a form that only comes back says so, and hides no loss', async () => {
  const site = await service.site({
    '/search': html('<p>Search</p><form id="main" method="post"><input name="year"></form>'),
  })
  const { job, pages } = await service.crawl({ ...searchOf(site, [2019]), paginate: undefined })
  expect(pages[0].warnings).toMatchObject([{ code: 'form_returned' }])
  expect(await service.list(`/jobs/${job.id}/hosts`)).toMatchObject([
    { incompleteBecause: { code: 'not_whole' } },
  ])
})

test('a search whose form has gone fails, and its records stay', async () => {
  const site = await service.site(court().routes)
  await service.crawl(searchOf(site, [2019]))
  site.routes['/search'] = status(404)
  const { job, pages } = await service.crawl(searchOf(site, [2019]))
  expect([pages[0].reason.code, job.records.gone]).toEqual(['form_not_found', 0])
})

test('a session id in a URL is sent, and shown nowhere', async () => {
  const site = await service.site({
    '/': html('<form method="post" action="/find;jsessionid=A1B2C3D4E5F6A7B8"><input name="q"></form>'),
    '/find;jsessionid=A1B2C3D4E5F6A7B8': redirect('/found;jsessionid=A1B2C3D4E5F6A7B8'),
    '/found;jsessionid=A1B2C3D4E5F6A7B8': plainPage,
  })
  const { job, pages } = await service.crawl({ urls: [{ url: site.url(), steps: [{ form: 'form' }] }] })
  expect(pages).toMatchObject([{ outcome: 'fetched', finalUrl: site.url('/found') }])
  expect(JSON.stringify([pages, await service.list(`/jobs/${job.id}/requests`)])).not.toContain('A1B2')
})

test("a form that goes to another of the site's hosts takes along the cookies set for both", async () => {
  const site = await service.site({
    '/': ({ headers: { host } }) => ({
      body: html(`<form method="post" action="//search.${host}/find"><input name="q"></form>`),
      headers: { 'set-cookie': [`both=1; Domain=${site.host}`, 'own=1'] },
    }),
    '/find': plainPage,
  })
  await service.crawl({ urls: [{ url: site.url(), steps: [{ form: 'form' }] }] })
  expect(site.hits('/find')).toMatchObject([{ headers: { cookie: 'both=1' } }])
})

test('a notice that is shown once in a session is accepted once', async () => {
  const site = await service.site(court({ hasNotice: true }).routes)
  const run = await service.crawl(searchOf(site, [2019, 2020], [{ form: '#notice' }]))
  expect([column(run.pages, 'id'), site.hits('/agree').length]).toEqual([ALL, 1])
  const mistyped = await service.crawl(
    searchOf(await service.site(court().routes), [2019, 2020], [{ form: '#notice' }]),
  )
  expect(mistyped.pages.map((page) => page.reason.code)).toEqual(['form_not_found', 'form_not_found'])
})

test('a search whose entry leads to another host keeps its session there', async () => {
  const portal = await service.site(
    court({ forgets: (hit, count) => hit.method === 'POST' && count === 2 }).routes,
  )
  const site = await service.site({ '/search': redirect(portal.url('/search')) })
  const run = await service.crawl(searchOf(site))
  expect([verdict(run), column(run.pages, 'id')]).toEqual([['completed', null], ALL])
  expect(await service.list(`/series/${run.job.series}/records?host=${site.host}`)).toHaveLength(14)
})

test('a form goes in the charset of its page, with the page as its origin', async () => {
  const page = Buffer.from(
    '<p>Búsqueda</p><form method="post" action="/find"><input name="q"></form>',
    'latin1',
  )
  const site = await service.site({ '/': typed('text/html; charset=iso-8859-1', page), '/find': plainPage })
  await service.crawl({ urls: [{ url: site.url(), steps: [{ form: 'form', set: { q: 'Muñoz' } }] }] })
  expect(site.hits('/find')).toMatchObject([
    { body: 'q=Mu%F1oz', headers: { origin: site.url(''), referer: site.url() } },
  ])
})

test('a POST is repeated within maxAttempts, follows a 307 on its own site only, and passes the gate', async () => {
  const other = await service.site({ '*': plainPage })
  const site = await service.site({
    '/robots.txt': text('User-agent: *\nDisallow: /closed'),
    '/busy': status(503),
    '/moved': status(307, { location: '/new' }),
    '/away': status(307, { location: other.url() }),
    '/new': plainPage,
  })
  const urls = ['/busy', '/moved', '/away', '/closed'].map((path) => ({
    url: site.url(path),
    json: { q: 1 },
  }))
  const { pages } = await service.crawl({ urls, maxAttempts: 2 })
  expect(pages.map((page) => page.reason?.code)).toEqual([
    'http_error',
    undefined,
    'form_refused',
    'robots_disallowed',
  ])
  expect(posts(site).map(({ path, body }) => path + body)).toEqual(
    ['/busy', '/busy', '/moved', '/new', '/away'].map((path) => `${path}{"q":1}`),
  )
  expect(other.log).toEqual([])
})

test('a wall on the way to the page stops the job at the host', async () => {
  const site = await service.site({ '/search': wallPage })
  expect(verdict(await service.crawl(searchOf(site)))).toEqual(['blocked', 'wall'])
  expect(site.paths()).toEqual(['/search'])
})

test('only a job with cookies keeps them, and it starts with none', async () => {
  const site = await service.site({ '*': { body: plainPage, headers: { 'set-cookie': 'visit=1' } } })
  const urls = ['/a', '/b'].map(site.url)
  for (const cookies of [true, false, true]) await service.crawl({ urls, cookies })
  const sent = site.log.filter(({ path }) => path.length === 2).map(({ headers }) => headers.cookie)
  expect(sent).toEqual([undefined, 'visit=1', undefined, undefined, undefined, 'visit=1'])
})

test("erasing a search's URL erases all of its pages", async () => {
  const site = await service.site(court({ redirects: true }).routes)
  const { job } = await service.crawl(searchOf(site, [1987]))
  const query = `url=${encodeURIComponent(site.url('/search'))}`
  expect(await service.list(`/snapshots?${query}`)).toHaveLength(3)
  expect(await service.list(`/jobs/${job.id}/pages?${query}`)).toHaveLength(3)
  await service.call('DELETE', `/snapshots?${query}`)
  expect(await service.list(`/snapshots?${query}`)).toEqual([])
  for (const table of ['pages', 'states', 'records', 'record_versions'])
    expect(
      JSON.stringify((await service.store.database.query(`SELECT t::text FROM ${table} t`)).rows),
    ).not.toContain('1987-CF')
})

test.skipIf(!chromiumPath)("a search's results are rendered with its session", async () => {
  const script = `fetch('/rows').then((reply) => reply.text()).then((rows) => (list.innerHTML = rows))`
  const site = await service.site({
    '/': {
      body: html('<form method="post" action="/find"><input name="q"></form>'),
      headers: { 'set-cookie': 'sid=1' },
    },
    '/find': html(`<ul id="list"></ul><script>${script}</script>`),
    '/rows': ({ headers }) => `<li>${headers.cookie}</li>`,
  })
  const { pages } = await service.crawl({
    urls: [{ url: site.url(), steps: [{ form: 'form', set: { q: 'a' } }] }],
    render: { waitFor: 'li' },
    maxAttempts: 1,
    extract: { each: 'li', fields: { cookie: ':scope' } },
  })
  expect([pages[0].records, site.paths()]).toEqual([[{ cookie: 'sid=1' }], ['/', '/find', '/rows']])
})
