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
