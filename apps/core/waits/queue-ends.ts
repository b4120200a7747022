import { eased, pauseFor } from '../politeness/pace.ts'
import type { CrawlWindow } from '../politeness/policy.ts'
import { nextClosing, nextOpening } from '../politeness/window.ts'
import { isGivenUp, obstacleOf, spacingOf, type Lane, type Queue } from './lane.ts'

// A queue is followed as a steady flow of requests, so the work does not grow with its length.
// The result is exact for a queue that is alone, and within about a round of requests otherwise.

/** An overdue lane's start moves on in steps of this length, so that its ends do not change with every call. */
const LATE_STEP_MS = 5000
/** Time zones are slow to look up, so a window is followed for this many days. */
const MOST_WINDOW_DAYS = 14
const NONE_LEFT = 1e-6

export interface QueueEnd {
  at: number
  /** Its window was left out after MOST_WINDOW_DAYS. */
  isBeyondWindows: boolean
}

/** Each request is counted together with the gap before it, so `from` and `until` lie one gap before the real times. */
interface Flow {
  queue: Queue
  left: number
  /** How long a request takes up the lane. */
  workMs: number
  gapMs: number
  /** The gap and the response. */
  periodMs: number
  from: number
  until: number
  days: number
  /** Requests a millisecond. */
  rate: number
}

/** Of the pauses after the first. The error delay wears off with each good answer. */
function meanPauseMs({ delays }: Queue, requests: number): number {
  const steadyMs = pauseFor({ ...delays, errorDelayMs: 0 }).ms
  let extraMs = 0
  let errorMs = eased(delays.errorDelayMs, 200)
  for (let sent = 1; sent < requests && errorMs > steadyMs; sent++) {
    extraMs += errorMs - steadyMs
    errorMs = eased(errorMs, 200)
  }
  return steadyMs + extraMs / Math.max(requests - 1, 1)
}

/** A spread spaces out pages, so the hops of a redirect keep only the other pauses. */
function meanGapMs(queue: Queue, pauseMs: number): number {
  const hopMs = Math.max(pauseMs, spacingOf({ ...queue, spreadMs: 0 }).ms)
  return hopMs + Math.max(queue.spreadMs - hopMs, 0) / queue.requestsPerPage
}

function open(flow: Flow, window: CrawlWindow | undefined, notBefore: number): void {
  const isFollowed = window && flow.days++ < MOST_WINDOW_DAYS
  const at = window ? nextOpening(window, notBefore) : notBefore
  flow.from = at - flow.gapMs
  flow.until = isFollowed ? nextClosing(window, at) - flow.gapMs : Infinity
}

function flowOf(queue: Queue, firstAt: number): Flow {
  const left = Math.round(queue.pages * queue.requestsPerPage)
  const responseMs = Math.max(queue.responseMs ?? 0, 1)
  const pauseMs = meanPauseMs(queue, left)
  const gapMs = meanGapMs(queue, pauseMs)
  const times = { gapMs, workMs: pauseMs + responseMs, periodMs: gapMs + responseMs }
  const flow = { queue, left, ...times, from: 0, until: 0, days: 0, rate: 0 }
  open(flow, queue.window, firstAt)
  return flow
}

/** The flows, with the longest period first. */
function flowsOf(lane: Lane, now: number): Flow[] {
  const firstAt = (queue: Queue, from: number): number => obstacleOf(queue, lane, from).until
  const dueAt = Math.min(...lane.queues.map((queue) => firstAt(queue, queue.waitingSince)))
  const start = dueAt + Math.floor(Math.max(now - dueAt, 0) / LATE_STEP_MS) * LATE_STEP_MS
  return lane.queues
    .map((queue) => flowOf(queue, firstAt(queue, start)))
    .toSorted((a, b) => b.periodMs - a.periodMs)
}

/** Each gets one request a round. What a spaced flow cannot use goes to the others. */
function shareLane(flows: Flow[]): void {
  let free = 1
  let roundMs = flows.reduce((sum, { workMs }) => sum + workMs, 0)
  for (const flow of flows) {
    flow.rate = Math.min(free / roundMs, 1 / flow.periodMs)
    free -= flow.rate * flow.workMs
    roundMs -= flow.workMs
  }
}

function nextChange(flow: Flow, time: number): number {
  const change = flow.from > time ? flow.from : Math.min(time + flow.left / flow.rate, flow.until)
  return Math.max(Math.min(change, flow.queue.deadlineAt ?? Infinity), time)
}

/** Moves a flow on to the time `to`, and gives its end if it has one by then. */
function advance(flow: Flow, time: number, to: number): number | null {
  const { deadlineAt, window } = flow.queue
  if (flow.from <= time) {
    if (time + flow.left / flow.rate <= to) return to
    flow.left -= flow.rate * (to - time)
  }
  if (deadlineAt !== null && deadlineAt <= to) return deadlineAt
  if (flow.until > to) return null
  // A request that starts before the window closes is finished.
  const left = Math.floor(flow.left + NONE_LEFT)
  const endedAt = to + Math.max(flow.left - left, 0) * flow.periodMs
  if (left === 0) return endedAt
  flow.left = left
  open(flow, window, Math.ceil(endedAt + flow.gapMs))
  return null
}

/** When each of the lane's queues will be empty, if pauses and response times stay as they are. */
export function queueEnds(lane: Lane, now: number): Map<Queue, QueueEnd> {
  const ends = new Map<Queue, QueueEnd>()
  if (isGivenUp(lane, now)) return ends
  let flows = flowsOf(lane, now)
  let time = Math.min(...flows.map(({ from }) => from))
  while (flows.length > 0) {
    shareLane(flows.filter(({ from }) => from <= time))
    const to = Math.min(...flows.map((flow) => nextChange(flow, time)))
    for (const flow of flows) {
      const at = advance(flow, time, to)
      if (at !== null) ends.set(flow.queue, { at, isBeyondWindows: flow.days > MOST_WINDOW_DAYS })
    }
    flows = flows.filter(({ queue }) => !ends.has(queue))
    time = to
  }
  return ends
}
