import { randomUUID } from 'node:crypto'
import { accessSync, constants, createWriteStream, realpathSync, statSync } from 'node:fs'
import { chmod, rename, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { RequestError } from '../../core/request-error.ts'
import { UsageError } from '../exit-codes.ts'
import { causeOf } from '../files.ts'
import { endingsOf, FILES, type Format } from './formats.ts'
import { forTerminal } from './terminal.ts'

export type Chunks = AsyncIterable<string | Uint8Array> | Iterable<string>

export interface OutputFlags {
  out?: string
  format?: Format
}

export interface Output<Allowed extends Format> {
  /** Undefined for stdout. */
  path: string | undefined
  format: Allowed
}

function formatOf(path: string, allowed: readonly Format[]): Format {
  const named = allowed.find((format) => path.toLowerCase().endsWith(`.${FILES[format].extension}`))
  const misleading = /\.(?:xlsx?|ods|tsv|json|xml|warc|gz|zip|parquet)$/i.exec(path)?.[0]
  if (named || !misleading) return named ?? 'jsonl'
  const hint = /xlsx|parquet/i.test(misleading)
    ? ` For ${misleading}, use: treadlight export SERIES --view records`
    : ''
  throw new UsageError(
    `--out cannot write ${misleading}. End the name in ${endingsOf(allowed)}, or give --format.${hint}`,
  )
}

export function checkWritable(path: string): void {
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
export function outputOf<Allowed extends Format>(
  flags: OutputFlags,
  allowed: readonly Allowed[],
): Output<Allowed> {
  const path = flags.out === '-' || flags.out === '/dev/stdout' ? undefined : flags.out
  if (path === '') throw new UsageError('--out is empty. Give it the name of a file.')
  const wanted = flags.format ?? formatOf(path ?? '', allowed)
  const format = allowed.find((known) => known === wanted)
  if (!format) {
    const cause =
      wanted === 'warc' ? "holds a job's pages. Leave --view out" : 'needs --view, such as --view records'
    throw new UsageError(`--format ${wanted} ${cause}.`)
  }
  const { binaryName, extension } = FILES[format]
  if (path !== undefined) checkWritable(path)
  else if (binaryName && process.stdout.isTTY) {
    throw new UsageError(`${binaryName} is not text. Give --out FILE.${extension}, or pipe it to a program.`)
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
  for await (const chunk of process.stdout.isTTY ? forTerminal(chunks) : chunks) {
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
