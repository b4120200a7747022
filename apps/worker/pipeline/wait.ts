import { latencyDelayMs } from '../../core/politeness/latency.ts'
import { pauseFor, type Pause, type WaitReason } from '../../core/politeness/pace.ts'
import { nextOpening } from '../../core/politeness/window.ts'
import type { LeasedHost } from '../../core/store/hosts/leases.ts'
import type { Lease } from '../scheduling/lease-keeper.ts'

export interface NotBefore {
  at: number
  reason: WaitReason
}

/** The earliest moment for a lane's next request, and what decided it. */
export interface Slot extends NotBefore {
  pause: Pause
  /** The end of the lane's last response; null before its first. */
  lastResponseAt: number | null
}

export interface SlotDemands {
  floorMs: number
  jobMs: number
  /** A limit that holds for this job alone. */
  own: NotBefore | null
}

export function pauseAt(host: LeasedHost, { floorMs, jobMs }: Omit<SlotDemands, 'own'>, now: number): Pause {
  const { policy, memory, latency } = host
  return pauseFor({
    floorMs,
    policyMs: policy.delayMs ?? 0,
    jobMs,
    crawlDelayMs: memory.crawlDelay && memory.crawlDelay.until > now ? memory.crawlDelay.ms : 0,
    errorDelayMs: memory.strain?.errorDelayMs ?? 0,
    latencyMs: latencyDelayMs(latency, policy.latency),
  })
}

export function nextSlot(lease: Lease, host: LeasedHost, demands: SlotDemands, now: number): Slot {
  const pause = pauseAt(host, demands, now)
  const slot: Slot = { at: -Infinity, reason: pause.reason, pause, lastResponseAt: null }
  const defer = (at: number, reason: WaitReason): void => {
    if (at > slot.at) Object.assign(slot, { at, reason })
  }
  for (const { lastResponseAt, isTakenOver, holdUntil, holdReason } of lease.hosts.values()) {
    if (lastResponseAt !== null) {
      slot.lastResponseAt = Math.max(slot.lastResponseAt ?? lastResponseAt, lastResponseAt)
      defer(lastResponseAt + pause.ms, isTakenOver ? 'takeover' : pause.reason)
    }
    if (holdUntil !== null) defer(holdUntil, holdReason ?? 'backoff')
  }
  if (demands.own) defer(demands.own.at, demands.own.reason)
  if (host.policy.window) {
    const from = Math.max(slot.at, now)
    const opening = nextOpening(host.policy.window, from)
    const waitedForIt = Number.isFinite(slot.at) && nextOpening(host.policy.window, slot.at) > slot.at
    if (opening > from || waitedForIt) defer(opening, 'window')
  }
  return slot
}
