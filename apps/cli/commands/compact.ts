import { pino } from 'pino'
import { steadyClock } from '../../core/clock.ts'
import { localQueue } from '../../core/queue/local-queue.ts'
import { reasonOf } from '../../core/reason.ts'
import { RequestError } from '../../core/request-error.ts'
import { storedBodyBytes } from '../../core/store/bodies/bodies.ts'
import { removeRetiredBases } from '../../core/store/bodies/deltas/retired-bases.ts'
import { compactAllVersions } from '../../core/store/bodies/deltas/versions.ts'
import type { Database } from '../../core/store/db/database.ts'
import { rewriteDatabase } from '../../core/store/db/embedded/rewrite.ts'
import { openDatabase } from '../../core/store/db/open.ts'
import { purgeDeletedJobs } from '../../core/store/retention/retention.ts'
import { figure } from '../../core/words.ts'
import { checkHasDatabase, folderError, folderSettings } from '../data-folder.ts'
import { EXIT } from '../exit-codes.ts'

/** The log names the cause when a full disk stops the database. */
const log = pino({ level: 'error' }, process.stderr)

const REPORT_EVERY = 1000

function megabytes(bytes: number): string {
  return `${figure(Math.round(bytes / 100_000) / 10)} MB`
}

async function compactBodies(database: Database): Promise<void> {
  const before = await storedBodyBytes(database)
  await compactAllVersions(database, (done) => {
    if (done % REPORT_EVERY === 0) console.error(`Looked at ${figure(done)} snapshots…`)
  })
  const after = await storedBodyBytes(database)
  const saved = megabytes(Math.max(0, before - after))
  console.error(`Bodies took ${megabytes(before)}, and now take ${megabytes(after)}: ${saved} saved.`)
}

/** A deleted job's rows stay until a worker removes them, and the service may have been stopped before that. */
async function finishDeletions(database: Database): Promise<void> {
  while ((await database.prisma.job.count({ where: { deletedAt: { not: null } } })) > 0)
    await purgeDeletedJobs({ database, queue: localQueue(), clock: steadyClock() })
  await removeRetiredBases(database)
}

async function compactFolder(dataDir: string): Promise<void> {
  checkHasDatabase(dataDir)
  try {
    const database = await openDatabase({ databaseUrl: undefined, dataDir, log })
    await finishDeletions(database)
      .then(() => compactBodies(database))
      .finally(() => database.close())
    await rewriteDatabase(dataDir, log)
  } catch (error) {
    throw folderError(error, dataDir)
  }
  console.error(`Rewrote ${dataDir}. Its files no longer hold what was deleted.`)
}

async function compactPostgres(databaseUrl: string): Promise<void> {
  const database = await openDatabase({ databaseUrl, dataDir: undefined, log })
  try {
    await compactBodies(database)
  } catch (error) {
    const advice = 'What was done so far is kept: fix the cause, and run it again.'
    throw new RequestError('unavailable', `Compacting failed (${reasonOf(error)}). ${advice}`)
  } finally {
    await database.close()
  }
  console.error(
    'Postgres uses the freed space again. To give it back to the disk, stop the service and run VACUUM FULL bodies.\n' +
      "Deleted text is still in the server's files: docs/personal-data.md says how to remove it.",
  )
}

export async function compact(): Promise<number> {
  const { dataDir, databaseUrl } = folderSettings()
  await (databaseUrl === undefined ? compactFolder(dataDir) : compactPostgres(databaseUrl))
  return EXIT.completed
}
