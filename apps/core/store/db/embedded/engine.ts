import { randomUUID } from 'node:crypto'
import * as fs from 'node:fs'
import { dirname } from 'node:path'
import { PGlite, type PGliteOptions } from '@electric-sql/pglite'
import { NodeFS } from '@electric-sql/pglite/nodefs'
import { reasonOf } from '../../../reason.ts'
import { flush, flushPath, flushTree } from './flush.ts'
import { clusterFolder } from './folder.ts'
import type { EngineOptions } from './messages.ts'

type OnStderr = PGliteOptions['onStderr']

const SETTINGS = [
  'timezone=UTC',
  'shared_buffers=32MB',
  'max_wal_size=256MB',
  // In WebAssembly fdatasync, the default, returns without doing anything.
  'wal_sync_method=fsync',
].flatMap((setting) => ['-c', setting])

const WITHOUT_FSYNC = [...PGlite.defaultStartParams, ...SETTINGS]
const WITH_FSYNC = WITHOUT_FSYNC.filter((parameter) => parameter !== '-F')

/** What PGlite's main loop throws for an ordinary SQL error. */
const SQL_ERROR_STATUS = 100

/** Emscripten's errors about files have only WASI's number. */
const FILE_ERRORS: Record<number, string> = {
  2: 'Permission denied',
  19: 'Disk quota exceeded',
  51: 'No space left on device',
  69: 'Read-only file system',
}

/** Emscripten's file system for Node has a hook for fsync, but leaves it empty. */
class DurableFiles extends NodeFS {
  override async init(...parameters: Parameters<NodeFS['init']>): ReturnType<NodeFS['init']> {
    const result = await super.init(...parameters)
    result.emscriptenOpts.preRun?.push((module) => {
      const files: { stream_ops: object } = Reflect.get(module, 'NODEFS')
      Object.assign(files.stream_ops, { fsync: (stream: { nfd: number }) => flush(stream.nfd) })
    })
    return result
  }
}

/** Builds it in a temporary folder and then renames it, so that an interrupted start leaves no partial database. */
async function createCluster(folder: string, onStderr: OnStderr): Promise<void> {
  const draft = `${folder}.draft`
  fs.rmSync(draft, { recursive: true, force: true })
  fs.mkdirSync(draft, { mode: 0o700 })
  const engine = await PGlite.create({ fs: new NodeFS(draft), startParams: WITHOUT_FSYNC, onStderr })
  await engine.close()
  flushTree(draft)
  fs.renameSync(draft, folder)
  flushPath(dirname(folder))
}

async function openInMemory(imageCache: string | undefined): Promise<PGlite> {
  if (imageCache && fs.existsSync(imageCache)) {
    return PGlite.create({ loadDataDir: new Blob([fs.readFileSync(imageCache)]), startParams: WITHOUT_FSYNC })
  }
  const engine = await PGlite.create({ startParams: WITHOUT_FSYNC })
  if (imageCache) {
    const image = await engine.dumpDataDir('none')
    const draft = `${imageCache}.${randomUUID()}`
    fs.mkdirSync(dirname(imageCache), { recursive: true })
    fs.writeFileSync(draft, new Uint8Array(await image.arrayBuffer()))
    fs.renameSync(draft, imageCache)
  }
  return engine
}

async function open({ dataDir, imageCache }: EngineOptions, onStderr: OnStderr): Promise<PGlite> {
  if (dataDir === undefined) return openInMemory(imageCache)
  const folder = clusterFolder(dataDir)
  if (!fs.existsSync(folder)) await createCluster(folder, onStderr)
  return PGlite.create({ fs: new DurableFiles(folder), startParams: WITH_FSYNC, onStderr })
}

/**
 * Calls `crash` if Postgres cannot start or gives up, as it does when there is no room for its write-ahead log.
 * PGlite by itself ignores that, and runs on in a broken state or loops for ever.
 */
export async function openEngine(options: EngineOptions, crash: (reason: string) => never): Promise<PGlite> {
  let lastWords: string | undefined
  const engine = await open(options, (line) => {
    lastWords ??= /\b(?:PANIC|FATAL): +(.*)/.exec(line)?.[1]
    return false
  }).catch((error: unknown) => crash(lastWords ?? FILE_ERRORS[Object(error).errno] ?? reasonOf(error)))

  const runOnce = engine.Module._PostgresMainLoopOnce
  engine.Module._PostgresMainLoopOnce = () => {
    lastWords = undefined
    try {
      runOnce()
    } catch (error) {
      if (Object(error).status === SQL_ERROR_STATUS) throw error
      crash(lastWords ?? reasonOf(error))
    }
  }
  return engine
}
