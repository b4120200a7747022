import { randomUUID } from 'node:crypto'
import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import { PGlite } from '@electric-sql/pglite'
import { NodeFS } from '@electric-sql/pglite/nodefs'
import { clusterFolder } from './folder.ts'
import type { EngineOptions } from './messages.ts'

const SETTINGS = [
  'timezone=UTC',
  'shared_buffers=32MB',
  'max_wal_size=256MB',
  // In WebAssembly fdatasync, the default, returns without doing anything.
  'wal_sync_method=fsync',
].flatMap((setting) => ['-c', setting])

const WITHOUT_FSYNC = [...PGlite.defaultStartParams, ...SETTINGS]
const WITH_FSYNC = WITHOUT_FSYNC.filter((parameter) => parameter !== '-F')

/** WASI's EIO. */
const IO_ERROR = 29

function flush(descriptor: number): number {
  try {
    fs.fsyncSync(descriptor)
    return 0
  } catch {
    // Not every system can flush a folder.
    return fs.fstatSync(descriptor).isDirectory() ? 0 : IO_ERROR
  }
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

function flushPath(path: string): void {
  const descriptor = fs.openSync(path, fs.statSync(path).isDirectory() ? 'r' : 'r+')
  const status = flush(descriptor)
  fs.closeSync(descriptor)
  if (status !== 0) throw new Error(`${path} could not be written to disk.`)
}

/** Builds it in a temporary folder and then renames it, so that an interrupted start leaves no partial database. */
async function createCluster(folder: string): Promise<void> {
  const draft = `${folder}.draft`
  fs.rmSync(draft, { recursive: true, force: true })
  fs.mkdirSync(draft, { mode: 0o700 })
  const engine = await PGlite.create({ fs: new NodeFS(draft), startParams: WITHOUT_FSYNC })
  await engine.close()
  for (const name of fs.readdirSync(draft, { recursive: true, encoding: 'utf8' }))
    flushPath(join(draft, name))
  flushPath(draft)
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

export async function openEngine({ dataDir, imageCache }: EngineOptions): Promise<PGlite> {
  if (dataDir === undefined) return openInMemory(imageCache)
  const folder = clusterFolder(dataDir)
  if (!fs.existsSync(folder)) await createCluster(folder)
  return PGlite.create({ fs: new DurableFiles(folder), startParams: WITH_FSYNC })
}
