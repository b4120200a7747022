import type { TurnQueue } from '../../../apps/core/queue/turn-queue.ts'
import type { Database, Sql } from '../../../apps/core/store/db/database.ts'
import type { PrismaClient } from '../../../apps/core/store/db/generated/client.ts'
import type { World } from './world.ts'

/** One process's connection to the database. */
export interface Line {
  /** The error that a statement meets now, if any. */
  errorFor(statement: string): Error | undefined
  /** Asked once for each statement or transaction that has taken effect. */
  losesAnswer(isTransaction: boolean): boolean
  onTransaction?(stage: 'commit' | 'committed'): void
}

export const broken = () => Object.assign(new Error('read ECONNRESET'), { code: 'ECONNRESET' })

/** Notes the moment at which a hold or a wall became known to everyone. */
async function noteRecorded({ database, web, timeline }: World) {
  for (const seen of web.log) {
    if (seen.recordedAt !== undefined || !(seen.isWall || seen.retryAfterMs > 0)) continue
    const { rowCount } = await database.pool.query(
      'SELECT 1 FROM requests WHERE host = $1 AND started_at = $2 AND http_status IS NOT NULL',
      [seen.host, new Date(seen.start)],
    )
    if (rowCount) seen.recordedAt = timeline.clock.now()
  }
}

/** The real database, with some virtual milliseconds of latency. It is one session, so a transaction takes no time. */
export function databaseOver(line: Line, world: World): Database {
  const { database, timeline, dice, tally } = world
  const travel = () => timeline.clock.sleep(dice.chance(0.03) ? dice.between(20, 120) : dice.between(1, 8))

  function check(statement: string) {
    const error = line.errorFor(statement)
    if (error) throw error
  }

  const checked = <S extends Sql>(sql: S): S => ({
    ...sql,
    query: async (text, values) => (check(text), sql.query(world.rewrite(text), values)),
  })

  async function call<T>(isTransaction: boolean, work: () => Promise<T>) {
    await travel()
    check(isTransaction ? 'BEGIN' : '')
    tally.statements++
    const result = await timeline.standStill(work())
    if (isTransaction) line.onTransaction?.('committed')
    const isLost = line.losesAnswer(isTransaction)
    await travel()
    if (isLost) throw broken()
    return result
  }

  function transaction<T>(work: () => Promise<T>) {
    line.onTransaction?.('commit')
    return call(true, async () => {
      const result = await work()
      await noteRecorded(world)
      return result
    })
  }

  const prisma = (database.prisma as PrismaClient).$extends({
    query: { $allOperations: ({ args, query }) => call(false, async () => query(args)) },
  })
  return {
    ...database,
    prisma: prisma as never,
    query: (text, values) => call(false, () => checked(database).query(text, values)),
    transaction: (work) => transaction(() => database.transaction((db) => work(checked(db)))),
    sqlTransaction: (work) => transaction(() => database.sqlTransaction((sql) => work(checked(sql)))),
  }
}

/** The worst that a queue may do: it loses, doubles and delays wake-ups, and hands one lane to several workers. */
export function carelessQueue({ timeline, dice, workers, weather }: World): TurnQueue {
  function deliver(lane: string) {
    const ready = workers.filter((worker) => !worker.isDead && !worker.isStopping)
    if (ready.length === 0) return
    const worker = dice.pick(ready)
    timeline.after(dice.between(1, dice.chance(0.1) ? 3000 : 20), worker, () => worker.startTurn(lane))
  }

  return {
    async wake(lanes) {
      for (const lane of lanes.toSorted()) {
        if (dice.chance(weather.lostWakeUps)) continue
        deliver(lane)
        if (dice.chance(0.2)) deliver(lane)
      }
    },
    waiting: async () => 0,
    consume: () => async () => {},
    close: async () => {},
  }
}
