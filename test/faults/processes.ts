import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { expect, onTestFinished } from 'vitest'
import { packagePath } from '../../apps/core/package-root.ts'
import { apiAt, LOOPBACK, until } from '../support/service.ts'
import { html, linksTo, numbered, openSite, pauses, type Site } from '../support/site.ts'
import { NODE_FLAGS } from '../support/node-flags.ts'

export type Api = ReturnType<typeof apiAt>

/** Long enough for a lease to run out on a busy machine. No test waits this long unless it fails. */
export const PATIENCE_MS = 120_000

/** The built command in a process of its own, which is killed when the test ends. */
export function launch(role: string, env: Record<string, string>) {
  const child = spawn(process.execPath, [...NODE_FLAGS, packagePath('dist/apps/cli/main.js'), role], {
    env: { PATH: process.env.PATH, ...LOOPBACK, TREADLIGHT_READ_THREADS: '1', ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  let output = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk))
  const exitCode = once(child, 'close').then(([code]) => code as number | null)
  const isRunning = () => child.exitCode === null && child.signalCode === null

  function stop(signal: NodeJS.Signals) {
    child.kill(signal)
    return exitCode
  }

  onTestFinished(async () => {
    await stop('SIGKILL')
  })
  return { exitCode, isRunning, stop, output: () => output }
}

/** Launches a process and waits until it runs. A worker's `api` leads nowhere. */
export async function start(role: string, env: Record<string, string>) {
  const launched = launch(role, env)
  const [, url = ''] = await until(() => {
    expect(launched.isRunning(), launched.output()).toBe(true)
    return /Treadlight is running(?: at (http[^"]+))?"/.exec(launched.output())
  }, PATIENCE_MS)
  return { ...launched, api: apiAt(url) }
}

const HOSTS = ['127.0.0.1', 'localhost']
const PAGES = numbered(10)
const PAUSE_MS = Number(LOOPBACK.TREADLIGHT_MIN_DELAY_MS)
/** Its first answer waits for the test, so that a fault meets a request in flight however slow the machine. */
export const HELD_PATH = '/n3'

/** Starts a job on two hosts, and gives it once each has a request in flight. */
export async function crawlToMidway(api: Api) {
  let letGo = () => {}
  const isLetGo = new Promise<void>((resolve) => (letGo = resolve))
  const sites: Site[] = []
  for (const host of HOSTS) {
    const site = await openSite({ '/': linksTo(...PAGES) }, { host, now: () => performance.now() })
    site.routes['*'] = async ({ path, nth }, response) => {
      if (path === HELD_PATH && nth === 1) await isLetGo
      return response.destroyed ? undefined : html(`<h1>${path}</h1>`)
    }
    sites.push(site)
  }
  const { id } = await api.post('/jobs', {
    urls: sites.map((site) => site.url()),
    follow: true,
    timeoutMs: PATIENCE_MS,
    extract: { fields: { path: 'h1' } },
  })
  await until(() => sites.every((site) => site.hits(HELD_PATH).length > 0), PATIENCE_MS)
  return { id: id as string, sites, letGo }
}

export function ended(api: Api, id: string) {
  return until(async () => {
    const { body } = await api.send('GET', `/jobs/${id}`)
    return body.finishedAt && body
  }, PATIENCE_MS)
}

/** Every page is there once, and no site saw an overlap or a short pause. Gives the paths asked for twice. */
export async function expectWhole(api: Api, { id, sites }: { id: string; sites: Site[] }) {
  const urls = sites.flatMap((site) => ['/', ...PAGES].map((path) => site.url(path)))
  expect(await ended(api, id)).toMatchObject({
    status: 'completed',
    counts: { pending: 0, fetched: urls.length, skipped: 0, failed: 0 },
  })
  const pages = await api.list(`/jobs/${id}/pages`)
  expect(pages.map(({ url }) => String(url)).toSorted()).toEqual(urls.toSorted())
  for (const { url, records } of pages.filter(({ depth }) => depth === 1))
    expect(records).toEqual([{ path: new URL(url).pathname }])
  for (const { log } of sites) expect(Math.min(...pauses(log))).toBeGreaterThanOrEqual(PAUSE_MS)
  return sites.flatMap(({ log }) => log.filter(({ nth }) => nth > 1).map(({ path }) => path))
}
