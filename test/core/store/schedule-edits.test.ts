import { expect, test } from 'vitest'
import { useTestService } from '../../support/service.ts'
import { html } from '../../support/site.ts'

const service = useTestService()

test('records go on through an edit of the headers, and are unwatched as soon as their URL is dropped', async () => {
  const site = await service.site({
    '/a': html('<h1>a</h1>'),
    '/b': html('<h1>b</h1>'),
    '/c': html('<h1>c</h1>'),
  })
  const { id, series, job } = await service.post('/schedules', {
    job: { urls: ['/a', '/b', '/c'].map(site.url), extract: { fields: { name: 'h1' } } },
    everySeconds: 3600,
    paused: true,
  })
  const run = async () => (await service.result((await service.post(`/schedules/${id}/run`)).id)).job
  const states = async () =>
    (await service.list(`/series/${series}/records?state=all&sort=name`)).map(({ state }) => state)
  await run()
  const edited = { ...job, urls: job.urls.slice(1), headers: { 'Accept-Language': 'de' } }
  await service.call('PATCH', `/schedules/${id}`, { job: edited })
  expect(await states()).toEqual(['unwatched', 'present', 'present'])
  await service.post(`/schedules/${id}/urls`, { remove: [site.url('/b')] })
  expect(await states()).toEqual(['unwatched', 'unwatched', 'present'])
  await service.post(`/schedules/${id}/urls`, { add: [site.url('/a')] })
  expect((await run()).records).toMatchObject({ seen: 2, new: 0, gone: 0 })
  expect(await states()).toEqual(['present', 'unwatched', 'present'])
})
