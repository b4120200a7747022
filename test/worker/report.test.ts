import { describe, expect, onTestFinished, test } from 'vitest'
import { openDatabase } from '../../apps/core/store/db/open.ts'
import { purgeDeletedJobs } from '../../apps/core/store/retention/retention.ts'
import { silentLog } from '../support/database.ts'
import { chromiumPath, hasPostgres, startPostgres } from '../support/servers.ts'
import { startTestService, useTestService } from '../support/service.ts'
import { html, redirect, status, typed } from '../support/site.ts'

const service = useTestService({ TREADLIGHT_CHROMIUM_PATH: chromiumPath })
const CONTACT = html('<h1>Desk</h1><p>desk@shop.com, +44 20 7946 0958</p>')

async function reportOn(site, query = '', own = service) {
  return (await own.get(`/report?host=${site.host}${query}`)).hosts[0]
}

async function deleteJob({ job }, own = service) {
  await own.call('DELETE', `/jobs/${job.id}`)
  await purgeDeletedJobs(own.store)
}

test('forms, personal data and purposes are right for a period, also once their jobs are deleted', async () => {
  const site = await service.site({
    '/post': html('<form method="post" action="/posted"><input name="who"></form>'),
    '/get': html('<form action="/found"><input name="what"></form>'),
    '*': CONTACT,
  })
  const search = (path, name) => ({
    url: site.url(path),
    steps: [{ form: 'form', set: { [name]: 'Secret' } }],
  })
  const searches = await service.crawl({
    name: 'Searches',
    urls: [search('/post', 'who'), search('/get', 'what')],
  })
  service.clock.advance(60_000)
  const [between, sent] = [new Date(service.clock.now() - 1000).toISOString(), site.log.length]
  const kept = await service.crawl({
    urls: [site.url()],
    personalData: 'keep',
    legalBasis: 'A contract',
    purpose: 'search',
  })
  const [ofJob] = (await service.get(`/jobs/${searches.job.id}/report`)).hosts
  await deleteJob(searches)
  await deleteJob(kept)

  expect(await reportOn(site, `&to=${between}`)).toMatchObject({
    requests: sent,
    breachCount: 0,
    postCount: 1,
    posts: [{ url: site.url('/posted'), fields: ['who'] }],
    getFormCount: 1,
    getForms: [{ url: site.url('/found'), fields: ['what'] }],
    personalDataRemoved: { ...ofJob.personalDataRemoved, emails: 2, phones: 2 },
    uses: [{ purpose: 'analysis', personalData: 'redact', jobs: [{ name: 'Searches', isDeleted: true }] }],
  })
  expect(await reportOn(site, `&from=${between}`)).toMatchObject({
    requests: site.log.length - sent,
    postCount: 0,
    getFormCount: 0,
    personalDataRemoved: { emails: 0 },
    uses: [
      { purpose: 'search', personalData: 'keep', legalBasis: 'A contract', jobs: [{ id: kept.job.id }] },
    ],
  })
  expect(await service.get(`/report?host=${site.host}&format=html`)).not.toContain('Secret')
})

test('scrapes are counted, deleted ones too, and crowd no job out', async () => {
  const site = await service.site({ '/moved': redirect('/'), '*': CONTACT })
  const ids: string[] = []
  for (let nth = 0; nth < 21; nth++)
    ids.push((await service.post('/scrape', { url: site.url('/moved') })).jobId)
  await service.post('/scrape', { url: site.url(), personalData: 'keep', legalBasis: 'A contract' })
  await deleteJob({ job: { id: ids[0] } })
  const { job } = await service.crawl({ name: 'Watch', urls: [site.url()] })

  expect((await reportOn(site)).uses).toMatchObject([
    { requests: site.log.length - 1, scrapes: 21, jobs: [{ id: job.id }], hasMoreJobs: false },
    { legalBasis: 'A contract', requests: 1, scrapes: 1, jobs: [] },
  ])
  expect(await service.get(`/report?host=${site.host}&format=html`)).toContain(
    `Jobs:<br>Watch, ${job.id}<br>and 21 scrapes`,
  )
  expect(await service.get(`/jobs/${ids[1]}/report`)).toMatchObject({ requests: 2, breachCount: 0 })
})

test.skipIf(!chromiumPath)(
  'a rendered page counts, with what was removed after its scripts ran',
  async () => {
    const site = await service.site({
      '/': html('<h1></h1><script src="/app.js"></script>'),
      '/app.js': typed('text/javascript', `document.querySelector('h1').textContent = 'desk' + '@shop.com'`),
    })
    await deleteJob(await service.crawl({ urls: [site.url()], render: true }))
    expect(await reportOn(site)).toMatchObject({
      requests: site.log.length,
      renderedPages: 1,
      personalDataRemoved: { emails: 1 },
    })
  },
)

test('a request that is logged before its result still gets its count, once', async () => {
  const { database } = service.store
  await database.query(`
    CREATE SEQUENCE tries;
    CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      IF nextval('tries') = 1 THEN RAISE lock_not_available; END IF;
      RETURN NULL;
    END $$;
    CREATE TRIGGER refuse AFTER INSERT ON snapshots EXECUTE FUNCTION refuse()`)
  onTestFinished(async () => {
    await database.query('DROP FUNCTION refuse CASCADE')
  })
  const site = await service.site({ '/': CONTACT })
  await service.crawl({ urls: [site.url()] })
  expect((await database.query('SELECT last_value::int AS tries FROM tries')).rows).toEqual([{ tries: 2 }])
  expect(await reportOn(site)).toMatchObject({
    requests: site.log.length,
    personalDataRemoved: { emails: 1 },
  })
})

async function expectLanesLogged(own) {
  const routes = { '/held': status(429, { 'retry-after': '600' }), '*': CONTACT }
  const [one, two] = [await own.site(routes), await own.site(routes)]
  const setLane = (site, lane?) => own.call('PUT', `/hosts/${site.host}/policy`, { lane })
  const crawlBoth = () => own.crawl({ urls: [one, two].flatMap((site) => ['/1', '/2'].map(site.url)) })
  await crawlBoth()
  for (const site of [one, two]) await setLane(site, 'server')
  const shared = await crawlBoth()
  await own.crawl({ urls: [two.url('/held')], maxAttempts: 1 })
  await setLane(two)
  await own.crawl({ urls: [one.url('/3')] })
  expect(one.log.at(-1)!.start - two.log.at(-1)!.start).toBeLessThan(600_000)

  const sharedLanes = [{ name: 'server', hostCount: 2, hosts: expect.arrayContaining([one.host, two.host]) }]
  expect((await own.get(`/jobs/${shared.job.id}/report`)).hosts).toMatchObject([
    { sharedLanes },
    { sharedLanes },
  ])
  await deleteJob(shared, own)
  for (const site of [one, two])
    expect(await reportOn(site, '', own)).toMatchObject({
      requests: site.log.length,
      breachCount: 0,
      sharedLanes,
    })
}

describe('a lane is logged as it was, and editing it makes no breach', () => {
  test('on the embedded database', () => expectLanesLogged(service))

  test.skipIf(!hasPostgres)('on Postgres', async () => {
    const postgres = await startPostgres()
    onTestFinished(() => postgres.close())
    const open = () => openDatabase({ databaseUrl: postgres.url, dataDir: undefined, log: silentLog })
    const own = await startTestService({}, { openDatabase: open })
    onTestFinished(() => own.stop())
    await expectLanesLogged(own)
  })
})
