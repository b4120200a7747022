import { createReadStream } from 'node:fs'
import { UsageError } from './exit-codes.ts'

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
  ENOSPC: 'the disk is full',
}

export function causeOf(error: unknown): string {
  const { code = '', message } = error as NodeJS.ErrnoException
  return CAUSES[code] ?? message
}

export function nameOfInput(path: string): string {
  return path === '-' ? 'standard input' : path
}

/** A file, or standard input for "-". Reading stops once there is more than `mostBytes`. */
export async function readInput(path: string, mostBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = []
  let size = 0
  try {
    for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
      chunks.push(chunk)
      size += chunk.length
      if (size > mostBytes) break
    }
  } catch (error) {
    throw new UsageError(`${nameOfInput(path)} cannot be read: ${causeOf(error)}.`)
  }
  return Buffer.concat(chunks)
}
