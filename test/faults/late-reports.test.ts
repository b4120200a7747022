import { describe, expect, test } from 'vitest'
import { LEASE_MS, takeLeases } from '../../apps/core/store/hosts/leases.ts'
import { until, useTestService } from '../support/service.ts'
import { numbered, openSite, plainPage, status, wallPage, type Reply, type Site } from '../support/site.ts'

const service = useTestService()
const secret = `whsec_${Buffer.alloc(24).toString('base64')}`
const logOf = async (path: string) =>
  (await service.list(`${path}/requests`))
    .filter(({ kind }) => kind === 'page')
    .map(({ url, httpStatus, error }) => [new URL(url).pathname, httpStatus, error])

/** Starts a job, and waits until the site holds back its answer to /n1. */
async function stalledJob(site: Site, more: object = {}) {
  let reply: Reply | undefined
  const answer = (given: Reply) => void (reply = given)
  site.routes['/n1'] = () => until(() => reply)
  const { id } = await service.post('/jobs', { urls: numbered(3).map(site.url), ...more })
  await until(() => site.hits('/n1').length > 0)
  return { id, answer }
}

/** Takes the lease as a worker that then dies. */
async function takeOver({ host }: Site) {
  const { database } = service.store
  await takeLeases(database, [{ lane: host, use: 'turn' }], service.clock.now() + 2 * LEASE_MS)
}

describe('a request of a worker that lost its lease', () => {
  test('is on record as possibly sent, apart from the figures of the report', async () => {
    const site = await service.site({ '*': plainPage })
    await service.crawl({ urls: [site.url('/first')] })
    await until(
      async () =>
        (
          await takeLeases(service.store.database, [{ lane: site.host, use: 'turn' }], service.clock.now())
        )[0],
    )
    const { id } = await service.post('/jobs', { urls: numbered(2).map(site.url) })
    service.clock.advance(LEASE_MS + 61_000)
    await service.result(id)

    const unsure = ['/n0', null, 'possibly_sent']
    expect(await logOf(`/jobs/${id}`)).toEqual([unsure, ['/n0', 200, null], ['/n1', 200, null]])
    expect(await logOf(`/hosts/${site.host}`)).toContainEqual(unsure)
    const report = await service.get(`/jobs/${id}/report`)
    expect(report).toMatchObject({ requests: 2, breachCount: 0 })
    expect(report.hosts[0]).toMatchObject({
      userAgents: [service.settings.userAgent],
      uncheckedRequests: 0,
      possiblySentCount: 1,
      possiblySent: [{ url: site.url('/n0') }],
    })
    expect(await service.get(`/jobs/${id}/report?format=html`)).toMatch(/Possibly sent.*\/n0/)
    const warnings = [{ code: 'possibly_sent', message: expect.stringContaining('1 more request.') }]
    expect(report.warnings).toEqual(warnings)
    expect((await service.get(`/report?host=${site.host}`)).warnings).toEqual(warnings)
    expect(await service.get(`/report?host=${site.host}&format=html`)).toMatch(/The log is whole.*Except for/)
  })

  test('has only its true entry once that worker is back', async () => {
    const site = await service.site({ '*': plainPage })
    const { id, answer } = await stalledJob(site)
    await takeOver(site)
    const [first] = await logOf(`/jobs/${id}`)
    expect(await logOf(`/jobs/${id}`)).toEqual([first, ['/n1', null, 'possibly_sent']])
    answer(plainPage)
    await until(async () => (await logOf(`/jobs/${id}`)).every(([, , error]) => error !== 'possibly_sent'))
    expect(await logOf(`/jobs/${id}`)).toEqual([first, ['/n1', 200, null]])
    await service.post(`/jobs/${id}/cancel`)
  })
})

describe('host.blocked is sent once for a wall', () => {
  async function walledLate(interfere: (site: Site, id: string) => Promise<unknown>) {
    const tool = await openSite({ '*': status(204) })
    const site = await service.site({ '/n0': plainPage, '*': wallPage })
    const { id, answer } = await stalledJob(site, {
      webhook: { url: tool.url(), secret, events: ['host.blocked'] },
    })
    await interfere(site, id)
    answer(wallPage)
    await until(async () => (await logOf(`/jobs/${id}`)).some(([, , error]) => error === 'wall'))
    expect(await service.list(`/jobs/${id}/deliveries`)).toMatchObject([{ type: 'host.blocked' }])
    await until(() => tool.log[0]?.status)
    expect(JSON.parse(tool.log[0]!.body).data).toMatchObject({
      jobId: id,
      host: site.host,
      url: site.url('/n1'),
    })
    await service.post(`/jobs/${id}/cancel`)
  }

  test('that comes after the job was cancelled', () =>
    walledLate((_, id) => service.post(`/jobs/${id}/cancel`)))

  test('that comes after a takeover', () => walledLate(takeOver))
})
