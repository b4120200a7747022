import { once } from 'node:events'
import { connect, createServer, type AddressInfo } from 'node:net'
import { onTestFinished } from 'vitest'
import { until, type TestService } from '../support/service.ts'
import { html, linksTo, openSite, redirect, status, text, wallPage, withEtag } from '../support/site.ts'
import { noise } from '../support/versions.ts'

export const WATCH = {
  name: 'prices',
  urls: [{ url: 'http://shop.example/', meta: { row: '007' } }],
  follow: true,
  extract: { include: ['/kettle', '/mug'], fields: { name: 'h1', price: { css: '.price', type: 'number' } } },
}

/** Makes a page large enough for its earlier version to be stored as a delta. */
const TEMPLATE = `<!-- ${noise('template', 1500).toString('base64')} -->`

/**
 * Every host of the scenario, and a proxy that leads to them. Saved URLs cannot name a port, since it differs from run to run.
 */
export async function openWeb(prices: { kettle: number }, now: () => number) {
  const product = (name: string, price: number) =>
    html(`<h1>${name}</h1><p class="price">€${price}</p><p>Ask desk@shop.example.com</p>`)
  const site = await openSite(
    {
      '/robots.txt': text('User-agent: *\nDisallow: /basket\n'),
      '/': (hit) => withEtag(hit, linksTo('/kettle', '/mug', '/basket', '/withdrawn')),
      '/kettle': (hit) => withEtag(hit, product('Théière', prices.kettle) + TEMPLATE),
      '/mug': (hit) => withEtag(hit, product('Mug', 6)),
      '/wall': wallPage,
      '/search': ({ method, headers, body }) => {
        const form = (inside: string) =>
          html(
            `<form method="post"><input name="year"><input type="hidden" name="token" value="t">${inside}</form>`,
          )
        if (method === 'GET') return { body: form(''), headers: { 'set-cookie': 'visit=1' } }
        if (headers.cookie !== 'visit=1' || !body.includes('token=t')) return status(400)
        if (body.includes('more=')) return form('<p>Second</p>')
        return form('<p>First</p><button name="more" class="next">More</button>')
      },
      '/door': redirect('/inside', { 'set-cookie': 'seen=1; Path=/', 'retry-after': '600' }),
      '/inside': ({ headers }) => (headers.cookie === 'seen=1' ? product('Inside', 1) : status(400)),
    },
    { now },
  )
  const proxy = createServer((client) =>
    client.once('data', () => {
      const upstream = connect(Number(new URL(site.url()).port), '127.0.0.1')
      client.write('HTTP/1.1 200 OK\r\n\r\n')
      client.pipe(upstream).pipe(client)
      for (const socket of [client, upstream]) socket.on('error', () => socket.destroy())
    }),
  )
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void proxy.close())
  return { site, env: { TREADLIGHT_PROXY_URL: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}` } }
}

/** Uses the service, leaves two jobs half done, and gives the calls whose answers an upgrade must keep. */
export async function fillDatabase(service: TestService, prices: { kettle: number }, site) {
  await service.call('PUT', '/hosts/shop.example/policy', { delayMs: 200, licence: 'Letter of 2026-01-05' })
  const schedule = await service.post('/schedules', {
    cron: '0 6 1 7 *',
    timezone: 'Europe/Dublin',
    job: WATCH,
  })
  const run = async () => (await service.result((await service.post(`/schedules/${schedule.id}/run`)).id)).job
  const jobs = [await run()]
  prices.kettle = 39.9
  jobs.push(await run(), (await service.crawl({ urls: ['http://walled.example/wall'] })).job)

  const held = await service.post('/jobs', { name: 'held', urls: ['http://busy.example/door'] })
  await until(async () =>
    (await service.list(`/jobs/${held.id}/requests`)).some(({ url }) => url.endsWith('/door')),
  )
  await service.post(`/jobs/${held.id}/pause`)
  const answer = site.routes['/search']
  site.routes['/search'] = async (hit) => {
    if (!hit.body.includes('more=')) return answer(hit)
    await service.post(`/jobs/${search.id}/pause`)
    return status(429, { 'retry-after': '600' })
  }
  const search = await service.post('/jobs', {
    name: 'search',
    urls: [
      {
        url: 'http://court.example/search',
        inputs: { year: [2019] },
        steps: [{ form: 'form', set: { year: '{year}' } }],
      },
    ],
    paginate: { link: '.next' },
    extract: { each: 'p', fields: { title: ':scope', year: { input: 'year' } } },
  })
  await until(async () => (await service.get(`/jobs/${search.id}`)).status === 'paused')
  await until(
    async () =>
      (await service.store.database.pool.query('SELECT FROM hosts WHERE lease_until IS NOT NULL'))
        .rowCount === 0,
  )

  await until(() => service.store.database.prisma.delta.count())

  const kettle = `url=${encodeURIComponent('http://shop.example/kettle')}`
  const snapshots = await service.list(`/snapshots?${kettle}`)
  return [
    '/jobs',
    '/schedules',
    `/schedules/${schedule.id}/runs`,
    '/hosts/walled.example',
    `/series/prices/history?${kettle}`,
    '/series/prices/records?state=all',
    '/series/prices/changes',
    `/snapshots?${kettle}`,
    ...snapshots.map(({ id }) => `/snapshots/${id}/body`),
    ...jobs.flatMap(({ id }) =>
      ['pages', 'requests', 'health', 'export?format=csv'].map((path) => `/jobs/${id}/${path}`),
    ),
  ]
}
