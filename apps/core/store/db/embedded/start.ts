import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import pg from 'pg'
import type { Logger } from 'pino'
import { packagePath } from '../../../package-root.ts'
import { RequestError } from '../../../request-error.ts'
import { checkCluster } from './folder.ts'
import { lockFolder, type Unlock } from './lock.ts'
import type { EngineOptions, FromThread, ToThread } from './messages.ts'
import { EmbeddedSocket } from './socket.ts'
import { scheduleUpkeep } from './upkeep.ts'

export interface Embedded {
  pool: pg.Pool
  stop(): Promise<void>
}

/** Several, though they share one session, so that the thread finds its next query already waiting. */
const CONNECTIONS = 8

function tell(thread: Worker, message: ToThread): void {
  thread.postMessage(message, message.kind === 'query' ? [message.bytes.buffer] : [])
}

function poolOver(thread: Worker, log: Logger): pg.Pool {
  const sockets = new Map<number, EmbeddedSocket>()
  let opened = 0
  let hasExited = false

  function openSocket(): EmbeddedSocket {
    const connection = ++opened
    const socket = new EmbeddedSocket((bytes) => tell(thread, { kind: 'query', connection, bytes }))
    sockets.set(connection, socket)
    socket.once('close', () => {
      sockets.delete(connection)
      tell(thread, { kind: 'disconnect', connection })
    })
    if (hasExited) socket.destroy()
    return socket
  }

  thread.on('message', (message: FromThread) => {
    if (message.kind === 'answer') sockets.get(message.connection)?.push(Buffer.from(message.bytes.buffer))
  })
  thread.on('error', (error) =>
    log.fatal({ err: error }, 'The embedded database stopped. Restart Treadlight.'),
  )
  thread.once('exit', () => {
    hasExited = true
    for (const socket of sockets.values()) socket.destroy()
  })

  // User and TLS are given so that PGUSER and PGSSLMODE, meant for some other server, do not apply.
  const pool = new pg.Pool({
    stream: openSocket,
    user: 'postgres',
    ssl: false,
    max: CONNECTIONS,
    idleTimeoutMillis: 0,
  })
  // An error with no listener ends the process. The query under way is rejected with it as well.
  pool.on('error', () => {})
  pool.on('connect', (client) => client.on('error', () => {}))
  return pool
}

async function startThread(options: EngineOptions, log: Logger): Promise<Embedded> {
  const thread = new Worker(packagePath('dist/apps/core/store/db/embedded/thread.js'), {
    workerData: options,
    execArgv: [],
  })
  const exited = new Promise((resolve) => thread.once('exit', resolve))
  await once(thread, 'message')
  const pool = poolOver(thread, log)
  const stopUpkeep = scheduleUpkeep(pool, log)
  return {
    pool,
    async stop() {
      await stopUpkeep()
      await pool.end()
      tell(thread, { kind: 'stop' })
      await exited
    },
  }
}

/** Starts PGlite in a thread of its own, behind an ordinary pool. */
export async function startEmbedded(options: EngineOptions, log: Logger): Promise<Embedded> {
  const { dataDir } = options
  if (dataDir === undefined) return startThread(options, log)
  let unlock: Unlock | undefined
  try {
    unlock = await lockFolder(dataDir)
    checkCluster(dataDir)
    const embedded = await startThread(options, log)
    return { pool: embedded.pool, stop: () => embedded.stop().finally(unlock) }
  } catch (error) {
    await unlock?.()
    if (error instanceof RequestError) throw error
    const detail = error instanceof Error ? error.message : JSON.stringify(error)
    throw new RequestError(
      'unavailable',
      `The embedded database in ${dataDir} cannot be opened (${detail}). ` +
        'TREADLIGHT_DATA_DIR must name a folder on a local disk that this user can write to, with space left.',
    )
  }
}
