import pg from 'pg'
import type { Logger } from 'pino'
import { reasonOf } from '../../../reason.ts'
import { RequestError } from '../../../request-error.ts'
import { checkCluster, endRewrite } from './folder.ts'
import { lockFolder, type Unlock } from './lock.ts'
import type { EngineOptions } from './messages.ts'
import { superviseEngine } from './supervisor.ts'
import { scheduleUpkeep } from './upkeep.ts'

export interface Embedded {
  pool: pg.Pool
  stop(): Promise<void>
}

/** Several, though they share one session, so that the thread finds its next query already waiting. */
const CONNECTIONS = 8

/** The caller holds the folder's lock. */
export async function startUnlocked(options: EngineOptions, log: Logger): Promise<Embedded> {
  const engine = await superviseEngine(options, log)
  // User and TLS are given so that PGUSER and PGSSLMODE, meant for some other server, do not apply.
  const pool = new pg.Pool({
    stream: engine.openSocket,
    user: 'postgres',
    ssl: false,
    max: CONNECTIONS,
    idleTimeoutMillis: 0,
  })
  // An error with no listener ends the process. The query under way is rejected with it as well.
  pool.on('error', () => {})
  pool.on('connect', (client) => client.on('error', () => {}))
  const stopUpkeep = scheduleUpkeep(pool, log)
  return {
    pool,
    async stop() {
      await stopUpkeep()
      await pool.end()
      await engine.stop()
    },
  }
}

/** Starts PGlite in a thread of its own, behind an ordinary pool. */
export async function startEmbedded(options: EngineOptions, log: Logger): Promise<Embedded> {
  const { dataDir } = options
  if (dataDir === undefined) return startUnlocked(options, log)
  let unlock: Unlock | undefined
  try {
    unlock = await lockFolder(dataDir)
    endRewrite(dataDir)
    checkCluster(dataDir)
    const embedded = await startUnlocked(options, log)
    return { pool: embedded.pool, stop: () => embedded.stop().finally(unlock) }
  } catch (error) {
    await unlock?.()
    if (error instanceof RequestError) throw error
    throw new RequestError(
      'unavailable',
      `The embedded database in ${dataDir} cannot be opened (${reasonOf(error)}). ` +
        'TREADLIGHT_DATA_DIR must name a folder on a local disk that this user can write to, with space left. ' +
        'If its files are damaged, restore a backup.',
    )
  }
}
