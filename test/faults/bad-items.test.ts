import { expect, onTestFinished, test, vi } from 'vitest'
import { createReader } from '../../apps/core/reading/threads/reader.ts'
import { createBackfiller } from '../../apps/worker/background/backfill.ts'
import { silentLog } from '../support/database.ts'
import { until, useTestService } from '../support/service.ts'
import { html, numbered, openSite, status } from '../support/site.ts'

const service = useTestService()
const extract = { fields: { name: 'h1' } }

/** Makes the database reject the rows that meet the condition, until the test ends. */
async function reject(write: string, when: string, error: string) {
  const { database } = service.store
  await database.query(`
    CREATE FUNCTION reject() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE ${error}; END $$;
    CREATE TRIGGER reject BEFORE ${write} FOR EACH ROW WHEN (${when}) EXECUTE FUNCTION reject()`)
  onTestFinished(async () => {
    await database.query('DROP FUNCTION reject CASCADE')
  })
}

const sitesNamed = (...names: string[]) =>
  Promise.all(names.map((name) => service.site({ '/': html(`<h1>${name}</h1>`) })))

test('a result whose commit always times out fails alone, and is not asked for again', async () => {
  await reject('INSERT ON states', `NEW.records::text LIKE '%Slow%'`, `'Query read timeout'`)
  const sites = await sitesNamed('Slow', 'a', 'b', 'c')
  const { id } = await service.post('/jobs', { urls: sites.map((site) => site.url()), extract })
  await until(async () => (await service.get(`/jobs/${id}`)).counts.fetched === 3)
  service.clock.advance(31_000)

  const { page } = await service.result(id)
  expect(page(sites[0]!.url()).reason).toEqual({
    code: 'too_complex',
    message: expect.stringContaining('time limit'),
  })
  expect(sites.flatMap((site) => site.paths())).toHaveLength(4)
})

test('a re-extracted page that cannot be stored fails alone', async () => {
  const sites = await sitesNamed('Bad', 'Good')
  const { job } = await service.crawl({ urls: sites.map((site) => site.url()) })
  await reject('UPDATE ON pages', `NEW.records::text LIKE '%Bad%'`, 'data_exception')
  const { pages } = await service.result((await service.post(`/jobs/${job.id}/reextract`, { extract })).id)
  expect(pages.map(({ outcome, records }) => [outcome, records])).toEqual([
    ['failed', []],
    ['fetched', [{ name: 'Good' }]],
  ])
})

test('a page version that cannot be converted is passed over, and the others become records', async () => {
  const site = await service.site({ '*': ({ path }) => html(`<h1>${path}</h1>`) })
  await service.crawl({ name: 'old', urls: numbered(3).map((path) => site.url(path)), extract })
  await reject('INSERT ON records', `NEW.fields::text LIKE '%/n1%'`, 'data_exception')
  const { database } = service.store
  await database.query(`
    TRUNCATE records, record_versions, record_values, placements, series_pages, series_hosts;
    INSERT INTO backfills (host) VALUES ('${site.host}')`)
  const reader = createReader({ threads: 1 })
  onTestFinished(() => reader.close())
  await createBackfiller({ store: service.store, reader, log: silentLog }).run(new AbortController().signal)
  const records = await service.list('/series/old/records?sort=name')
  expect(records.map(({ fields }) => fields.name)).toEqual(['/n0', '/n2'])
})

test('a record that cannot be indexed is left out, and is still found', async () => {
  const site = await service.site({
    '/': html(
      numbered(5)
        .map((name) => `<li>${name}</li>`)
        .join(''),
    ),
  })
  await service.crawl({
    name: 'indexed',
    urls: [site.url()],
    extract: { each: 'li', key: 'name', fields: { name: ':scope' } },
  })
  await reject('UPDATE ON records', `NEW.is_indexed AND NEW.fields::text LIKE '%/n2%'`, 'data_exception')
  const { database } = service.store
  await database.query(`UPDATE series_hosts SET present = 5000 WHERE series = 'indexed'`)
  await until(async () => (await database.query('SELECT FROM records WHERE is_indexed')).rows.length === 4)
  expect(await service.list('/series/indexed/records?where=name=/n2')).toHaveLength(1)
})

test('an alert is made from smaller slices if a large one times out', async () => {
  const tool = await openSite({ '*': status(204) })
  await service.call('PUT', '/channels/tool', {
    type: 'webhook',
    url: tool.url(),
    secret: `whsec_${'A'.repeat(44)}`,
  })
  const site = await service.site({ '/': ({ nth }) => html(`<h1>${nth}</h1>`) })
  const { database } = service.store
  const query = database.query.bind(database)
  const spy = vi
    .spyOn(database, 'query')
    .mockImplementation((text, values) =>
      /record_versions[^]*limit 1001/.test(text)
        ? Promise.reject(new Error('Query read timeout'))
        : query(text, values),
    )
  onTestFinished(() => spy.mockRestore())
  const job = { urls: [site.url()], extract, alerts: [{ channel: 'tool', when: [{ kind: 'changed' }] }] }
  await service.crawl(job)
  await service.crawl(job)
  await until(() => tool.log[0]?.status)
  expect(JSON.parse(tool.log[0]!.body).data.changes).toMatchObject([{ fields: { name: '2' } }])
  expect(spy.mock.calls.some(([text]) => text.includes('limit 1001'))).toBe(true)
})

test('an alert whose changes cannot be read goes out after an hour, and says so', async () => {
  const tool = await openSite({ '*': status(204) })
  await service.call('PUT', '/channels/late', {
    type: 'webhook',
    url: tool.url(),
    secret: `whsec_${'A'.repeat(44)}`,
  })
  const site = await service.site({ '/': html('<h1>Unread</h1>') })
  const { database } = service.store
  const query = database.query.bind(database)
  const isLastTry = (text) => /record_versions[^]*limit 2\b/.test(text)
  const spy = vi
    .spyOn(database, 'query')
    .mockImplementation((text, values) =>
      text.includes('wanted.kind') ? Promise.reject(new Error('Unreadable')) : query(text, values),
    )
  onTestFinished(() => spy.mockRestore())
  await service.crawl({
    urls: [site.url()],
    extract,
    alerts: [{ channel: 'late', when: [{ kind: 'changed' }] }],
  })
  await until(() => spy.mock.calls.some(([text]) => isLastTry(text)))
  expect(tool.log).toEqual([])
  await until(() => (service.clock.advance(600_000), tool.log[0]?.status))
  expect(JSON.parse(tool.log[0]!.body).data).toMatchObject({ count: 0, trouble: [{ code: 'incomplete' }] })
})

test('a large delivery that finds no room is put off, and uses no attempt', async () => {
  const answers: (() => void)[] = []
  const tool = await openSite({
    '*': (hit, response) => (hit.nth > 2 ? status(204) : void answers.push(() => response.end())),
  })
  const [site] = await sitesNamed('a')
  const webhook = { url: tool.url(), secret: `whsec_${'A'.repeat(44)}`, events: ['host.blocked'] }
  const { job } = await service.crawl({ urls: [site!.url()], webhook })
  const { database } = service.store
  const count = async (condition: string) =>
    (await database.query(`SELECT FROM deliveries WHERE job_id = $1 AND ${condition}`, [job.id])).rows.length
  await database.query(
    `INSERT INTO deliveries (id, job_id, type, payload, receiver, next_attempt_at, created_at)
     SELECT gen_random_uuid(), $1, 'host.blocked', to_json(repeat('x', 17000000)), $1, 'epoch', now() FROM generate_series(1, 3)`,
    [job.id],
  )
  await until(async () => answers.length === 2 && (await count(`next_attempt_at > 'epoch'`)) === 3)
  for (const answer of answers) answer()
  await until(async () => (await count(`status = 'delivered'`)) === 2)
  expect(tool.log).toHaveLength(2)
  service.clock.advance(31_000)
  await until(async () => (await count(`status = 'delivered' AND json_array_length(attempts) = 1`)) === 3)
})
