import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { jobInputOf } from '../../../apps/core/jobs/job-input.ts'
import { pauseFor } from '../../../apps/core/politeness/pace.ts'
import { estimateOf } from '../../../apps/core/waits/estimate.ts'
import { gapOf, obstacleOf, type Lane, type Queue } from '../../../apps/core/waits/lane.ts'
import { nextRequests } from '../../../apps/core/waits/next-request.ts'
import { queueEnds } from '../../../apps/core/waits/queue-ends.ts'

const NOW = Date.UTC(2026, 2, 1, 12)
const HOUR = 3600
const DELAYS = { floorMs: 1000, policyMs: 0, jobMs: 0, crawlDelayMs: 0, errorDelayMs: 0, latencyMs: 0 }
const after = (seconds: number) => NOW + seconds * 1000

/** Ten pages, with a pause of 1 s and answers that take 1 s. */
const queue = (given = {}, delays = {}): Queue => ({
  jobId: 'job',
  host: 'a.example',
  delays: { ...DELAYS, ...delays },
  spreadMs: 0,
  lastPageAt: NOW,
  isScrape: false,
  pages: 10,
  requestsPerPage: 1,
  responseMs: 1000,
  waitingSince: NOW,
  isRendering: false,
  deadlineAt: null,
  ...given,
})
const lane = (queues: Queue[], given = {}): Lane => ({
  name: 'lane',
  size: 2,
  lastResponseAt: NOW,
  hold: null,
  isWhole: true,
  queues,
  ...given,
})
const held = (seconds: number, host = 'a.example') => ({
  hold: { host, until: after(seconds), reason: 'retry_after' },
})
const hours = (from: string, to: string) => ({ window: { from, to } })
const endOf = (busy: Lane, now = NOW) => queueEnds(busy, now).get(busy.queues[0]!)!.at

describe("a queue's end", () => {
  test.each([
    ['the floor', lane([queue()]), 20],
    ['a Crawl-delay', lane([queue({}, { crawlDelayMs: 10_000 })]), 110],
    ['a latency step', lane([queue({}, { latencyMs: 5000, policyMs: 2000 })]), 60],
    ['an error delay, which wears off', lane([queue({ pages: 3 }, { errorDelayMs: 10_000 })]), 30.1],
    ["the job's long delay", lane([queue({}, { jobMs: 60_000 })]), 610],
    ['a spread', lane([queue({ spreadMs: 30_000 })]), 310],
    ['redirects', lane([queue({ requestsPerPage: 2 })]), 40],
    ['a hold', lane([queue()], held(HOUR)), HOUR + 19],
    [
      'a long rest, as after a resume',
      lane([queue({ waitingSince: after(-600) })], { lastResponseAt: after(-601) }),
      19,
    ],
    ['a closed window', lane([queue(hours('13:00', '14:00'))]), HOUR + 19],
    ['a window that closes first', lane([queue({ pages: 40, ...hours('12:01', '12:02') })]), 24 * HOUR + 79],
    ['a window of the whole day', lane([queue(hours('00:00', '24:00'))]), 20],
    ['a longer job at its host', lane([queue(), queue({ pages: 1000 })]), 40],
    ['a shorter job at its host', lane([queue(), queue({ pages: 2 })]), 24],
    ['a job that runs out of time', lane([queue(), queue({ deadlineAt: after(8) })]), 24],
    ['a slower lane mate', lane([queue(), queue({ host: 'b.example' }, { crawlDelayMs: 9000 })]), 120],
    ['a job that fills its gaps', lane([queue({ spreadMs: 30_000 }), queue({ pages: 1000 })]), 310],
    ['a lane mate whose window is closed', lane([queue(), queue(hours('20:00', '21:00'))]), 20],
  ])('with %s', (_, busy, seconds) => expect(endOf(busy)).toBeCloseTo(after(seconds), 0))

  test('stands still during a wait, and moves on while no worker comes', () => {
    const waiting = lane([queue()], held(600))
    expect(endOf(waiting, after(604))).toBe(endOf(waiting))
    expect(endOf(waiting, after(700))).toBe(endOf(waiting) + 100_000)
  })

  /** Sends every request in turn, as a worker does. */
  function realEnds(start: Lane): number[] {
    const busy = structuredClone(start)
    const unpaced = { ...busy, lastResponseAt: null, hold: null }
    let now = NOW
    for (;;) {
      const readyAt = (one: Queue) => obstacleOf(one, unpaced, now).until
      const [next] = busy.queues
        .filter(({ pages }) => pages > 0)
        .toSorted((a, b) => readyAt(a) - readyAt(b) || a.waitingSince - b.waitingSince)
      if (!next) return busy.queues.map(({ lastPageAt }) => lastPageAt!)
      now = obstacleOf(next, busy, now).until + next.responseMs!
      busy.lastResponseAt = next.lastPageAt = next.waitingSince = now
      next.pages--
    }
  }

  const anyQueue = (extras: object) =>
    fc
      .tuple(
        fc.record({
          pages: fc.integer({ min: 1, max: 60 }),
          responseMs: fc.integer({ min: 1, max: 3000 }),
          ...extras,
        }),
        fc.record({ crawlDelayMs: fc.nat(20_000), jobMs: fc.nat(10_000) }),
      )
      .map(([given, delays]) => queue(given, delays))
  const anyLane = (extras: object, maxLength: number) =>
    fc
      .tuple(fc.array(anyQueue(extras), { minLength: 1, maxLength }), fc.nat(HOUR))
      .map(([queues, seconds]) => lane(queues, held(seconds)))
  const roundMs = ({ queues }: Lane) =>
    queues.reduce((ms, one) => ms + pauseFor(one.delays).ms + one.responseMs!, 0)

  function holdsFor(lanes: fc.Arbitrary<Lane>, slackMs: (busy: Lane, one: Queue, realMs: number) => number) {
    const property = fc.property(lanes, (busy) => {
      const [ends, real] = [queueEnds(busy, NOW), realEnds(busy)]
      for (const [index, one] of busy.queues.entries())
        expect(Math.abs(ends.get(one)!.at - real[index]!)).toBeLessThanOrEqual(
          slackMs(busy, one, real[index]! - NOW),
        )
    })
    fc.assert(property, { seed: 18, numRuns: 200 })
  }

  test('is exact for a queue alone, through spreads, holds and windows', () => {
    const window = fc.constantFrom(undefined, { from: '12:10', to: '12:25' }, { from: '23:50', to: '12:20' })
    holdsFor(anyLane({ window, spreadMs: fc.nat(120_000) }, 1), () => 2)
  })

  test('is within a round where queues take turns', () => holdsFor(anyLane({}, 6), roundMs))

  test('is within a third and two rounds where spread runs are among them', () => {
    const lanes = anyLane({ spreadMs: fc.oneof(fc.constant(0), fc.nat(600_000)) }, 4)
    holdsFor(lanes, (busy, one, realMs) => realMs / 3 + 2 * roundMs(busy) + gapOf(one).ms)
  })
})

describe("a job's estimate", () => {
  function estimate(request: object, lanes = [lane([queue()])], job = {}) {
    const { spec } = jobInputOf({ urls: ['a.example'], ...request }, {} as any)
    const outlook = {
      ends: lanes.flatMap((one) => [...queueEnds(one, NOW)]),
      isWhole: lanes.every(({ isWhole }) => isWhole),
    }
    return estimateOf(
      { spec, startedAt: new Date(NOW), inputs: { total: 0, started: 0 }, ...job },
      outlook,
      NOW,
    )
  }

  test("is its slowest host's end", () => {
    expect(estimate({}, [lane([queue({ pages: 30 })]), lane([queue({ responseMs: 9000 })])])).toEqual({
      endsAt: new Date(after(100)),
      isLowerBound: false,
      uncounted: [],
    })
  })

  test.each([
    ['links', estimate({ overrides: [{ host: 'a.example', follow: true }] })],
    ['paging', estimate({ paginate: true })],
    ['sitemaps', estimate({ sitemaps: true })],
    ['inputs', estimate({}, undefined, { inputs: { total: 90, started: 50 } })],
    ['new_hosts', estimate({}, [lane([queue()]), lane([queue({ responseMs: null })])])],
    ['many_hosts', estimate({}, [lane([queue()], { isWhole: false })])],
    ['windows', estimate({}, [lane([queue({ pages: 100_000, ...hours('01:00', '01:10') })])])],
  ])('is a lower bound with %s', (code, found) => {
    expect(found).toMatchObject({ isLowerBound: true, uncounted: [code] })
  })

  test('is its time limit if that comes first, whatever it may find', () => {
    expect(estimate({ follow: true }, [lane([queue({ deadlineAt: after(5) })])])).toMatchObject({
      endsAt: new Date(after(5)),
      isLowerBound: false,
    })
  })

  test.each([
    ['no page has been timed', estimate({}, [lane([queue({ responseMs: null })])])],
    ['snapshots may stand in for requests', estimate({ maxAgeSeconds: 60 })],
    ['its pages are about to be skipped', estimate({}, [lane([queue()], held(2 * HOUR))])],
    ['it is centuries away', estimate({}, [lane([queue({ pages: 1e7 }, { jobMs: 86_400_000 })])])],
  ])('is not given when %s', (_, found) => expect(found).toBeNull())
})

describe("a queue's next request", () => {
  const mate = queue({ host: 'b.example', waitingSince: after(-5) }, { crawlDelayMs: 30_000 })

  test.each([
    ['crawl_delay', 10, 10, lane([queue({}, { crawlDelayMs: 10_000 })])],
    ['latency', 5, 5, lane([queue({}, { latencyMs: 5000 })])],
    ['error_delay', 4, 4, lane([queue({}, { errorDelayMs: 4000 })])],
    ['policy', 3, 3, lane([queue({}, { policyMs: 3000 })])],
    ['job', 90, 90, lane([queue({}, { jobMs: 90_000 })])],
    ['spread', 45, 45, lane([queue({ spreadMs: 45_000 })])],
    ['retry_after', 600, 1, lane([queue(), mate], held(600, mate.host))],
    ['window', HOUR, 1, lane([queue(hours('13:00', '14:00')), mate])],
    ['lane', 32, 1, lane([queue(), mate])],
    ['other_job', 3, 1, lane([queue(), queue({ isScrape: true })])],
    ['rendering', 0, 1, lane([queue({ isRendering: true })], { lastResponseAt: after(-9) })],
  ])('waits for %s', (code, seconds, pauseSeconds, busy) => {
    expect(nextRequests(busy, NOW).get(busy.queues[0]!)).toMatchObject({
      reason: { code },
      nextRequestAt: new Date(after(seconds)),
      delayMs: pauseSeconds * 1000,
    })
  })
})
