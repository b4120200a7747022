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
import { createFetcher, type Fetcher } from '../core/http/fetcher.ts'
import { createLookup } from '../core/http/lookup.ts'
import { RequestError } from '../core/request-error.ts'
import type { Settings } from '../core/settings.ts'
import { createCourt } from './court.ts'
import { createJobBoard } from './job-board.ts'
import { invitation } from './invitation.ts'
import { lateClock, watchPastWeek } from './past-week.ts'
import { startReceiver } from './receiver.ts'
import { RIVAL_HOSTS, startRivals } from './rivals.ts'
import { startShop } from './shop.ts'
import { takeTour } from './tour.ts'

const SHOP_PORT = 4100
const PAUSE_MS = 100
/** Paces the background tasks, so that an alert is sent without a wait. */
const TICK_MS = 250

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
  const { settings } = readSettings(env, 'serve')
  return { ...settings, publicUrl: settings.port === 0 ? undefined : `http://127.0.0.1:${settings.port}` }
}

/** Not every system resolves names under .localhost. */
function demoFetcher(settings: Settings): Fetcher {
  const lookup = createLookup()
  return createFetcher({
    ...settings,
    lookup: async (host) => (RIVAL_HOSTS.includes(host) ? ['127.0.0.1'] : lookup(host)),
  })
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
    const rivals = await startRivals()
    stops.push(() => rivals.close())
    const receiver = await startReceiver()
    stops.push(() => receiver.close())
    const dataDir = await mkdtemp(join(tmpdir(), 'treadlight-demo-'))
    stops.push(() => rm(dataDir, { recursive: true, force: true }))
    const clock = lateClock()
    const service = await startService(
      'serve',
      { ...settings, dataDir },
      pino({ level: 'error' }, process.stderr),
      { clock, fetcher: demoFetcher(settings), tickMs: TICK_MS },
    )
    stops.push(() => service.stop())

    const baseUrl = service.url ?? ''
    const hasChromium = settings.chromiumPath !== undefined
    const client = createClient({ baseUrl })
    const tour = { client, shop, receiver, hasChromium, pauseMs: PAUSE_MS, signal, print }
    await watchPastWeek(tour, rivals, clock)
    await takeTour(tour)
    if (!staysUp || signal.aborted) return
    receiver.listen((message) =>
      print(`\nThe practice receiver got:\n${message.replaceAll(/^/gm, '    ')}\n`),
    )
    print(invitation(baseUrl, shop.url, receiver.url))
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
