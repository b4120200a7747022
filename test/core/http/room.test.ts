import { randomBytes } from 'node:crypto'
import { setTimeout as wait } from 'node:timers/promises'
import { brotliCompressSync, gzipSync } from 'node:zlib'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createBudget } from '../../../apps/core/http/budget.ts'
import type { HttpOutcome } from '../../../apps/core/http/fetcher.ts'
import { until } from '../../support/service.ts'
import { sender, site } from './sites.ts'

const noise = randomBytes(3_000_000)
const zeros = Buffer.alloc(3_000_000)
const maxBytes = 4_000_000

/** A room whose budget for bodies is full until `free` is called. */
function fullRoom() {
  const bodies = createBudget({ upTo: Infinity, capacity: 1 })
  const other = bodies.claim()
  other.tryHold(1)
  const diskErrors: unknown[] = []
  const buffer = createBudget({ upTo: Infinity, capacity: 100_000 }).claim()
  const room = { buffer, body: bodies.claim(), onDiskError: (error) => void diskErrors.push(error) }
  return { room, diskErrors, free: () => other.release() }
}

async function loaded(outcome: HttpOutcome) {
  const whole: any = outcome.kind === 'response' && outcome.load ? await outcome.load() : outcome
  return whole.code ?? Buffer.from(whole.bytes)
}

test.each([
  ['with a length', noise, noise, { 'content-length': noise.length }],
  ['without a length', noise, noise, {}],
  ['ended by closing', noise, noise, { connection: 'close' }],
  ['that gzip makes small', zeros, gzipSync(zeros), { 'content-encoding': 'gzip' }],
  [
    'that stays small',
    zeros.subarray(0, 9000),
    brotliCompressSync(zeros.subarray(0, 9000)),
    { 'content-encoding': 'br' },
  ],
])(
  'a body %s is received to its end, and takes memory only once there is room',
  async (_, body, wire, headers) => {
    const { url } = await site((_request, response) => response.writeHead(200, headers).end(wire))
    const { room, free, diskErrors } = fullRoom()
    const outcome = await sender()(url, { room, maxBytes })
    expect(outcome).toMatchObject({ kind: 'response', wireBytes: wire.length, bytes: { length: 0 } })
    const bytes = loaded(outcome)
    expect(await Promise.race([bytes, wait(20, 'waiting')])).toBe('waiting')
    free()
    expect((await bytes).equals(body)).toBe(true)
    expect(diskErrors).toEqual([])
  },
)

test('the size limit holds for a body that has waited', async () => {
  const { url } = await site((_request, response) =>
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(zeros)),
  )
  const { room, free } = fullRoom()
  const outcome = await sender()(url, { room, maxBytes: 2_000_000 })
  free()
  expect(await loaded(outcome)).toBe('too_large')
})

test("without a disk the download is paused, and that is not the site's time", async () => {
  vi.stubEnv('TMPDIR', '/no/such/folder')
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] })
  onTestFinished(() => void vi.unstubAllEnvs().useRealTimers())
  const { url } = await site((_request, response) => response.end(noise))
  const { room, free, diskErrors } = fullRoom()
  const sent = sender()(url, { room, maxBytes, timeoutMs: 1000 })
  await until(() => diskErrors.length > 0)
  vi.advanceTimersByTime(60_000)
  free()
  const outcome = await sent
  expect(outcome.pausedMs).toBe(60_000)
  expect((await loaded(outcome)).equals(noise)).toBe(true)
})
