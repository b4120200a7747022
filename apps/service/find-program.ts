import { accessSync, constants, statSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import type { Environment } from './variables.ts'

const CHROMIUM_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome']

const MAC_BROWSERS = [
  'Applications/Chromium.app/Contents/MacOS/Chromium',
  'Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
]

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    return false
  }
}

export function findOnPath(name: string, env: Environment): string | undefined {
  const folders = (env.PATH ?? '').split(delimiter).filter(Boolean)
  return folders.map((folder) => join(folder, name)).find(isProgram)
}

export function findChromium(env: Environment): string | undefined {
  const onPath = CHROMIUM_NAMES.map((name) => findOnPath(name, env)).find(Boolean)
  const roots = env.HOME ? ['/', env.HOME] : ['/']
  return onPath ?? roots.flatMap((root) => MAC_BROWSERS.map((path) => join(root, path))).find(isProgram)
}
