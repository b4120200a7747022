import { once } from 'node:events'
import { mkdtemp, rm } from 'node:fs/promises'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pino } from 'pino'
import { readSettings } from '../service/read-settings.ts'
import { startService } from '../service/start.ts'
import { invalid, wholeNumberOf } from '../service/variables.ts'
import { createClient } from '../client/index.ts'
import { RequestError } from '../core/request-error.ts'
import type { Settings } from '../core/settings.ts'
import { createCourt } from './court.ts'
import { createJobBoard } from './job-board.ts'
import { startReceiver } from './receiver.ts'
import { startShop } from './shop.ts'
import { takeTour } from './tour.ts'

const SHOP_PORT = 4100
const PAUSE_MS = 100

function print(text: string): void {
  process.stdout.write(text)
}

/** Takes nothing else from the environment, so that the demo cannot touch a real database. */
function demoSettings(): Settings {
  const { PATH, HOME, PORT, TREADLIGHT_CHROMIUM_PATH } = process.env
  const env = {
    PATH,
    HOME,
    PORT,
    TREADLIGHT_CHROMIUM_PATH,
    TREADLIGHT_MIN_DELAY_MS: String(PAUSE_MS),
    TREADLIGHT_ALLOW_NETWORKS: '127.0.0.1',
    TREADLIGHT_WEBHOOK_ALLOW_NETWORKS: '127.0.0.1',
  }
  return readSettings(env, 'serve').settings
}

async function checkPort(port: number, variable: string): Promise<void> {
  const server = createServer()
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening')
  } catch (error) {
    const state = (error as NodeJS.ErrnoException).code === 'EADDRINUSE' ? 'in use' : 'closed to this user'
    const other = port < 1024 ? 8080 : port + 1
    throw invalid(`Port ${port} is ${state}. Free it, or choose another: ${variable}=${other} npm run demo`)
  }
  await once(server.close(), 'close')
}

function invitation(serviceUrl: string, shopUrl: string): string {
  const job = { urls: [`${shopUrl}/products/copper-kettle`], extract: { preset: 'product' } }
  return `
The dashboard is at ${serviceUrl} and the shop at ${shopUrl}. Start a job of your own:

  curl ${serviceUrl}/jobs -H 'content-type: application/json' \\
    -d '${JSON.stringify(job)}'

docs/price-watch.md sets up a watch like this one, step by step.
docs/court-search.md searches the practice court at ${shopUrl}/court/search.
docs/job-api.md pages through a practice job board's API.
The demo's pause is too short for real sites: use npm start for those.
Ctrl-C stops the demo and deletes its data.
`
}

async function runDemo(staysUp: boolean, signal: AbortSignal): Promise<void> {
  const settings = demoSettings()
  const shopPort = wholeNumberOf(process.env, 'SHOP_PORT', 0, 65_535) ?? SHOP_PORT
  await checkPort(settings.port, 'PORT')
  await checkPort(shopPort, 'SHOP_PORT')
  const stops: (() => Promise<void>)[] = []
  try {
    const neighbours = { '/court/': createCourt(), '/board/': createJobBoard() }
    const shop = await startShop({ port: shopPort, neighbours })
    stops.push(() => shop.close())
    print(`Starting Treadlight, and a practice shop at ${shop.url}\n`)
    const receiver = await startReceiver()
    stops.push(() => receiver.close())
    const dataDir = await mkdtemp(join(tmpdir(), 'treadlight-demo-'))
    stops.push(() => rm(dataDir, { recursive: true, force: true }))
    const service = await startService(
      'serve',
      { ...settings, dataDir },
      pino({ level: 'error' }, process.stderr),
    )
    stops.push(() => service.stop())

    const baseUrl = service.url ?? ''
    const hasChromium = settings.chromiumPath !== undefined
    const client = createClient({ baseUrl })
    await takeTour({ client, shop, receiver, hasChromium, pauseMs: PAUSE_MS, signal, print })
    if (!staysUp || signal.aborted) return
    print(invitation(baseUrl, shop.url))
    await once(signal, 'abort')
  } finally {
    for (const stop of stops.toReversed()) await stop()
  }
}

const stopping = new AbortController()
// Not `once`: at Ctrl-C both the terminal and npm send the signal, and the second must not cut the cleaning short.
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => stopping.abort())
process.stdout.on('error', () => stopping.abort())

try {
  const flags = process.argv.slice(2)
  if (flags.some((flag) => flag !== '--exit')) throw invalid('Usage: npm run demo [-- --exit]')
  await runDemo(flags.length === 0, stopping.signal)
} catch (error) {
  if (error instanceof RequestError) {
    console.error(error.message)
    process.exitCode = 1
  } else if (!stopping.signal.aborted) throw error
}
