import { createHash } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { packagePath } from '../core/package-root.ts'

const FOLDERS = ['dist/apps/core/reading', 'dist/apps/core/politeness']
const FILES = ['dist/apps/core/text.js', 'dist/apps/core/json.js']

let version: string | undefined

/**
 * A digest of the code that reads pages, and of the versions of our libraries. What other code read is read again
 * from its snapshot. A number raised by hand would sooner or later be forgotten.
 */
export function readerVersion(): string {
  if (version) return version
  const inFolders = FOLDERS.flatMap((folder) =>
    readdirSync(packagePath(folder), { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
  )
  const hash = createHash('sha256')
  for (const file of [...FILES, ...inFolders.filter((name) => name.endsWith('.js')).toSorted()])
    hash.update(readFileSync(packagePath(file)))
  hash.update(JSON.stringify(JSON.parse(readFileSync(packagePath('package.json'), 'utf8')).dependencies))
  return (version = hash.digest('hex').slice(0, 8))
}
