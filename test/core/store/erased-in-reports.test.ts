import { describe, expect, test } from 'vitest'
import { LEASE_MS, takeLeases } from '../../../apps/core/store/hosts/leases.ts'
import { chromiumPath } from '../../support/servers.ts'
import { until, useTestService } from '../../support/service.ts'
import { html, redirect, status } from '../../support/site.ts'

const service = useTestService({ TREADLIGHT_CHROMIUM_PATH: chromiumPath })
const listing = { paginate: true, extract: { each: 'li', fields: { text: ':scope' } } }
const eraseUrl = (url) => service.call('DELETE', `/snapshots?url=${encodeURIComponent(url)}`)
const results = (text, next?) =>
  html(`<li>${text}</li>${next ? `<a rel="next" href="${next}">Next</a>` : ''}`)

async function loggedPaths(site) {
  const entries = await service.list(`/hosts/${site.host}/requests`)
  return entries
    .flatMap(({ kind, url }) => (kind === 'page' ? url.slice(site.url().length - 1) : []))
    .toReversed()
}

describe('a further page in the request log', () => {
  const search = (more = {}) =>
    service.site({
      '/form': html('<form action="/results"><input name="q"></form>'),
      '/results?q=jane': results('One', '/results?q=jane&page=2'),
      '/results?q=jane&page=2': redirect('/hop?q=jane'),
      '/hop?q=jane': redirect('/second?q=jane'),
      '/second?q=jane': results('Two'),
      ...more,
    })

  test.for(chromiumPath ? [false, true] : [false])(
    'goes with its start URL, with render %s',
    async (render) => {
      const site = await search()
      await service.crawl({ urls: [site.url('/results?q=jane')], render, ...listing })
      await eraseUrl(site.url('/results?q=jane'))
      expect(await loggedPaths(site)).toEqual(Array(4).fill('/[erased]'))
    },
  )

  test('goes with the form that led to it', async () => {
    const site = await search()
    const steps = [{ form: 'form', set: { q: 'jane' } }]
    await service.crawl({ urls: [{ url: site.url('/form'), steps }], ...listing })
    await eraseUrl(site.url('/form'))
    expect(await loggedPaths(site)).toEqual(Array(5).fill('/[erased]'))
  })

  test('takes its redirects with it when it is erased alone', async () => {
    const site = await search()
    await service.crawl({ urls: [site.url('/results?q=jane')], ...listing })
    await eraseUrl(site.url('/results?q=jane&page=2'))
    expect(await loggedPaths(site)).toEqual(['/results?q=jane', ...Array(3).fill('/[erased]')])
  })

  test('goes if its start URL is erased while it is under way', async () => {
    const site = await search({
      '/results?q=jane&page=2': async () => (await eraseUrl(site.url('/results?q=jane')), results('Two')),
    })
    await service.crawl({ urls: [site.url('/results?q=jane')], ...listing })
    expect(await loggedPaths(site)).toEqual(Array(2).fill('/[erased]'))
  })

  test.for(['before', 'after'])(
    'goes if it was possibly sent, with the erasure %s the takeover',
    async (when) => {
      let logged
      const site = await search({
        async '/results?q=jane&page=2'() {
          if (when === 'before') await eraseUrl(site.url('/results?q=jane'))
          const later = service.clock.now() + 2 * LEASE_MS
          await takeLeases(service.store.database, [{ lane: site.host, use: 'turn' }], later)
          if (when === 'after') await eraseUrl(site.url('/results?q=jane'))
          logged = await service.list(`/hosts/${site.host}/requests`)
          return results('Two')
        },
      })
      const { id } = await service.post('/jobs', { urls: [site.url('/results?q=jane')], ...listing })
      await until(() => logged)
      await service.post(`/jobs/${id}/cancel`)
      expect(logged[0]).toMatchObject({ error: 'possibly_sent', url: site.url('/[erased]') })
    },
  )
})

describe("a job's example of pages not fetched", () => {
  const omissionsOf = async ({ job }) => (await service.get(`/jobs/${job.id}/report`)).hosts[0].omissions

  test('does not show an erased URL, however long ago that was, unless a later job asked for it', async () => {
    const site = await service.site({ '*': status(400) })
    const urls = [site.url('/people/jane')]
    const earlier = await service.crawl({ urls })
    await eraseUrl(urls[0])
    service.clock.advance(30 * 86_400_000)
    await eraseUrl(site.url('/other'))

    expect(await omissionsOf(earlier)).toMatchObject([
      { pages: 1, exampleUrl: site.url('/[erased]'), exampleMessage: 'Its URL has been erased.' },
    ])
    expect(await service.get(`/jobs/${earlier.job.id}/report?format=html`)).not.toContain('jane')
    expect(await omissionsOf(await service.crawl({ urls }))).toMatchObject([{ exampleUrl: urls[0] }])
  })

  test.for(['start URL', 'host'])('does not show a further page once its %s is erased', async (what) => {
    const site = await service.site({ '/?q=jane': results('One', '/?q=jane&page=2'), '*': status(400) })
    const crawl = await service.crawl({ urls: [site.url('/?q=jane')], ...listing })
    expect(await omissionsOf(crawl)).toMatchObject([{ exampleUrl: site.url('/?q=jane&page=2') }])
    if (what === 'host') await service.call('DELETE', `/snapshots?host=${site.host}`)
    else await eraseUrl(site.url('/?q=jane'))
    expect(await omissionsOf(crawl)).toMatchObject([{ exampleUrl: site.url('/[erased]') }])
  })
})

test('the page counts erased requests, and says beside its verdict that they were not checked', async () => {
  const site = await service.site({ '*': html('Text') })
  for (let nth = 0; nth < 2; nth++) await service.crawl({ urls: [site.url('/twice')] })
  const page = () => service.get(`/report?host=${site.host}&format=html`)
  expect(await page()).not.toContain('could not be checked')
  await eraseUrl(site.url('/twice'))
  expect(await page()).toContain('2 requests whose URL has since been erased')
  expect(await page()).toMatch(/No breach in .* 2 requests could not be checked against robots.txt.<\/p>/)
})
