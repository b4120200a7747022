import { expect, test } from 'vitest'
import { useTestService } from '../support/service.ts'
import { redirect, status, text, type Route } from '../support/site.ts'
import { watchOf } from './watch.ts'

const service = useTestService()

const page = (title: string, body: string) => `<!doctype html><title>${title}</title><h1>${title}</h1>${body}`
const product = (name: string, sku: string, price: number) =>
  page(
    name,
    `<script type="application/ld+json">${JSON.stringify({ '@type': 'Product', name, sku, offers: { price } })}</script>`,
  )
const LAMP = product('Brass desk lamp', 'L-1', 80)
const SHELF = page(
  'Lighting',
  `<ul>${['Bulb', 'Shade', 'Cord', 'Plug'].map((name) => `<li><a href="/lighting/${name}">${name}</a> €4.20</li>`).join('')}</ul>`,
)

/** The runs of a watch on a lamp, whose page is `today` on the second day and itself again on the third. */
async function interruptedBy(today: Route, routes = {}) {
  const site = await service.site({ '/lighting/lamp': LAMP, ...routes })
  const watch = watchOf(service, site.host, {
    urls: [site.url('/lighting/lamp')],
    extract: { preset: 'product' },
  })
  await watch.run()
  site.routes['/lighting/lamp'] = today
  const second = await watch.run()
  site.routes['/lighting/lamp'] = LAMP
  return { second, third: await watch.run(), row: second.pages[0] }
}

test.for([
  ['a 410', status(410), 'http_error'],
  ['a redirect to its category', redirect('/lighting/'), 'not_found'],
  ['"not found" sent as 200', page('Page not found', '<p>Sorry, that page does not exist.</p>'), 'not_found'],
  [
    'a heading that says so of a topic',
    '<title>lamp</title><h1>This topic does not exist yet</h1><p>You may create it.</p>',
    'not_found',
  ],
] as const)('%s is gone, and has no fields', async ([, today, code]) => {
  const { second, third, row } = await interruptedBy(today, { '/lighting/': SHELF })
  expect(row).toMatchObject({
    outcome: 'failed',
    reason: { code },
    change: 'gone',
    records: [],
    snapshotId: null,
  })
  expect([second.changes, third.changes]).toEqual([['gone /lighting/lamp'], ['back /lighting/lamp']])
  expect(await second.hosts()).toMatchObject([{ complete: true }])
  const [gone] = await service.list(`/jobs/${second.job.id}/changes`)
  expect(gone.redirect?.to ?? row.url).toBe(row.finalUrl)
})

test.for([
  ['maintenance', page('Site under maintenance', '<p>We will be back soon.</p>')],
  ['consent_required', redirect('/consent')],
  ['bad_response', text('Too many connections')],
] as const)('a page that fails as %s moves no baseline', async ([code, today]) => {
  const consent = page(
    'We value your privacy',
    '<p>We use cookies.</p><form method="post"><button>Accept all</button></form>',
  )
  const { second, third, row } = await interruptedBy(today, { '/consent': consent })
  expect(row).toMatchObject({ outcome: 'failed', reason: { code }, change: null })
  expect([second.changes, third.changes, third.pages[0].change]).toEqual([[], [], 'unchanged'])
  expect(await second.hosts()).toMatchObject([{ complete: false }])
})

test('a redirect to another product is warned of, and its price is not taken', async () => {
  const { second, third, row } = await interruptedBy(redirect('/garden/hose'), {
    '/garden/hose': product('Garden hose', 'H-9', 4000),
  })
  expect(row).toMatchObject({
    outcome: 'fetched',
    change: null,
    records: [],
    warnings: [{ code: 'redirected' }],
  })
  expect([second.changes, await second.warnings()]).toEqual([[], ['pages_unsure']])
  expect([third.changes, third.job.warningCount]).toEqual([[], 0])
  const warned = ({ job }) => service.list(`/jobs/${job.id}/pages?only=warned`)
  expect([await warned(second), await warned(third)]).toEqual([[row], []])
  const again = await service.post(`/jobs/${second.job.id}/reextract`, { extract: { preset: 'product' } })
  expect((await service.result(again.id)).pages).toMatchObject([{ records: [], warnings: row.warnings }])
})

test('a redirect to the same product is followed like any other', async () => {
  const { second, row } = await interruptedBy(redirect('/p/1'), {
    '/p/1': product('Brass desk lamp', 'L-1', 70),
  })
  expect([second.changes, row.warnings]).toEqual([['changed /lighting/lamp 80>70'], []])
})

test('without fields, only what a reader sees is a change', async () => {
  const notices = (id: string, words: string) =>
    page(
      'Notices',
      `<!-- ${id} --><a href="/old;jsessionid=${id.repeat(32)}">${words}</a><script>id="${id}"</script>`,
    )
  const days = [notices('A', 'Old'), notices('B', 'Old'), notices('C', 'Older')]
  const site = await service.site({ '/': ({ nth }) => days[nth - 1] })
  const changes = []
  for (const _ of days) changes.push((await service.crawl({ urls: [site.url()] })).pages[0].change)
  expect(changes).toEqual(['new', 'unchanged', 'changed'])
})

test('a crawl that starts at a redirect to a listing follows its links, and takes no price from it', async () => {
  const site = await service.site({ '/start': redirect('/lighting/'), '/lighting/': SHELF, '*': LAMP })
  const { job, pages } = await service.crawl({
    urls: [site.url('/start')],
    follow: true,
    extract: { preset: 'product' },
  })
  expect([job.counts.fetched, pages[0]]).toMatchObject([
    5,
    { records: [], warnings: [{ code: 'redirected' }] },
  ])
})

test('a doubtful redirect is warned of for as long as it lasts', async () => {
  const site = await service.site({
    '/brass-desk-lamp': redirect('/garden-hose'),
    '*': product('Garden hose', 'H-9', 40),
  })
  const watch = watchOf(service, site.host, {
    urls: [site.url('/brass-desk-lamp')],
    extract: { preset: 'product' },
  })
  expect([await (await watch.run()).warnings(), await (await watch.run()).warnings()]).toEqual([
    ['pages_unsure'],
    ['pages_unsure'],
  ])
})

test('a change says so when its page ends at another URL than before, or at a doubtful one', async () => {
  const priced = (name: string, price: number) => page(name, `<b>${price}</b>`)
  const site = await service.site({ '/lamp': priced('Brass lamp', 80), '/sofa': priced('Velvet sofa', 4000) })
  const [lamp, sofa] = ['/lamp', '/sofa'].map(site.url)
  const watch = watchOf(service, site.host, { urls: [lamp], extract: { fields: { price: 'b' } } })
  const days = [
    {},
    { '/lamp': redirect('/lamp/?utm_source=old'), '/lamp/?utm_source=old': priced('Brass lamp', 70) },
    { '/lamp': redirect('/sofa') },
    { '/sofa': priced('Velvet sofa', 3900) },
    { '/lamp': priced('Brass lamp', 75) },
    { '/lamp': priced('Brass lamp', 60) },
  ]
  for (const routes of days) {
    Object.assign(site.routes, routes)
    await watch.run()
  }
  const changes = (await service.list(`${watch.path}/changes`)).toReversed()
  expect(changes.map((change) => [change.fields.price, change.redirect])).toEqual([
    ['80', undefined],
    ['70', undefined],
    ['4000', { from: site.url('/lamp/?utm_source=old'), to: sofa }],
    ['3900', { from: lamp, to: sofa }],
    ['75', { from: sofa, to: lamp }],
    ['60', undefined],
  ])
  const csv = await service.get(`${watch.path}/export?view=changes&format=csv&jobId=${changes[2].jobId}`)
  expect(csv).toContain(`price,70,4000,4000,${changes[2].jobId},${sofa}`)
})

test('a withdrawn page does not make a run partial, and hides no other failure', async () => {
  const later = ['/withdrawn', '/a', '/b', '/c', '/d']
  const site = await service.site({ '*': LAMP, '/old': status(410), '/mistyped': status(404) })
  const urls = ['/lamp', '/old', '/withdrawn', '/a'].map(site.url)
  const watch = watchOf(service, site.host, { urls, extract: { preset: 'product' } })
  const everything = { urls: ['/lamp', '/old', ...later].map(site.url) }
  const first = await watch.run(everything)
  expect(first.job).toMatchObject({ status: 'completed', reason: null, counts: { failed: 1 } })
  expect([await first.doubts(), await first.doubts('missing')]).toEqual([['first_run'], ['no_earlier_run']])
  for (const path of later) site.routes[path] = status(404)
  site.routes['/withdrawn'] = page('Page not found', '')
  await watch.run()
  const third = await watch.run()
  expect(third.job).toMatchObject({ reason: null, counts: { failed: 3 } })
  expect([await third.doubts(), await third.doubts('missing')]).toEqual([[], []])
  const mistyped = await service.crawl({ urls: ['/lamp', '/mistyped'].map(site.url) })
  expect(mistyped.job.reason.code).toBe('partial')

  site.routes['/old'] = status(500)
  const broken = await watch.run()
  expect(broken.job.reason).toMatchObject({ code: 'partial', message: expect.stringContaining('500') })
  expect([await broken.doubts(), await broken.doubts('missing')]).toEqual([
    ['failed_pages'],
    ['failed_pages'],
  ])
  const retry = await service.result((await service.post(`/jobs/${broken.job.id}/retry`)).id)
  expect((await service.get(`/jobs/${retry.job.id}/doubts`)).changes).toMatchObject([{ code: 'retry' }])
  expect(await (await watch.run({ maxPages: 1 })).doubts()).toEqual(['capped'])

  const moved = await watch.run({ urls: ['/lamp', ...later].map(site.url) })
  expect(moved.job.reason).toMatchObject({
    code: 'partial',
    message: expect.stringContaining('may have moved'),
  })
})

test.for([
  [{ preset: 'product' }, ['price']],
  [{ fields: { name: 'h1', price: 'b' } }, ['price']],
  [{ fields: { name: 'h1', cost: { css: 'b', type: 'number' } } }, ['cost']],
  [{ fields: { name: 'h2' } }, ['name']],
  [{ fields: { price: 'i', sale: { css: 'b', type: 'number' } } }, []],
] as const)('with the rules %j, every run warns of %j', async ([extract, fields]) => {
  const site = await service.site({ '/': page('Brass lamp', '<i>Ask us</i>') })
  const watch = watchOf(service, site.host, { urls: [site.url()], extract })
  const [first, second] = [await watch.run(), await watch.run()]
  expect([first.job.warningCount, second.job.warningCount]).toEqual([fields.length, fields.length])
  expect((await service.get(watch.path)).warnings.map(({ field }) => field)).toEqual(fields)
  expect(await second.doubts()).toEqual(['field_not_found'])
})

test("a job's pages are found by a part of their URL, decoded or not", async () => {
  const site = await service.site({ '*': LAMP })
  const { job, pages } = await service.crawl({
    urls: ['/Théière bleue?a=(1)', '/100%25', '/a.b', '/axb'].map(site.url),
  })
  const found = async (q: string) =>
    (await service.list(`/jobs/${job.id}/pages?q=${encodeURIComponent(q)}`)).map(({ url }) => url)
  for (const q of ['THÉIÈRE b', 'Th%C3%A9i', pages[0].url, pages[0].url.slice(7), '?a=(1'])
    expect(await found(q), q).toEqual([pages[0].url])
  expect([await found('a.b'), await found('100%')]).toEqual([[pages[2].url], [pages[1].url]])
  for (const q of ['\\', '[^', '茶'.repeat(500), '🫖']) expect(await found(q)).toEqual([])
})
