import fc from 'fast-check'
import { expect, test } from 'vitest'
import { FIRST_PAGE, turnPage } from '../../apps/core/jobs/paging.ts'
import { useTestService } from '../support/service.ts'
import { html, numbered, redirect, status, text, withEtag, type Hit } from '../support/site.ts'
import { column, json, queryOf, verdict } from './sites.ts'

const service = useTestService()
const IDS = numbered(25, 'id').toSorted()
const items = (from: number, ids = IDS) => ids.slice(from, from + 10).map((id) => ({ id }))
const idsAt = (each: string) => ({ each, key: 'id', fields: { id: { json: 'id' } } })
const pageOf = (hit: Hit) => Number(queryOf(hit).get('page') ?? 1)
const byLink = { paginate: { link: 'a.next' }, extract: { each: 'li', key: 'id', fields: { id: ':scope' } } }

function listing(hit: Hit, ids = IDS, head = '') {
  const page = pageOf(hit)
  const next = page * 10 < ids.length ? `<a class="next" href="?page=${page + 1}">Next</a>` : ''
  return html(
    `<b>${ids.length} found</b>${items(page * 10 - 10, ids)
      .map(({ id }) => `<li>${id}</li>`)
      .join('')}${next}`,
    head,
  )
}

const KINDS = {
  header: [
    (hit) =>
      json(
        items(pageOf(hit) * 10 - 10),
        pageOf(hit) < 3 ? { link: `</list?page=${pageOf(hit) + 1}>; rel="next"` } : {},
      ),
    { paginate: true, extract: idsAt('$') },
    'no_next',
  ],
  link: [(hit) => listing(hit), byLink, 'no_next'],
  'URL in JSON': [
    (hit) =>
      json({ data: items(pageOf(hit) * 10 - 10), next: pageOf(hit) < 3 && `?page=${pageOf(hit) + 1}` }),
    { paginate: { json: 'next' }, extract: idsAt('data') },
    'no_next',
  ],
  'counter to a 404': [
    (hit) => (pageOf(hit) > 3 ? status(404) : json(items(pageOf(hit) * 10 - 10))),
    { paginate: { param: 'page' }, extract: idsAt('$') },
    'past_the_end',
  ],
  'counter to an empty page': [
    (hit) => json(items(Number(queryOf(hit).get('from')))),
    { paginate: { param: 'from', start: 0, step: 'records' }, extract: idsAt('$') },
    'no_records',
  ],
  'counter that goes round': [
    (hit) => json(items(((pageOf(hit) - 1) % 3) * 10)),
    { paginate: { param: 'page' }, extract: idsAt('$') },
    'repeated',
  ],
} as const

test.for(Object.entries(KINDS))(
  'paging by %s reads each page once, and says why it stopped',
  async ([, [route, options, end]]) => {
    const site = await service.site({ '*': route })
    const run = await service.crawl({
      urls: [{ url: site.url('/list'), meta: { firm: 'Acme' } }],
      ...options,
    })
    expect([verdict(run), column(run.pages, 'id')]).toEqual([['completed', null], IDS])
    expect(
      run.pages.map((page) => [page.pageNumber, page.depth, page.meta.firm, page.pagingEnd?.code]),
    ).toEqual([
      [1, 0, 'Acme', undefined],
      [2, 0, 'Acme', undefined],
      [3, 0, 'Acme', end],
    ])
    expect(run.job.counts).toMatchObject({ pending: 0, fetched: 3, failed: 0, skipped: 0 })
    expect(await service.list(`/jobs/${run.job.id}/hosts`)).toMatchObject([
      { complete: true, counts: { pending: 0 } },
    ])
  },
)

test('a cursor goes back as it came, is shown without personal data, and does not identify its page', async () => {
  let run = 0
  const site = await service.site({
    '*': (hit) => {
      const from = parseInt(queryOf(hit).get('after') ?? '0')
      return json({ data: items(from), next: from < 20 ? `${from + 10} ana${run}@firm.example` : null })
    },
  })
  const job = {
    urls: [site.url('/list')],
    paginate: { json: 'next', param: 'after' },
    extract: idsAt('data'),
  }
  const first = await service.crawl(job)
  expect(column(first.pages, 'id')).toEqual(IDS)
  expect(queryOf(site.log.at(-1)!).get('after')).toBe('20 ana0@firm.example')
  expect(JSON.stringify([first.pages, await service.list(`/jobs/${first.job.id}/requests`)])).not.toContain(
    'ana0',
  )
  run++
  expect((await service.crawl(job)).pages.map((page) => page.change)).toEqual(Array(3).fill('unchanged'))
})

test('a counter goes into the body of a POST, and empty pages with a cursor lead on', async () => {
  const site = await service.site({
    '/offset': ({ body }) => json(items(JSON.parse(body).paging.offset)),
    '/sparse': ({ body }) => {
      const step = Number(new URLSearchParams(body).get('cursor'))
      return json({ data: step === 3 ? items(0) : [], next: step < 3 ? step + 1 : null })
    },
  })
  const offsets = await service.crawl({
    urls: [{ url: site.url('/offset'), json: { paging: { offset: 0 } } }],
    paginate: { param: 'paging.offset', step: 'records' },
    extract: idsAt('$'),
  })
  expect(column(offsets.pages, 'id')).toEqual(IDS)
  const sparse = await service.crawl({
    urls: [{ url: site.url('/sparse'), form: { q: 'a' } }],
    paginate: { json: 'next', param: 'cursor' },
    extract: idsAt('data'),
  })
  expect(sparse.pages.map((page) => page.records.length)).toEqual([0, 0, 0, 10])
})

test('a counter starts where the job says', async () => {
  const site = await service.site({ '*': (hit) => json(items(pageOf(hit) * 10 - 10)) })
  const run = await service.crawl({
    urls: [site.url('/list')],
    paginate: { param: 'page', start: 2 },
    extract: idsAt('$'),
  })
  expect([column(run.pages, 'id'), run.pages[0].url]).toEqual([IDS.slice(10), site.url('/list')])
})

test('a listing that answers 304 is still paged, and what leaves its end is gone', async () => {
  let ids = IDS
  const site = await service.site({ '*': (hit) => withEtag(hit, listing(hit, ids)) })
  const job = { urls: [site.url('/list')], ...byLink, paginate: { link: 'a.next', total: 'b' } }
  await service.crawl(job)
  const again = await service.crawl(job)
  expect([again.pages.map((page) => page.httpStatus), column(again.pages, 'id')]).toEqual([
    [304, 304, 304],
    IDS,
  ])
  ids = IDS.slice(5)
  const shorter = await service.crawl(job)
  expect([verdict(shorter), shorter.job.records]).toEqual([
    ['completed', null],
    { seen: 20, new: 0, changed: 0, gone: 5, back: 0 },
  ])
})

test('fewer records than the total make the job incomplete, and nothing goes', async () => {
  let second = IDS.slice(10, 20)
  const site = await service.site({
    '*': (hit) => json([[], items(0), items(0, second)][pageOf(hit)] ?? [], { 'x-total': '20' }),
  })
  const job = {
    urls: [site.url('/list')],
    paginate: { param: 'page', totalHeader: 'X-Total' },
    extract: idsAt('$'),
  }
  expect(verdict(await service.crawl(job))).toEqual(['completed', null])
  // The listing shifts between its pages: there are twenty rows, but one comes twice.
  second = IDS.slice(9, 19)
  const shifted = await service.crawl(job)
  expect(shifted.job.reason).toMatchObject({
    code: 'incomplete',
    message: expect.stringContaining('19 of the 20'),
  })
  expect(shifted.job.records.gone).toBe(0)
  expect(await service.list(`/jobs/${shifted.job.id}/hosts`)).toMatchObject([
    { incompleteBecause: { code: 'short_listing' } },
  ])
})

test.for([
  ['a cap', {}, { maxPages: 2 }, 'capped'],
  [
    'nofollow',
    { '/list': (hit) => listing(hit, IDS, '<meta name="robots" content="nofollow">') },
    {},
    'incomplete',
  ],
  ['robots.txt', { '/robots.txt': text('User-agent: *\nDisallow: /*page=3') }, {}, 'incomplete'],
  [
    'an error sent as a success',
    { '/list?page=2': json({ errors: [{ message: 'Too complex' }] }) },
    {},
    'incomplete',
  ],
  ['exclude', {}, { exclude: ['*page=3'] }, 'incomplete'],
  ['a missing page', { '/list?page=2': status(404) }, {}, 'partial'],
] as const)('a listing that %s cuts short is not called whole', async ([, routes, options, code]) => {
  const site = await service.site({ '*': (hit) => listing(hit), ...routes })
  const run = await service.crawl({ urls: [site.url('/list')], ...byLink, ...options })
  expect(verdict(run)).toEqual(['completed', code])
  expect(await service.list(`/jobs/${run.job.id}/hosts`)).toMatchObject([{ complete: false }])
})

test.for([
  ['maintenance', html('<h1>Down for maintenance</h1><p>We will be back shortly.</p>')],
  ['bad_response', text('Too many connections')],
] as const)('a notice in place of a page is no end of a counter: %s', async ([code, notice]) => {
  const site = await service.site({ '*': (hit) => listing(hit), '/list?page=2': notice })
  const run = await service.crawl({ urls: [site.url('/list')], ...byLink, paginate: { param: 'page' } })
  expect([verdict(run), run.pages[1].reason.code]).toEqual([['completed', 'partial'], code])
})

test('a last page that has turned empty makes no record go until it is seen again', async () => {
  const site = await service.site({ '*': (hit) => listing(hit) })
  const job = { urls: [site.url('/list')], ...byLink }
  await service.crawl(job)
  site.routes['/list?page=2'] = html('<p>Inténtelo más tarde.</p>')
  const run = await service.crawl(job)
  expect([run.pages[1].warnings, run.job.records.gone]).toMatchObject([[{ code: 'not_whole' }], 0])
})

test('a counter goes on from the page that was asked for, which `start` names', async () => {
  const site = await service.site({
    '/list?page=0': redirect('/list'),
    '*': (hit) => listing({ ...hit, path: `/?page=${Number(queryOf(hit).get('page')) + 1}` }),
  })
  for (const [path, start] of [
    ['/list?page=0', undefined],
    ['/list?page=2', 0],
  ] as const) {
    const run = await service.crawl({ urls: [site.url(path)], ...byLink, paginate: { param: 'page', start } })
    expect(column(run.pages, 'id')).toEqual(IDS)
  }
})

test('a page says when it has more that the job leaves, or lacks its total', async () => {
  const site = await service.site({ '*': KINDS.header[0] })
  const codes = async (paginate) =>
    (await service.crawl({ urls: [site.url('/list')], paginate, extract: idsAt('$') })).pages[0].warnings.map(
      ({ code }) => code,
    )
  expect([await codes(false), await codes({ total: { json: 'count' } })]).toEqual([
    ['more_pages'],
    ['no_total'],
  ])
})

test('a counter ends on any listing, whatever the site gives past its end, with each page once', () => {
  const pastTheEnd = fc.constantFrom('empty', 'last', 'first')
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 150 }), pastTheEnd, (pages, past) => {
      let [paging, target] = [FIRST_PAGE, { url: 'https://board.example/list?q=a%20b' }]
      for (;;) {
        const asked = Number(new URL(target.url).searchParams.get('page') ?? 1)
        const shown = asked <= pages ? asked : { empty: 0, last: pages, first: 1 }[past]
        const pager = { kind: 'pager', next: { kind: 'none' }, total: null } as const
        const turn = turnPage({ param: 'page' }, paging, {
          target,
          items: shown && 3,
          digest: String(shown),
          pager,
        })
        if (turn.kind === 'end') return turn.items === pages * 3 && !turn.isPage && asked === pages + 1
        expect(turn.target.url).toContain('q=a%20b')
        ;({ paging, target } = turn)
      }
    }),
    { seed: 1, numRuns: 30 },
  )
})
