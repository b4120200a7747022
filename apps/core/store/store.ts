import type { Clock } from '../clock.ts'
import type { TurnQueue } from '../queue/turn-queue.ts'
import type { Database } from './db/database.ts'

/** What an operation needs to change stored work and to wake the lanes that it concerns. */
export interface Store {
  database: Database
  queue: TurnQueue
  clock: Clock
}
