import { parentPort, Worker } from 'node:worker_threads'
import { TooComplex } from '../html/limits.ts'
import { setHeapFlags, YOUNG_GENERATION_MB, youngCollector } from './heap.ts'

type Operations<Self> = { [Name in keyof Self]: (...parameters: never[]) => unknown }

export type CallOutcome<Value> = { kind: 'done'; value: Value } | { kind: 'out_of_time' | 'out_of_memory' }

/** Whom a call is made for, such as a job's id. */
export type Owner = string | null | undefined

export interface ThreadPool<Served extends Operations<Served>> {
  /**
   * The parameters are copied. Rejects if the operation throws, a thread cannot start or the pool is closed.
   * Owners are served round-robin, so that one's backlog does not hold up the others.
   */
  call<Name extends keyof Served>(
    name: Name,
    parameters: Parameters<Served[Name]>,
    timeLimitMs: number,
    owner?: Owner,
  ): Promise<CallOutcome<Awaited<ReturnType<Served[Name]>>>>
  /** How long calls wait for a thread just now. */
  queuedMs(): number
  close(): Promise<void>
}

type Reply =
  | { kind: 'ready' }
  | { kind: 'done'; value: never }
  | { kind: 'threw'; error: unknown }
  | { kind: 'too_complex'; message: string }

interface Call {
  message: { name: PropertyKey; parameters: unknown[] }
  owner: Owner
  queuedAt: number
  timeLeftMs: number
  resolve(outcome: CallOutcome<never>): void
  reject(error: unknown): void
}

interface Thread {
  worker: Worker
  ready: boolean
  /** In the order sent, which is the order answered: the first is the one that is running. */
  calls: Call[]
}

/** A thread has its next calls at hand, so that it never waits for a busy main thread. */
const CALLS_PER_THREAD = 4
/** Time is counted in ticks, so that a process that was frozen or blocked does not blame the running call. */
const TICK_MS = 100

/** Answers a pool's calls, one at a time. For the file that its threads run. */
export function serveCalls<Served extends Operations<Served>>(operations: Served): void {
  const port = parentPort
  if (!port) throw new Error('This file is for worker threads.')
  const collectIfDue = youngCollector()
  let last = Promise.resolve()
  port.on('message', ({ name, parameters }: { name: keyof Served; parameters: never[] }) => {
    last = last
      .then(async () => {
        try {
          port.postMessage({ kind: 'done', value: await operations[name](...parameters) })
        } catch (error) {
          // An error loses its class on the way to another thread.
          const isLimit = error instanceof TooComplex
          port.postMessage(
            isLimit ? { kind: 'too_complex', message: error.message } : { kind: 'threw', error },
          )
        }
      })
      .then(collectIfDue)
  })
  port.postMessage({ kind: 'ready' })
}

/** Threads start when they are needed. A call that overruns its time or memory ends its thread, and fails alone. */
export function createThreadPool<Served extends Operations<Served>>(options: {
  file: string
  threads: number
  memoryLimitMb: number
}): ThreadPool<Served> {
  const threads = new Set<Thread>()
  /** In the order of the round. */
  const waiting = new Map<Owner, Call[]>()
  let ticker: NodeJS.Timeout | undefined
  let closed = false

  function queueOf(owner: Owner): Call[] {
    return waiting.get(owner) ?? waiting.set(owner, []).get(owner)!
  }

  function nextCall(): Call {
    const [owner, calls] = waiting.entries().next().value!
    waiting.delete(owner)
    if (calls.length > 1) waiting.set(owner, calls)
    return calls.shift()!
  }

  function start(): Thread {
    setHeapFlags()
    const resourceLimits = {
      maxOldGenerationSizeMb: options.memoryLimitMb,
      maxYoungGenerationSizeMb: YOUNG_GENERATION_MB,
    }
    const worker = new Worker(options.file, { resourceLimits, execArgv: [] })
    const thread: Thread = { worker, ready: false, calls: [] }
    let cause = new Error('A reading thread ended unexpectedly.')
    worker.on('message', (reply: Reply) => receive(thread, reply))
    worker.on('error', (error) => (cause = error))
    // Replies that were sent before the error have all arrived by the exit.
    worker.on('exit', () => {
      const outOfMemory = thread.ready && 'code' in cause && cause.code === 'ERR_WORKER_OUT_OF_MEMORY'
      retire(thread, (call) => (outOfMemory ? call.resolve({ kind: 'out_of_memory' }) : call.reject(cause)))
    })
    threads.add(thread)
    return thread
  }

  function receive(thread: Thread, reply: Reply): void {
    thread.ready = true
    if (reply.kind === 'done') thread.calls.shift()?.resolve(reply)
    if (reply.kind === 'threw') thread.calls.shift()?.reject(reply.error)
    if (reply.kind === 'too_complex') thread.calls.shift()?.reject(new TooComplex(reply.message))
    dispatch()
    if (thread.calls.length === 0 && threads.has(thread)) thread.worker.unref()
  }

  function retire(thread: Thread, failRunning: (call: Call) => void): void {
    if (!threads.delete(thread)) return
    const [running, ...behind] = thread.calls.splice(0)
    if (running) failRunning(running)
    for (const call of behind.toReversed()) queueOf(call.owner).unshift(call)
    void thread.worker.terminate()
    dispatch()
  }

  function tick(): void {
    const busy = [...threads].filter((thread) => thread.calls.length > 0)
    for (const thread of busy.filter(({ ready }) => ready)) {
      const running = thread.calls[0]!
      running.timeLeftMs -= TICK_MS
      if (running.timeLeftMs < 0) retire(thread, (call) => call.resolve({ kind: 'out_of_time' }))
    }
    if (busy.length > 0) return
    clearInterval(ticker)
    ticker = undefined
  }

  function threadWithRoom(): Thread | undefined {
    let best: Thread | undefined
    for (const thread of threads) {
      if (thread.calls.length < (best?.calls.length ?? CALLS_PER_THREAD)) best = thread
    }
    return best?.calls.length !== 0 && threads.size < options.threads ? start() : best
  }

  function dispatch(): void {
    while (waiting.size > 0) {
      const thread = threadWithRoom()
      if (!thread) return
      const call = nextCall()
      try {
        thread.worker.postMessage(call.message)
      } catch (error) {
        call.reject(error)
        continue
      }
      if (thread.calls.push(call) === 1) thread.worker.ref()
      ticker ??= setInterval(tick, TICK_MS).unref()
    }
  }

  return {
    call(name, parameters, timeLimitMs, owner) {
      if (closed) return Promise.reject(new Error('The reader is closed.'))
      return new Promise((resolve, reject) => {
        queueOf(owner).push({
          message: { name, parameters },
          owner,
          queuedAt: performance.now(),
          timeLeftMs: timeLimitMs,
          resolve,
          reject,
        })
        dispatch()
      })
    },

    queuedMs() {
      const next = waiting.values().next().value?.[0]
      return next ? performance.now() - next.queuedAt : 0
    },

    async close() {
      closed = true
      clearInterval(ticker)
      const ending = [...threads]
      threads.clear()
      const unanswered = [
        ...ending.flatMap((thread) => thread.calls.splice(0)),
        ...[...waiting.values()].flat(),
      ]
      waiting.clear()
      for (const call of unanswered) call.reject(new Error('The reader is closed.'))
      await Promise.all(ending.map((thread) => thread.worker.terminate()))
    },
  }
}
