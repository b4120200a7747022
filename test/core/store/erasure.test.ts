import { describe, expect, onTestFinished, test } from 'vitest'
import { LEASE_MS, takeLeases } from '../../../apps/core/store/hosts/leases.ts'
import { applyRetention, purgeDeletedJobs } from '../../../apps/core/store/retention/retention.ts'
import { indexBatch } from '../../../apps/core/store/value-index/index-values.ts'
import { at, pdfOf } from '../../support/pdf.ts'
import { chromiumPath } from '../../support/servers.ts'
import { until, useTestService } from '../../support/service.ts'
import { html, openSite, redirect, status, typed, withEtag } from '../../support/site.ts'
import { tablesHolding } from '../../support/tables.ts'

const service = useTestService({ TREADLIGHT_CHROMIUM_PATH: chromiumPath })
const extract = { fields: { word: 'h1' } }
const secret = `whsec_${Buffer.alloc(32).toString('base64')}`
const statusOfBody = async (page) => (await service.send('GET', `/snapshots/${page.snapshotId}/body`)).status
const tablesWith = (text) => tablesHolding(service.store.database, text)
const eraseUrl = (url) => service.call('DELETE', `/snapshots?url=${encodeURIComponent(url)}`)
const loggedWith = async (text) =>
  (await service.store.database.query('SELECT url FROM requests r WHERE strpos(r::text, $1) > 0', [text]))
    .rows
const codesOf = ({ warnings }) => warnings.map(({ code }) => code)

async function expireJobs() {
  await service.store.database.query(`UPDATE deliveries SET status = 'failed', next_attempt_at = NULL`)
  service.clock.advance(2 * 86_400_000)
  await applyRetention(service.store, 1)
  await purgeDeletedJobs(service.store)
}

/** Takes the marker through all that the service can do. Only the URLs in `holders` ever serve it, or lead to it. */
async function spread(marker) {
  const tool = await openSite({ '*': status(500) })
  const cdn = await service.site({ '*': (hit) => withEtag(hit, html(`<h1>${marker} ${hit.path}</h1>`)) })
  const other = await service.site({ '/': html('<h1>Bystander</h1>') })
  let day = 0
  const row = (id) => `<li><a href="/item/${id}">${marker} ${id}</a><b>${id * 10 + day}</b></li>`
  const site = await service.site({
    '/list': (hit) => withEtag(hit, html(`${row(1)}${row(2)}<a rel="next" href="/list?page=2">next</a>`)),
    '/list?page=2': () => html(row(3) + (day === 0 ? row(4) : '')),
    '/item/2': ({ nth }) => (nth === 1 ? status(500) : html('<h1>Second</h1>')),
    '/signed': () => redirect(cdn.url(`/cv?signature=${day}`)),
    '/data.json': () => typed('application/json', JSON.stringify({ name: `${marker} ${day}` })),
    '/table.csv': () => typed('text/csv', `name,day\n${marker},${day}\n`),
    '/paper.pdf': () => typed('application/pdf', pdfOf([at(72, 700, `${marker} ${day}`)])),
    '/app': () =>
      html(`<h1></h1><script>document.querySelector('h1').textContent = '${marker} ${day}'</script>`),
    '/search': ({ method }) =>
      html(
        method === 'POST'
          ? `<h1>${marker} found ${day}</h1>`
          : `<form method="post"><input name="q"><input name="${marker}"></form>`,
      ),
    '*': (hit) => withEtag(hit, html('<h1>Item</h1>')),
  })
  await service.call('PUT', `/channels/${site.host}`, { type: 'webhook', url: tool.url(), secret })
  const listing = { urls: [site.url('/list')], paginate: true }
  const requests = {
    listing: { ...listing, extract: { each: 'li', key: 'name', fields: { name: 'a', price: 'b' } } },
    carried: {
      ...listing,
      follow: [{ each: 'li', css: 'a', carry: { label: 'a' } }],
      extract: { ...extract, include: ['/item/'] },
      maxAttempts: 1,
    },
    signed: { urls: [site.url('/signed'), other.url()], extract },
    unkept: { urls: [site.url('/signed')], extract, snapshots: false, headers: { 'accept-language': 'de' } },
    kept: {
      urls: [site.url('/list')],
      extract: { fields: { all: 'body' } },
      personalData: 'keep',
      legalBasis: 'A test',
    },
    json: { urls: [site.url('/data.json')], extract: { fields: { name: { json: 'name' } } } },
    files: {
      urls: ['/table.csv', '/paper.pdf'].map(site.url),
      extract: { fields: { all: { pattern: '(Quill.*)' } } },
    },
    search: { urls: [{ url: site.url('/search'), steps: [{ form: 'form', set: { q: 'all' } }] }], extract },
    ...(chromiumPath && { rendered: { urls: [site.url('/app')], render: true, extract } }),
  }
  for (; day < 3; day++) {
    for (const [name, request] of Object.entries(requests)) {
      const { job } = await service.crawl({
        ...request,
        series: `${site.host} ${name}`,
        webhook: { url: tool.url(), secret },
        alerts: [{ channel: site.host, when: [{ kind: 'changed' }] }],
      })
      expect([name, job.counts.fetched > 0]).toEqual([name, true])
      if (job.counts.failed > 0) await service.result((await service.post(`/jobs/${job.id}/retry`)).id)
      if (day > 0 || request.snapshots === false) continue
      await service.result(
        (await service.post(`/jobs/${job.id}/reextract`, { extract: { fields: { all: 'body' } } })).id,
      )
    }
  }
  const { database } = service.store
  await until(async () => (await database.prisma.pendingAlerts.count()) === 0)
  while (await indexBatch(database, `${site.host} listing`, 100));
  const paths = [
    '/list',
    '/list?page=2',
    '/signed',
    '/data.json',
    '/table.csv',
    '/paper.pdf',
    '/app',
    '/search',
  ]
  return {
    site,
    holders: paths.map(site.url),
    bystander: `/series/${encodeURIComponent(`${site.host} signed`)}/records`,
  }
}

test.for([
  ['URL', 'with their jobs'],
  ['host', 'with their jobs'],
  ['URL', 'after their jobs have expired'],
])('a marker is in no table once its pages are erased by %s, %s', async ([by, when]) => {
  const marker = `Quillfeather${by}${when.length}`
  const { site, holders, bystander } = await spread(marker)
  expect(await tablesWith(marker)).toEqual([
    'bodies',
    'copies',
    'deliveries',
    'pages',
    'record_values',
    'record_versions',
    'records',
    'requests',
    'states',
  ])
  if (when.includes('expired')) await expireJobs()

  if (by === 'host') await service.call('DELETE', `/snapshots?host=${site.host}`)
  else for (const url of holders) await eraseUrl(url)
  expect(await tablesWith(marker)).toEqual([])
  for (const url of [...holders, '/cv?signature=']) expect(await loggedWith(url)).toEqual([])
  expect(await service.list(bystander)).toMatchObject([{ fields: { word: 'Bystander' } }])
})

test.for(['url', 'final url', 'host', 'final host'])(
  'erasure by %s leaves nothing that was read from the page',
  async (by) => {
    const marker = `Marker${by.replace(' ', '')}`
    const { prisma } = service.store.database
    const bodies = await prisma.body.count()
    const tool = await openSite({ '*': status(500) })
    const home = await service.site({
      '*': (hit) => withEtag(hit, html(`<h1>${marker} ${hit.nth}</h1>`)),
    })
    const old = await service.site({ '/': redirect(home.url('/page')) })
    const webhook = { url: tool.url(), secret: `whsec_${Buffer.alloc(32).toString('base64')}` }
    const { job } = await service.crawl({ urls: [old.url()], extract, webhook })
    await service.crawl({ urls: [old.url()], extract, webhook, snapshots: false })
    await service.result((await service.post(`/jobs/${job.id}/reextract`, { extract })).id)
    expect(await tablesWith(marker)).toEqual([
      'bodies',
      'copies',
      'deliveries',
      'pages',
      'record_versions',
      'records',
      'states',
    ])

    const site = by.startsWith('final') ? home : old
    const query = by.endsWith('host')
      ? `host=${site.host}`
      : `url=${encodeURIComponent(site.url(site === home ? '/page' : '/'))}`
    await service.call('DELETE', `/snapshots?${query}`)
    expect(await tablesWith(marker)).toEqual([])
    expect(await prisma.body.count()).toBe(bodies)
    expect((await service.crawl({ urls: [old.url()], extract })).pages[0]).toMatchObject({
      httpStatus: 200,
      change: 'new',
    })
  },
)

test("erasure of a redirect's earlier target reaches the next run's diff, webhook and changes", async () => {
  const tool = await openSite({ '*': status(500) })
  const site = await service.site({
    '/': ({ nth }) => redirect(nth === 1 ? '/first' : '/second'),
    '/first': html('<h1>Earlier target</h1>'),
    '/second': html('<h1>Later</h1>'),
  })
  const webhook = { url: tool.url(), secret: `whsec_${Buffer.alloc(32).toString('base64')}` }
  await service.crawl({ urls: [site.url()], extract, webhook })
  const { job, pages } = await service.crawl({ urls: [site.url()], extract, webhook })
  expect(pages[0].diff).toMatchObject([{ before: 'Earlier target' }])
  await service.call('DELETE', `/snapshots?url=${encodeURIComponent(site.url('/first'))}`)
  expect(await tablesWith('Earlier target')).toEqual([])
  expect(await service.list(`/jobs/${job.id}/pages`)).toMatchObject([{ records: [{ word: 'Later' }] }])
})

test.for(['url', 'host'])(
  'erasure by %s takes each hop out of the log, and leaves the requests',
  async (by) => {
    const robots = typed('text/plain', 'User-agent: *\nDisallow: /\nAllow: /*Named')
    const far = await service.site({
      '/Named-hop': redirect('/Named-end'),
      '/Named-end': status(404),
      '*': html('Other'),
    })
    const site = await service.site({ '/robots.txt': robots, '/Named': redirect(far.url('/Named-hop')) })
    const { job } = await service.crawl({ urls: [site.url('/Named'), far.url('/other')] })
    const before = await service.list(`/jobs/${job.id}/requests`)
    await service.call('DELETE', `/jobs/${job.id}`)
    await purgeDeletedJobs(service.store)
    await (by === 'url'
      ? eraseUrl(site.url('/Named'))
      : service.call('DELETE', `/snapshots?host=${site.host}`))

    expect(await loggedWith('Named')).toEqual([])
    const isErased = ({ url, host }) => url.includes('Named') || (by === 'host' && host === site.host)
    for (const { host } of [site, far]) {
      expect((await service.list(`/hosts/${host}/requests`)).toReversed()).toEqual(
        before
          .filter((entry) => entry.host === host)
          .map((entry) =>
            isErased(entry) ? { ...entry, url: `${new URL(entry.url).origin}/[erased]` } : entry,
          ),
      )
    }
    expect((await service.get(`/report?host=${site.host}`)).hosts).toMatchObject([
      {
        requests: site.log.length,
        breachCount: 0,
        uncheckedRequests: 1,
        erasedRequests: by === 'url' ? 1 : 2,
      },
    ])
  },
)

test('a preview counts what an erasure takes, and names the schedules that could fetch it again', async () => {
  const cdn = await service.site({ '*': html('<h1>Moved</h1>') })
  const site = await service.site({
    '/moved': redirect(cdn.url('/cv')),
    '/list': html('<li><a href="/one">One</a></li>'),
    '*': html('<h1>Other</h1>'),
  })
  const follow = [{ each: 'li', css: 'a', carry: { label: 'a' } }]
  await service.crawl({ name: 'Previewed', urls: [site.url('/moved'), site.url('/list')], extract, follow })
  const jobs = {
    Listing: { urls: [site.url('/other'), site.url('/moved')] },
    Following: { urls: [site.url()], overrides: [{ host: site.host, follow: true }] },
    Searching: { urls: [{ url: site.url('/{id}'), inputs: { id: ['moved'] } }] },
    Beside: { urls: [site.url('/other')] },
    Elsewhere: { urls: [`http://not-${site.host}/moved`] },
  }
  for (const [name, job] of Object.entries(jobs))
    await service.post('/schedules', { everySeconds: 86_400, paused: true, job: { name, ...job } })
  const preview = (query) => service.get(`/snapshots/erasure?${new URLSearchParams(query).toString()}`)

  const moved = await preview({ url: site.url('/moved').replace('http://', 'www.') })
  const stored = { snapshots: 1, pageVersions: 1, records: 1, requests: 2, otherUrls: [cdn.url('/cv')] }
  expect(moved).toMatchObject({ ...stored, series: [{ series: 'Previewed', records: 1 }], isWhole: true })
  expect(moved.schedules.map(({ name, reach }) => `${name} ${reach}`)).toEqual([
    'Listing start_url',
    'Following links',
    'Searching links',
    'Beside redirect',
  ])
  expect(await preview({ url: site.url('/list') })).toMatchObject({ dependentPages: 1, otherUrlCount: 0 })
  const schedules = [{ name: 'Listing', reach: 'start_url' }]
  expect(await preview({ url: cdn.url('/cv') })).toMatchObject({ dependentPages: 1, schedules })
  expect(await preview({ host: cdn.host })).toMatchObject({ snapshots: 1, dependentPages: 1, schedules })
  expect(await preview({ host: site.host })).toMatchObject({ urls: null, snapshots: 3, isHostClosed: false })

  await eraseUrl(site.url('/moved'))
  await service.call('PUT', `/hosts/${site.host}/policy`, { doNotCrawl: true })
  const nothing = { snapshots: 0, pageVersions: 0, records: 0, requests: 0, otherUrls: [] }
  expect(await preview({ url: site.url('/moved') })).toMatchObject({ ...nothing, isHostClosed: true })
  expect(await preview({ host: site.host })).toMatchObject({ snapshots: 2, scheduleCount: 4, openJobs: 0 })
})

test('erasure of one URL leaves another, even with the same body', async () => {
  const site = await service.site({ '*': html('<h1>Twin</h1>') })
  const { job, pages } = await service.crawl({ urls: ['/a', '/b'].map(site.url), extract })
  await service.call('DELETE', `/snapshots?url=${encodeURIComponent(site.url('/a'))}`)
  expect(await Promise.all(pages.map(statusOfBody))).toEqual([404, 200])
  expect((await service.list(`/jobs/${job.id}/pages`)).map((page) => page.records)).toEqual([
    [],
    [{ word: 'Twin' }],
  ])
})

test('erasing a listing leaves the snapshots of the pages that it links to, and what other series read there', async () => {
  const site = await service.site({
    '/': html('<li><a href="/item">Carried name</a></li>'),
    '/other': html('<li><a href="/item">Another</a></li>'),
    '/item': html('<h1>Own</h1>'),
  })
  const follow = [{ each: 'li', css: 'a', carry: { label: 'a' } }]
  const { job } = await service.crawl({ urls: [site.url()], follow, extract })
  const direct = await service.crawl({ urls: [site.url('/item')], extract })
  const other = await service.crawl({ urls: [site.url('/other')], follow, extract })
  const again = await service.result((await service.post(`/jobs/${other.job.id}/reextract`, { extract })).id)
  await eraseUrl(site.url())
  expect(await tablesWith('Carried name')).toEqual([])
  const { page } = await service.result(job.id)
  expect([codesOf(page(site.url('/item'))), await statusOfBody(page(site.url('/item')))]).toEqual([
    ['erased'],
    200,
  ])
  expect((await service.result(direct.job.id)).pages).toMatchObject([
    { records: [{ word: 'Own' }], warnings: [] },
  ])
  expect((await service.result(again.job.id)).pages).toEqual(again.pages)
  expect(await service.list(`/series/${direct.job.series}/records`)).toHaveLength(1)
})

const LIST = { each: 'li', key: 'name', fields: { name: 'b', note: 'i' } }
const item = (name, note = '') => `<li><b>${name}</b><i>${note}</i></li>`
const keysIn = async (series) =>
  (await service.list(`/series/${series}/records?state=all`)).map(({ key }) => String(key)).toSorted()

test.for([
  [1, 'changed', true],
  [2, 'changed', true],
  [2, 'unchanged', false],
])('a further page is erased by its URL of run %i, when it is %s', async ([run, change, snapshots]) => {
  const marker = `Further ${run} ${change}`
  const site = await service.site({
    '/': ({ nth }) => html(`${item('First')}<a rel="next" href="/?cursor=${nth}">next</a>`),
    '*': ({ path }) => html(item(marker, change === 'changed' ? path : '')),
  })
  const request = { series: site.host, urls: [site.url()], paginate: true, extract: LIST, snapshots }
  await service.crawl(request)
  await service.crawl(request)
  await eraseUrl(site.url(`/?cursor=${run}`))
  // The other run's answer is stored under its own URL.
  expect(await tablesWith(marker)).toEqual(snapshots ? ['bodies'] : [])
  expect(await keysIn(site.host)).toEqual(['First'])
})

test("erasing one search's results leaves the other searches of that form", async () => {
  const site = await service.site({
    '/': html('<form action="/results"><input name="q"></form>'),
    '*': ({ path, nth }) =>
      html(item(`Found ${path.at(-1)}`, nth) + (nth === 1 ? item(`Gone ${path.at(-1)}`) : '')),
  })
  const urls = [{ url: site.url(), inputs: { q: ['a', 'b'] }, steps: [{ form: 'form', set: { q: '{q}' } }] }]
  for (let run = 0; run < 3; run++) await service.crawl({ series: site.host, urls, extract: LIST })
  await eraseUrl(site.url('/results?q=a'))
  expect([await tablesWith('Found a'), await tablesWith('Gone a')]).toEqual([[], []])
  expect(await keysIn(site.host)).toEqual(['Found b', 'Gone b'])
})

test('erasing a removed page leaves the watched listing that it now leads to', async () => {
  const site = await service.site({
    '/list': html(`<h1>All</h1>${[1, 2].map((id) => `<li><a href="/p/${id}">Row ${id}</a></li>`).join('')}`),
    '/p/1': ({ nth }) => (nth === 1 ? html('<h1>Removed since</h1>') : redirect('/list')),
    '/p/2': html('<h1>Stays</h1>'),
  })
  const follow = [{ each: 'li', css: 'a', carry: { label: 'a' } }]
  const request = {
    series: site.host,
    urls: [site.url('/list')],
    follow,
    extract: { ...extract, include: ['/p/'] },
  }
  await service.crawl(request)
  await service.crawl(request)
  await eraseUrl(site.url('/p/1'))
  expect(await tablesWith('Removed since')).toEqual([])
  expect(await service.list(`/series/${site.host}/records?state=all`)).toMatchObject([
    { fields: { word: 'Stays' } },
  ])
  expect(await service.list(`/snapshots?url=${site.url('/list')}`)).toHaveLength(1)
})

test('a page is erased whatever its scheme, and with or without www', async () => {
  const site = await service.site({ '/': html('<h1>Spelt otherwise</h1>') }, 'www.spelt.example')
  await service.crawl({ urls: [site.url()], extract })
  await eraseUrl(site.url().replace('http://www.', 'https://'))
  expect(await tablesWith('Spelt otherwise')).toEqual([])
})

test('the snapshot known now is not that of a place where the URL once led', async () => {
  const site = await service.site({
    '/p': ({ nth }) => (nth === 1 ? redirect('/other') : html('<h1>Back</h1>')),
    '*': html('<h1>Other</h1>'),
  })
  for (const path of ['/p', '/p', '/other']) await service.crawl({ urls: [site.url(path)] })
  expect(await service.list(`/snapshots?url=${site.url('/p')}&at=2999-01-01`)).toMatchObject([
    { url: site.url('/p') },
  ])
})

describe('work under way at an erasure stores nothing, and says so', () => {
  async function expectNothingOf(marker, request, url) {
    const { job, page } = await service.crawl({ extract, ...request })
    expect(await tablesWith(marker)).toEqual([])
    const logged = await service.list(`/jobs/${job.id}/requests`)
    const asked = logged.filter(({ kind }) => kind === 'page').map((entry) => new URL(entry.url).pathname)
    // The pages that a listing links to lose what it carried, and keep their URLs.
    expect([...new Set(asked)]).toEqual(request.follow ? ['/[erased]', '/first', '/second'] : ['/[erased]'])
    expect(page(url)).toMatchObject({
      outcome: 'fetched',
      records: [],
      snapshotId: null,
      warnings: [{ code: 'erased' }],
    })
    const hosts = await service.list(`/jobs/${job.id}/hosts`)
    expect(hosts.find(({ host }) => url.includes(host)).complete).toBe(false)
  }

  test.for(['url', 'host'])('a request, erased by %s', async (by) => {
    const site = await service.site({
      async '/'(hit) {
        if (hit.nth === 2)
          await (by === 'url' ? eraseUrl(site.url()) : service.call('DELETE', `/snapshots?host=${site.host}`))
        return withEtag(hit, html(`<h1>Raced ${by}</h1>`))
      },
    })
    await service.crawl({ urls: [site.url()], extract })
    await expectNothingOf(`Raced ${by}`, { urls: [site.url()] }, site.url())
    await service.crawl({ urls: [site.url()], extract })
    expect(site.hits('/').map((hit) => hit.status)).toEqual([200, 304, 200])
  })

  test.for(['/', '/robots.txt'])('a redirect, erased while %s is asked for', async (moment) => {
    const erasing = (reply) => async () => (await eraseUrl(site.url()), reply)
    const cdn = await service.site({
      '/file': html(`<h1>Behind a redirect at ${moment}</h1>`),
      '/robots.txt': moment === '/' ? status(404) : erasing(status(404)),
    })
    const site = await service.site({
      '/': moment === '/' ? erasing(redirect(cdn.url('/file'))) : redirect(cdn.url('/file')),
    })
    await expectNothingOf(`Behind a redirect at ${moment}`, { urls: [site.url()] }, site.url())
  })

  test.for(['/', '/first'])('the links of a listing, erased while %s is asked for', async (moment) => {
    const marker = `Carried at ${moment}`
    const site = await service.site({
      async '*'({ path, nth }) {
        if (path === moment && nth === 1) await eraseUrl(site.url())
        return html(
          path === '/'
            ? `<li><a href="/first">${marker}</a></li><li><a href="/second">${marker}</a></li>`
            : '<h1>Own</h1>',
        )
      },
    })
    const follow = [{ each: 'li', css: 'a', carry: { label: 'a' } }]
    await expectNothingOf(marker, { urls: [site.url()], follow }, site.url('/second'))
  })

  test.skipIf(!chromiumPath)('a page in the browser', async () => {
    const site = await service.site({
      '/': html('<h1>In the browser</h1><script src="/app.js"></script>'),
      '/app.js': async () => (await eraseUrl(site.url()), typed('text/javascript', '')),
    })
    await expectNothingOf('In the browser', { urls: [site.url()], render: true }, site.url())
  })
})

test.for([
  ['/Unsure', 'before'],
  ['/Unsure', 'after'],
  ['/door', 'before'],
  ['/door', 'after'],
])('a request that a lost worker may have sent for %s is erased %s the takeover', async ([path, when]) => {
  const erase = () => eraseUrl(site.url(path))
  let logged
  const site = await service.site({
    '/door': redirect('/Unsure'),
    async '/Unsure'() {
      if (when === 'before') await erase()
      await takeLeases(
        service.store.database,
        [{ lane: site.host, use: 'turn' }],
        service.clock.now() + 2 * LEASE_MS,
      )
      if (when === 'after') await erase()
      logged = await service.list(`/hosts/${site.host}/requests`)
      return html('Late')
    },
  })
  const { id } = await service.post('/jobs', { urls: [site.url(path)] })
  await until(() => logged)
  await service.post(`/jobs/${id}/cancel`)
  expect(logged[0]).toMatchObject({ error: 'possibly_sent', url: site.url('/[erased]') })
  await until(async () =>
    (await service.list(`/jobs/${id}/requests`)).every(({ error }) => error !== 'possibly_sent'),
  )
  expect(await loggedWith('Unsure')).toEqual([])
})

test('a request that is logged ahead of its rejected result has lost its URL too', async () => {
  const { database } = service.store
  await database.query(`
    CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE check_violation; END $$;
    CREATE TRIGGER refuse BEFORE UPDATE ON pages FOR EACH ROW WHEN (NEW.outcome = 'fetched') EXECUTE FUNCTION refuse()`)
  onTestFinished(async () => {
    await database.query('DROP FUNCTION refuse CASCADE')
  })
  const site = await service.site({
    '/Rejected': async () => (await eraseUrl(site.url('/Rejected')), html('Text')),
  })
  const { job } = await service.crawl({ urls: [site.url('/Rejected')] })
  expect([job.counts.failed, await loggedWith('Rejected')]).toEqual([1, []])
  expect(await service.list(`/jobs/${job.id}/requests`)).toHaveLength(site.log.length)
})
