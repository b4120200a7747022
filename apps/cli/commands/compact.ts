import { pino } from 'pino'
import { steadyClock } from '../../core/clock.ts'
import { localQueue } from '../../core/queue/local-queue.ts'
import { rewriteDatabase } from '../../core/store/db/embedded/rewrite.ts'
import { openDatabase } from '../../core/store/db/open.ts'
import { purgeDeletedJobs } from '../../core/store/retention/retention.ts'
import { checkHasDatabase, folderError, folderSettings } from '../data-folder.ts'
import { EXIT, UsageError } from '../exit-codes.ts'

/** The log names the cause when a full disk stops the database. */
const log = pino({ level: 'error' }, process.stderr)

/** A deleted job's rows stay until a worker removes them, and the service may have been stopped before that. */
async function finishDeletions(dataDir: string): Promise<void> {
  const database = await openDatabase({ databaseUrl: undefined, dataDir, log })
  try {
    while ((await database.prisma.job.count({ where: { deletedAt: { not: null } } })) > 0)
      await purgeDeletedJobs({ database, queue: localQueue(), clock: steadyClock() })
  } finally {
    await database.close()
  }
}

export async function compact(): Promise<number> {
  const { dataDir, databaseUrl } = folderSettings()
  if (databaseUrl !== undefined)
    throw new UsageError('This command is for the embedded database, and DATABASE_URL is set. Unset it.')
  checkHasDatabase(dataDir)
  try {
    await finishDeletions(dataDir)
    await rewriteDatabase(dataDir, log)
  } catch (error) {
    throw folderError(error, dataDir)
  }
  console.error(`Rewrote ${dataDir}. Its files no longer hold what was deleted.`)
  return EXIT.completed
}
