import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { RequestError } from '../../../request-error.ts'

/** The Postgres inside PGlite. Another major version cannot read its files, so an upgrade must move them. */
export const POSTGRES_MAJOR = '19'

/** Where Postgres keeps its files. The folder exists only once it is complete. */
export function clusterFolder(dataDir: string): string {
  return join(dataDir, 'postgres')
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
