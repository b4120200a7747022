import * as fs from 'node:fs'
import { join } from 'node:path'

/** WASI's EIO. */
const IO_ERROR = 29

/** Returns a WASI error number, which is 0 for success. */
export function flush(descriptor: number): number {
  try {
    fs.fsyncSync(descriptor)
    return 0
  } catch {
    // Not every system can flush a folder.
    return fs.fstatSync(descriptor).isDirectory() ? 0 : IO_ERROR
  }
}

export function flushPath(path: string): void {
  const descriptor = fs.openSync(path, fs.statSync(path).isDirectory() ? 'r' : 'r+')
  const status = flush(descriptor)
  fs.closeSync(descriptor)
  if (status !== 0) throw new Error(`${path} could not be written to disk.`)
}

export function flushTree(folder: string): void {
  for (const name of fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }))
    flushPath(join(folder, name))
  flushPath(folder)
}
