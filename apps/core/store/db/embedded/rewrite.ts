import { lstatSync, mkdirSync, renameSync } from 'node:fs'
import type { Logger } from 'pino'
import { refuse } from '../../../request-error.ts'
import { copyDatabase } from '../copy-database.ts'
import { flushPath } from './flush.ts'
import { clusterFolder, endRewrite, rewriteFolder, retiredFolder } from './folder.ts'
import { lockFolder } from './lock.ts'
import { startUnlocked } from './start.ts'

async function copyCluster(from: string, to: string, log: Logger): Promise<void> {
  const source = await startUnlocked({ dataDir: from, imageCache: undefined }, log)
  try {
    const target = await startUnlocked({ dataDir: to, imageCache: undefined }, log)
    await copyDatabase(source.pool, target.pool).finally(() => target.stop())
  } finally {
    await source.stop()
  }
}

/**
 * Replaces the database with a copy of its rows. VACUUM FULL would leave deleted values in the write-ahead log and
 * in the planner's statistics, while a new database has never held them.
 */
export async function rewriteDatabase(dataDir: string, log: Logger): Promise<void> {
  const unlock = await lockFolder(dataDir)
  try {
    endRewrite(dataDir)
    if (lstatSync(clusterFolder(dataDir)).isSymbolicLink())
      refuse(`${clusterFolder(dataDir)} is a link, so its old files would stay. Put the folder itself there.`)
    const scratch = rewriteFolder(dataDir)
    mkdirSync(scratch, { mode: 0o700 })
    await copyCluster(dataDir, scratch, log)
    renameSync(clusterFolder(dataDir), retiredFolder(dataDir))
    renameSync(clusterFolder(scratch), clusterFolder(dataDir))
    flushPath(dataDir)
  } finally {
    try {
      endRewrite(dataDir)
    } finally {
      await unlock()
    }
  }
}
