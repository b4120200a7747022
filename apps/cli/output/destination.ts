import { randomUUID } from 'node:crypto'
import { accessSync, constants, createWriteStream, realpathSync, statSync } from 'node:fs'
import { chmod, rename, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import type { ExportFormat } from '../../core/exports/formats.ts'
import { RequestError } from '../../core/request-error.ts'
import { UsageError } from '../exit-codes.ts'
import { causeOf } from '../files.ts'

export type Chunks = AsyncIterable<string | Uint8Array> | Iterable<string>

export interface OutputFlags {
  out?: string
  format?: ExportFormat
}

export interface Output {
  /** Undefined for stdout. */
  path: string | undefined
  format: ExportFormat
}

function formatOf(path = ''): ExportFormat {
  if (/\.csv$/i.test(path)) return 'csv'
  if (/\.warc\.gz$/i.test(path)) return 'warc'
  const misleading = /\.(?:xlsx?|ods|tsv|json|xml|warc|gz|zip|parquet)$/i.exec(path)?.[0]
  if (!misleading) return 'jsonl'
  throw new UsageError(
    `--out cannot write ${misleading}. End the name in .jsonl, .csv or .warc.gz, or give --format.`,
  )
}

function checkWritable(path: string): void {
  try {
    const existing = statSync(path, { throwIfNoEntry: false })
    if (existing?.isDirectory() || /[/\\]$/.test(path)) throw new Error('it is a folder')
    if (existing) accessSync(path, constants.W_OK)
    if (!existing || existing.isFile()) accessSync(dirname(path), constants.W_OK)
  } catch (error) {
    throw new UsageError(`${path} cannot be written: ${causeOf(error)}.`)
  }
}

/** Checked before any work, so that a long crawl does not end at a mistyped folder. */
export function outputOf(flags: OutputFlags): Output {
  const path = flags.out === '-' || flags.out === '/dev/stdout' ? undefined : flags.out
  if (path === '') throw new UsageError('--out is empty. Give it the name of a file.')
  const format = flags.format ?? formatOf(path)
  if (path !== undefined) checkWritable(path)
  else if (format === 'warc' && process.stdout.isTTY) {
    throw new UsageError('WARC is not text. Give --out FILE.warc.gz, or pipe it to a program.')
  }
  return { path, format }
}

/** An earlier file stays as it is until the new one is whole. */
async function replaceFile(path: string, chunks: Chunks): Promise<void> {
  const existing = statSync(path, { throwIfNoEntry: false })
  if (existing && !existing.isFile()) return pipeline(chunks, createWriteStream(path))
  const target = existing ? realpathSync(path) : path
  const draft = join(dirname(target), `.treadlight-${randomUUID()}`)
  try {
    await pipeline(chunks, createWriteStream(draft, { mode: existing?.mode }))
    if (existing) await chmod(draft, existing.mode)
    await rename(draft, target)
  } finally {
    await rm(draft, { force: true })
  }
}

async function writeStdout(chunks: Chunks): Promise<void> {
  for await (const chunk of chunks) {
    const error = await new Promise<Error | null | undefined>((resolve) =>
      process.stdout.write(chunk, resolve),
    )
    if (error) throw error
  }
}

/** A reader that has seen enough, as `head` does, is no error. */
export async function write(chunks: Chunks, path?: string): Promise<void> {
  try {
    await (path === undefined ? writeStdout(chunks) : replaceFile(path, chunks))
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException
    if (code === 'EPIPE') return
    if (!syscall) throw error
    throw new RequestError('unavailable', `${path ?? 'The output'} cannot be written: ${causeOf(error)}.`)
  }
}
