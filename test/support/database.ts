import { readFileSync } from 'node:fs'
import { pino } from 'pino'
import { packagePath } from '../../apps/core/package-root.ts'
import { openDatabase } from '../../apps/core/store/db/open.ts'

export const silentLog = pino({ level: 'silent' })

const { dependencies } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'))
const imageCache = packagePath(`node_modules/.cache/pglite-${dependencies['@electric-sql/pglite']}.tar`)

/** An embedded database in memory, migrated and empty. Close it when done. */
export function openTestDatabase() {
  return openDatabase({ databaseUrl: undefined, dataDir: undefined, imageCache, log: silentLog })
}
