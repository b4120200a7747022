import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

function findRoot(folder: string): string {
  if (existsSync(join(folder, 'package.json'))) return folder
  if (dirname(folder) === folder) throw new Error("Treadlight's package.json is missing.")
  return findRoot(dirname(folder))
}

const root = findRoot(dirname(fileURLToPath(import.meta.url)))

/** A path inside the package, the same whether this file runs as source or from `dist`. */
export function packagePath(...parts: string[]): string {
  return join(root, ...parts)
}

const manifest: { version: string } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'))

export const VERSION = manifest.version
