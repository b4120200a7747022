import type * as Timers from 'node:timers/promises'
import type { Clock } from '../../../apps/core/clock.ts'
import type { Dice } from './dice.ts'

/** A simulated process. What is due while it is frozen waits for it; once it is dead, nothing runs. */
export interface Actor {
  name: string
  isDead: boolean
  frozenUntil: number
}

interface Appointment {
  at: number
  actor: Actor
  run: () => void
}

export const EPOCH = Date.UTC(2030, 0, 1)

export const actorNamed = (name: string): Actor => ({ name, isDead: false, frozenUntil: 0 })

let runningClock: Clock | undefined

/** Stands in for node:timers/promises, so that batches, retries and background tasks wait on virtual time too. */
export function virtualTimers(real: typeof Timers) {
  return {
    ...real,
    setTimeout: (ms: number, value?: unknown, options?: { signal?: AbortSignal }) =>
      runningClock?.sleep(ms, options?.signal) ?? real.setTimeout(ms, value, options),
    setImmediate: () => runningClock?.sleep(0) ?? real.setImmediate(),
  }
}

/**
 * Virtual time. One appointment runs at a time, with all the promises that it resolves, so whatever
 * asks for a sleep belongs to that appointment's actor, and the order depends on the dice alone.
 */
export function createTimeline(dice: Dice) {
  const world = actorNamed('world')
  const agenda: Appointment[] = []
  let now = EPOCH
  let current = world
  let outside: Promise<unknown> | undefined

  function after(ms: number, actor: Actor, run: () => void) {
    const at = now + Math.max(0, Math.ceil(ms))
    agenda.splice(agenda.findLastIndex((other) => other.at <= at) + 1, 0, { at, actor, run })
  }

  const clock: Clock = {
    now: () => now,
    sleep: (ms, signal) =>
      new Promise((resolve) => {
        if (signal?.aborted) return resolve()
        const wake = () => {
          signal?.removeEventListener('abort', wake)
          resolve()
        }
        signal?.addEventListener('abort', wake)
        after(ms, current, wake)
      }),
  }

  async function keepAppointment() {
    const { at, actor, run } = agenda.shift()!
    now = at
    if (actor.isDead) return
    // A process that thaws meets its overdue timers and sockets in no fixed order.
    if (actor.frozenUntil > now) return after(actor.frozenUntil - now + dice.between(0, 5), actor, run)
    current = actor
    run()
    for (;;) {
      await new Promise(setImmediate)
      const awaited = outside
      outside = undefined
      if (!awaited) return
      await awaited
    }
  }

  /** Runs `story` as the world's, with the process's own clocks and Math.random replaced meanwhile. */
  async function play(story: () => Promise<void>) {
    const real = { date: Date.now, monotonic: performance.now, random: Math.random }
    Date.now = clock.now
    performance.now = () => now - EPOCH
    Math.random = dice.next
    runningClock = clock
    try {
      const state: { told?: Promise<void>; isOver?: boolean } = {}
      after(0, world, () => {
        state.told = story()
        state.told.catch(() => {}).finally(() => (state.isOver = true))
      })
      while (!state.isOver) await keepAppointment()
      await state.told
    } finally {
      runningClock = undefined
      Date.now = real.date
      performance.now = real.monotonic
      Math.random = real.random
    }
  }

  return {
    world,
    clock,
    after,
    play,
    /** Time stands still while real work, such as a query, is under way. */
    standStill<T>(work: Promise<T>) {
      outside = Promise.allSettled([outside, work])
      return work
    },
  }
}

export type Timeline = ReturnType<typeof createTimeline>
