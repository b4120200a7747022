import { reasonOf } from '../core/reason.ts'
import { RequestError } from '../core/request-error.ts'
import type { Settings } from '../core/settings.ts'
import { hasCluster } from '../core/store/db/embedded/folder.ts'
import { readSettings } from '../service/read-settings.ts'
import { UsageError } from './exit-codes.ts'

/** For a command that copies the data folder. It starts no API, so where that would listen does not matter. */
export function folderSettings(): Settings {
  return readSettings({ ...process.env, TREADLIGHT_BIND: '' }, 'serve').settings
}

export function checkHasDatabase(dataDir: string): void {
  if (hasCluster(dataDir)) return
  throw new UsageError(`There is no embedded database in ${dataDir}. Set TREADLIGHT_DATA_DIR to its folder.`)
}

export function folderError(error: unknown, dataDir: string): RequestError {
  if (!(error instanceof RequestError)) {
    return new RequestError(
      'unavailable',
      `The copy failed (${reasonOf(error)}). ${dataDir} is as it was: fix the cause, and try again.`,
    )
  }
  if (!error.message.includes('is in use')) return error
  return new RequestError(
    'conflict',
    `The data folder ${dataDir} is in use. Stop the service, then try again.`,
  )
}
