import { execFileSync } from 'node:child_process'
import { readFileSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { readSettings } from '../../apps/service/read-settings.ts'
import { startService } from '../../apps/service/start.ts'
import { TreadlightError, createClient } from '../../apps/client/index.ts'
import { packagePath } from '../../apps/core/package-root.ts'
import { scratchFolder } from '../cli/command.ts'
import { openTestDatabase, silentLog } from '../support/database.ts'
import { freePort } from '../support/servers.ts'
import { LOOPBACK, until, useTestService } from '../support/service.ts'
import { html, numbered, openSite, plainPage, status } from '../support/site.ts'

const service = useTestService()
const connect = () => createClient({ baseUrl: `${service.base}/` })

async function all(items) {
  const list: any[] = []
  for await (const item of items) list.push(item)
  return list
}

test('the generated types are those of openapi.yaml (if not: npm run openapi)', () => {
  const fresh = join(scratchFolder(), 'openapi.ts')
  execFileSync(process.execPath, [packagePath('scripts/client-types.js'), fresh])
  expect(readFileSync(packagePath('apps/client/openapi.ts'), 'utf8')).toBe(readFileSync(fresh, 'utf8'))
})

test('the client imports only its own files, so that it runs in a browser', () => {
  const folder = packagePath('apps/client')
  const source = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'))
  expect(source.join('\n')).not.toMatch(/\bfrom '(?!\.\/)|\bprocess\.\w|\bBuffer\b/)
})

test('runs a job, and reads it in every way', async () => {
  const client = connect()
  const site = await service.site({ '*': ({ path }) => html(`<h1>${path}</h1>`) })
  const urls = numbered(5).map((path, index) => ({ url: site.url(path), meta: index || undefined }))
  const request = { name: 'a/b ?#%', urls, extract: { fields: { title: 'h1' } } }
  const { id } = await client.createJob(request, { idempotencyKey: 'once' })
  expect((await client.createJob(request, { idempotencyKey: 'once' })).id).toBe(id)

  const seen: any[] = []
  const polled: any[] = []
  const job = await client.waitForJob(id, {
    onProgress: (progress) => seen.push(progress),
    onPoll: (answer) => polled.push(answer),
  })
  expect(job).toMatchObject({ status: 'completed', counts: { fetched: 5 } })
  expect([seen.at(-1), polled.at(-1)]).toEqual([job, job])

  expect((await all(client.pages(id, { limit: 2 }))).map(({ url }) => url)).toEqual(
    urls.map(({ url }) => url),
  )
  const exported = await client.call('exportJob', { path: { id }, query: { format: undefined } })
  const lines = exported.trim().split('\n')
  expect(await all(client.records(id))).toEqual(lines.map((line) => JSON.parse(line)))
  const history = client.iterate('listHistory', {
    path: { series: job.series },
    query: { url: site.url('/n1') },
  })
  expect(await all(history)).toMatchObject([{ records: [{ title: '/n1' }] }])

  const etag = (await client.raw('getJob', { path: { id } })).headers.get('etag')!
  expect((await client.raw('getJob', { path: { id }, headers: { 'if-none-match': etag } })).status).toBe(304)
  expect(await client.call('deleteJob', { path: { id } })).toBeUndefined()
  await expect(client.waitForJob(id)).rejects.toMatchObject({ status: 404 })
})

test("an error carries the problem's status and detail", async () => {
  const error = await connect()
    .createJob({ urls: ['ftp://shop.example/'] })
    .catch((thrown) => thrown)
  expect(error).toBeInstanceOf(TreadlightError)
  expect(error).toMatchObject({ status: 400, detail: expect.stringContaining('urls[0]') })
})

test('an answer that is not from the API is an error too', async () => {
  const proxy = await openSite({ '/under/healthz': status(502), '/under/jobs': plainPage })
  const client = createClient({ baseUrl: proxy.url('/under'), apiKey: 'key' })
  await expect(client.call('getHealth')).rejects.toMatchObject({ status: 502 })
  await expect(client.call('listJobs')).rejects.toThrow('not JSON')
  expect(proxy.log[0]!.headers.authorization).toBe('Bearer key')
})

test('a wait ends with its signal, or when the service stays unreachable', async () => {
  const site = await service.site({ '/': () => {} })
  const { id } = await connect().createJob({ urls: [site.url()] })
  const stop = new AbortController()
  const waiting = connect().waitForJob(id, {
    signal: stop.signal,
    onProgress: () => stop.abort(new Error('enough')),
  })
  await expect(waiting).rejects.toThrow('enough')
  await connect().call('cancelJob', { path: { id } })

  const unreachable = createClient({ baseUrl: `http://127.0.0.1:${await freePort()}` })
  await expect(unreachable.waitForJob(id, { maxOutageMs: 50 })).rejects.toMatchObject({ status: 0 })
})

test('a wait survives a restart of the service', async () => {
  const database = await openTestDatabase()
  onTestFinished(() => database.close())
  const { settings } = readSettings({ ...LOOPBACK, PORT: String(await freePort()) }, 'serve')
  const withoutWorker = await startService('api', settings, silentLog, { database })
  const calls = { made: 0, failed: 0 }
  const client = createClient({
    baseUrl: withoutWorker.url!,
    fetch(url, init) {
      calls.made++
      const answer = fetch(url, init)
      answer.catch(() => calls.failed++)
      return answer
    },
  })
  const site = await openSite({ '/': plainPage })
  const waiting = client.waitForJob((await client.createJob({ urls: [site.url()] })).id)

  await until(() => calls.made === 3)
  await withoutWorker.stop()
  await until(() => calls.failed > 0)
  const restarted = await startService('serve', settings, silentLog, { database })
  expect(await waiting.finally(() => restarted.stop())).toMatchObject({ status: 'completed' })
})
