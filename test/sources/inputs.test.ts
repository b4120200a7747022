import fc from 'fast-check'
import { expect, test } from 'vitest'
import { combinationAt, countCombinations } from '../../apps/core/jobs/inputs.ts'
import { until, useTestService } from '../support/service.ts'
import { html, linksTo, numbered, plainPage, text, wallPage } from '../support/site.ts'
import { column, verdict } from './sites.ts'

const service = useTestService()
const all = (entry) =>
  Array.from({ length: countCombinations(entry) }, (_, index) => combinationAt(entry, index, false))

test('each kind of input is filled in, and braces that name none stay', () => {
  const inputs = {
    day: { from: '2024-02-22', to: '2024-03-01', stepDays: 7, format: 'dd/MM/yy' },
    n: { from: 10, to: 8, step: -2, pad: 3 },
  }
  const entry = { url: 'court.example/{n}?d={day}', inputs, json: { query: '{cases(day: "{day}"){id}}' } }
  expect(all(entry).map(({ start }) => start.url.slice(21))).toEqual([
    '/010?d=22%2F02%2F24',
    '/008?d=22%2F02%2F24',
    '/010?d=29%2F02%2F24',
    '/008?d=29%2F02%2F24',
  ])
  expect(all(entry)[0]!.start.json).toEqual({ query: '{cases(day: "22/02/24"){id}}' })
})

test('an entry stands for each combination once, and any value arrives as it was given', () => {
  const values = fc.uniqueArray(fc.string({ unit: 'grapheme', maxLength: 5 }), { minLength: 1, maxLength: 4 })
  fc.assert(
    fc.property(values, values, (a, b) => {
      const sent = all({ url: 'https://court.example/?a={a}&end', form: { b: '{b}' }, inputs: { a, b } })
      expect(sent.map(({ start }) => [new URL(start.url).searchParams.get('a'), start.form!.b])).toEqual(
        a.flatMap((x) => b.map((y) => [x, y])),
      )
    }),
    { seed: 1, numRuns: 100 },
  )
})

test('ten million combinations get rows only as they are fetched', async () => {
  const site = await service.site({ '*': plainPage })
  const { id } = await service.post('/jobs', {
    urls: [{ url: site.url('/case/{n}'), inputs: { n: { from: 1, to: 10_000_000 } } }],
  })
  await until(() => site.paths().length >= 3)
  const job = await service.post(`/jobs/${id}/cancel`)
  expect(site.paths().slice(0, 3)).toEqual(['/case/1', '/case/2', '/case/3'])
  expect(job.inputs).toEqual({ total: 10_000_000, started: job.counts.fetched + job.counts.skipped })
  expect(job.counts.skipped).toBeLessThanOrEqual(50)
})

test('inputs may name hosts, a cap says that it left some out, and a repeated request is sent once', async () => {
  const site = await service.site({ '*': plainPage })
  const entry = {
    url: site.url('/{n}').replace(site.host, `{town}.${site.host}`),
    inputs: { town: ['lugo', 'vigo'], n: [1, 2, 3, '1'] },
  }
  const run = await service.crawl({ urls: [entry] })
  expect([verdict(run), run.job.inputs, run.pages.length]).toEqual([
    ['completed', null],
    { total: 8, started: 8 },
    6,
  ])
  const capped = await service.crawl({ urls: [entry], maxPagesPerHost: 2 })
  expect([verdict(capped), capped.job.counts.fetched]).toEqual([['completed', 'capped'], 4])
})

test('a combination that a link reached first is still read with its own inputs', async () => {
  const site = await service.site({ '/1': linksTo('/51'), '*': plainPage })
  const { pages } = await service.crawl({
    urls: [{ url: site.url('/{n}'), inputs: { n: { from: 1, to: 51 } } }],
    follow: true,
    maxPagesPerHost: 60,
    extract: { fields: { n: { input: 'n', type: 'number' } } },
  })
  expect(pages.filter(({ depth }) => depth === 0).at(-1).records).toEqual([{ n: 51 }])
})

test('an entry is stored once, however many hosts it names', async () => {
  const site = await service.site({ '*': plainPage })
  const url = site.url('/{n}').replace(site.host, `{town}.${site.host}`)
  const { job } = await service.crawl({ urls: [{ url, inputs: { n: [1, 2], town: ['a', 'b', 'c'] } }] })
  const { rows } = await service.store.database.query('SELECT FROM job_entries WHERE job_id = $1', [job.id])
  expect([job.counts.fetched, rows.length]).toEqual([6, 1])
})

test('after a wall, a retry takes up the combinations that were never started', async () => {
  const site = await service.site({ '/2': wallPage, '*': plainPage })
  const run = await service.crawl({ urls: [{ url: site.url('/{n}'), inputs: { n: { from: 1, to: 53 } } }] })
  expect([verdict(run), run.job.inputs]).toEqual([['blocked', 'wall'], { total: 53, started: 50 }])
  site.routes['/2'] = plainPage
  await service.post(`/hosts/${site.host}/unblock`)
  const retry = await service.result((await service.post(`/jobs/${run.job.id}/retry`)).id)
  expect(retry.pages.map((page) => page.inputs.n)).toEqual(
    Array.from({ length: 52 }, (_, index) => index + 2),
  )
  expect(retry.job.counts.fetched).toBe(52)
})

test('inputs that robots.txt closes are given up, and the job says so', async () => {
  const site = await service.site({ '/robots.txt': text('User-agent: *\nDisallow: /') })
  const { job } = await service.crawl({
    urls: [{ url: site.url('/{n}'), inputs: { n: { from: 1, to: 1_000_000 } } }],
  })
  expect([job.reason.code, site.paths()]).toEqual(['incomplete', []])
  expect(job.counts.skipped).toBeLessThan(1100)
})

test('links that robots.txt closes are no reason to give inputs up', async () => {
  const site = await service.site({
    '/robots.txt': text('User-agent: *\nDisallow: /closed'),
    '/1': linksTo(...numbered(1100, '/closed')),
    '*': plainPage,
  })
  const run = await service.crawl({
    urls: [{ url: site.url('/{n}'), inputs: { n: { from: 1, to: 51 } } }],
    follow: true,
  })
  expect([verdict(run), run.job.counts]).toMatchObject([['completed', null], { fetched: 51, skipped: 1100 }])
})

test('a value that is taken off a schedule leaves its records unwatched', async () => {
  const site = await service.site({ '*': ({ body }) => html(`<h1>${body}</h1>`) })
  const entry = (years) => ({ url: site.url(), inputs: { year: years }, form: { year: '{year}' } })
  const job = { urls: [entry([1, 2])], extract: { fields: { title: 'h1' } } }
  const { id, series } = await service.post('/schedules', { cron: '0 6 1 1 *', job })
  await service.result((await service.post(`/schedules/${id}/run`)).id)
  await service.post(`/schedules/${id}/urls`, { add: [entry([2, 3])], remove: [entry([1, 2])] })
  expect(await service.list(`/series/${series}/records?state=unwatched`)).toMatchObject([
    { fields: { title: 'year=1' } },
  ])
  const run = await service.result((await service.post(`/schedules/${id}/run`)).id)
  expect([column(run.pages, 'title'), run.job.records.new]).toEqual([['year=2', 'year=3'], 1])
})

test('an entry with inputs is taken off a schedule by its URL', async () => {
  const url = 'https://court.example/{n}'
  const job = { urls: ['https://court.example/', { url, inputs: { n: [1, 2] } }] }
  const { id } = await service.post('/schedules', { cron: '0 6 1 1 *', paused: true, job })
  expect(await service.post(`/schedules/${id}/urls`, { remove: [url] })).toMatchObject({ removed: 1 })
})

test('a long list answers as if all of it had rows from the start', async () => {
  const site = await service.site({ '/robots.txt': () => {} })
  const urls = numbered(4100).map((path) => site.url(path))
  const { id, counts } = await service.post('/jobs', { urls, timeoutMs: 200 })
  expect(counts.pending).toBe(4100)
  expect(await service.list(`/jobs/${id}/pages?url=${urls.at(-1)}`)).toMatchObject([{ outcome: 'pending' }])
  expect((await service.post(`/jobs/${id}/cancel`)).counts).toMatchObject({ pending: 0, skipped: 4100 })
  const { rows } = await service.store.database.query('SELECT url FROM pages WHERE job_id = $1 ORDER BY id', [
    id,
  ])
  expect(rows.map(({ url }) => url)).toEqual(urls)
  expect(
    (await service.store.database.query('SELECT cap FROM job_hosts WHERE job_id = $1', [id])).rows,
  ).toEqual([{ cap: 4100 }])
})

const url = 'https://court.example/{n}'
test.for([
  [{ urls: [{ url, inputs: { m: [1, 2] } }] }, 'urls[0].url has {n}'],
  [{ urls: [{ url, inputs: { n: [1], m: [1, 2] } }] }, 'urls[0].inputs.m is not used'],
  [{ urls: [{ url, inputs: { n: { from: 5, to: 1 } } }] }, 'urls[0].inputs.n never gets from 5 to 1'],
  [{ urls: [{ url, inputs: { n: { from: 1, to: 5, step: 0 } } }] }, 'urls[0].inputs.n.step'],
  [
    { urls: [{ url, inputs: { n: { from: '2024-02-30', to: '2024-03-01' } } }] },
    'urls[0].inputs.n.from must be a date',
  ],
  [
    { urls: [{ url, inputs: { n: { from: '2024-02-01', to: '2024-03-01', format: 'MM/DD/YYYY' } } }] },
    'urls[0].inputs.n.format',
  ],
  [{ urls: [{ url, inputs: { n: { from: 0, to: 10_000_000 } } }] }, 'the limit is 10,000,000'],
  [
    {
      urls: numbered(11).map((path) => ({
        url: `https://town{n}.example${path}`,
        inputs: { n: { from: 1, to: 10_000 } },
      })),
    },
    'more than 100,000 hosts',
  ],
  [{ urls: [{ url: 'https://{n}.example/', inputs: { n: ['a', 'b c'] } }] }, 'urls[0].url'],
  [
    { urls: [{ url: 'court.example', steps: [{ form: 'form', set: { year: '{year}' } }] }] },
    'urls[0].steps[0].set.year has {year}',
  ],
  [{ urls: [{ url: 'court.example', steps: [{ form: 'form[' }] }] }, 'urls[0].steps[0].form'],
  [
    { urls: [{ url: 'court.example', json: { user: { password: 'x' } } }] },
    'urls[0].json.user.password looks like a password',
  ],
  [{ urls: [{ url: 'court.example', json: {}, form: {} }] }, 'both json and form'],
  [{ paginate: { link: 'a[' } }, 'paginate.link'],
  [{ paginate: { json: 'a..b' } }, 'paginate.json'],
  [{ paginate: { link: 'a', param: 'page' } }, 'paginate has link'],
  [{ paginate: { json: 'next', step: 2 } }, 'paginate.step is for a counter'],
  [{ paginate: { param: 'page', total: 'b' } }, 'paginate.total needs something to count'],
  [{ follow: [{ css: 'a', carry: { city: 'i[' } }] }, 'follow[0].carry.city'],
  [{ extract: { fields: { firm: { input: 'firm' } } } }, 'the input "firm"'],
  [{ overrides: [{ follow: true }] }, 'overrides[0] would fit every URL'],
  [{ overrides: [{ host: 'a.example/shop' }] }, 'overrides[0].host'],
  [
    { overrides: [{ host: 'a.example', extract: { fields: { price: 'b[' } } }] },
    'overrides[0].extract.fields.price',
  ],
] as const)('%j is refused, with the field named', async ([request, words]) => {
  const { status, body } = await service.send('POST', '/jobs', { urls: ['court.example'], ...request })
  expect([status, body.detail]).toEqual([400, expect.stringContaining(words)])
})
