import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { RequestError } from '../../../request-error.ts'

/** The Postgres inside PGlite. Another major version cannot read its files, so an upgrade must move them. */
export const POSTGRES_MAJOR = '19'

/** Where Postgres keeps its files. The folder exists only once it is complete. */
export function clusterFolder(dataDir: string): string {
  return join(dataDir, 'postgres')
}

/** Where a rewrite builds the new database. */
export function rewriteFolder(dataDir: string): string {
  return join(dataDir, 'postgres.rewrite')
}

/** Where a rewrite moves the old database, just before the new one takes its place. */
export function retiredFolder(dataDir: string): string {
  return join(dataDir, 'postgres.retired')
}

export function hasCluster(dataDir: string): boolean {
  return existsSync(clusterFolder(dataDir)) || existsSync(retiredFolder(dataDir))
}

/** Leaves one whole database, the old or the new, wherever a rewrite stopped. The caller holds the lock. */
export function endRewrite(dataDir: string): void {
  const [folder, retired] = [clusterFolder(dataDir), retiredFolder(dataDir)]
  if (!existsSync(folder) && existsSync(retired)) renameSync(retired, folder)
  for (const leftover of [retired, rewriteFolder(dataDir)]) rmSync(leftover, { recursive: true, force: true })
}

export function checkCluster(dataDir: string): void {
  const folder = clusterFolder(dataDir)
  if (!existsSync(folder)) return
  const versionFile = join(folder, 'PG_VERSION')
  if (!existsSync(versionFile)) {
    throw new RequestError(
      'invalid',
      `${folder} holds no database. Move it elsewhere, or set TREADLIGHT_DATA_DIR to another folder.`,
    )
  }
  const version = readFileSync(versionFile, 'utf8').trim()
  if (version === POSTGRES_MAJOR) return
  throw new RequestError(
    'conflict',
    `The database in ${folder} was written by Postgres ${version}, and this Treadlight embeds Postgres ${POSTGRES_MAJOR}. ` +
      'Open it with the version of Treadlight that wrote it, or set TREADLIGHT_DATA_DIR to another folder.',
  )
}
