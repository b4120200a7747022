import { setTimeout as wait } from 'node:timers/promises'
import { Worker } from 'node:worker_threads'
import type { Logger } from 'pino'
import { packagePath } from '../../../package-root.ts'
import { reasonOf } from '../../../reason.ts'
import type { EngineOptions, FromThread, ToThread } from './messages.ts'
import { EmbeddedSocket } from './socket.ts'

export interface Supervisor {
  /** While the database is down, the socket closes at once. */
  openSocket: () => EmbeddedSocket
  stop(): Promise<void>
}

interface Thread extends Supervisor {
  /** Resolves to the reason. */
  ended: Promise<string>
}

/** Each start takes about a second of CPU time, so they are spaced out while the disk stays full. */
const RESTART_AFTER_MS = [0, 1000, 2000]
const LONGEST_WAIT_MS = 5000

async function startThread(options: EngineOptions): Promise<Thread> {
  const worker = new Worker(packagePath('dist/apps/core/store/db/embedded/thread.js'), {
    workerData: options,
    execArgv: [],
    // Enough that Postgres's own limit comes first, and a deeply nested value fails only its statement.
    resourceLimits: { stackSizeMb: 64 },
  })
  const sockets = new Map<number, EmbeddedSocket>()
  let opened = 0
  let hasEnded = false
  let reason = 'its thread ended'

  function tell(message: ToThread): void {
    worker.postMessage(message, message.kind === 'query' ? [message.bytes.buffer] : [])
  }

  function openSocket(): EmbeddedSocket {
    const connection = ++opened
    const socket = new EmbeddedSocket((bytes) => tell({ kind: 'query', connection, bytes }))
    sockets.set(connection, socket)
    socket.once('close', () => {
      sockets.delete(connection)
      tell({ kind: 'disconnect', connection })
    })
    if (hasEnded) socket.destroy()
    return socket
  }

  worker.on('error', (error) => (reason = reasonOf(error)))
  const ended = new Promise<string>((resolve) => {
    worker.once('exit', () => {
      hasEnded = true
      for (const socket of sockets.values()) socket.destroy()
      resolve(reason)
    })
  })
  await new Promise<void>((resolve, reject) => {
    worker.on('message', (message: FromThread) => {
      if (message.kind === 'answer') sockets.get(message.connection)?.push(Buffer.from(message.bytes.buffer))
      else if (message.kind === 'crashed') reason = message.reason
      else resolve()
    })
    worker.once('exit', () => reject(new Error(reason)))
  })

  async function stop(): Promise<void> {
    tell({ kind: 'stop' })
    await ended
  }
  return { openSocket, ended, stop }
}

/** Runs PGlite in a thread, and starts it again after a crash, as a Postgres server does with its processes. */
export async function superviseEngine(options: EngineOptions, log: Logger): Promise<Supervisor> {
  const stopping = new AbortController()
  const { signal } = stopping
  let thread = await startThread(options)

  async function restart(): Promise<void> {
    for (let tries = 0; ; tries++) {
      await wait(RESTART_AFTER_MS[tries] ?? LONGEST_WAIT_MS, undefined, { signal }).catch(() => {})
      if (signal.aborted) return
      try {
        thread = await startThread(options)
        return log.info('The embedded database runs again.')
      } catch (error) {
        log.warn({ reason: reasonOf(error) }, 'The embedded database cannot start yet.')
      }
    }
  }

  let restarting: Promise<void> | undefined
  async function watch(): Promise<void> {
    while (!signal.aborted) {
      const reason = await thread.ended
      if (signal.aborted) return
      // A database in memory would come back empty.
      if (options.dataDir === undefined) return log.fatal({ reason }, 'The embedded database stopped.')
      log.error({ reason }, 'The embedded database stopped, and will be started again.')
      await (restarting = restart())
    }
  }
  void watch()

  return {
    openSocket: () => thread.openSocket(),
    async stop() {
      stopping.abort()
      await restarting
      await thread.stop()
    },
  }
}
