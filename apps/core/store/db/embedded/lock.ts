import { createHash, randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { mkdir, mkdtemp, readdir, realpath, rename, rm, symlink } from 'node:fs/promises'
import { connect, createServer, type Server } from 'node:net'
import { join } from 'node:path'
import { setTimeout as wait } from 'node:timers/promises'
import { RequestError } from '../../../request-error.ts'

export type Unlock = () => Promise<void>

/** A socket's path may have 103 bytes on macOS, and its name takes up to 23. */
const LONGEST_FOLDER_BYTES = 80
const TRIES = 5

async function listen(path: string): Promise<Server> {
  const server = createServer((socket) => socket.destroy())
  await once(server.listen(path).unref(), 'listening')
  return server
}

function isAlive(path: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(path, () => {
      socket.destroy()
      resolve(true)
    })
    socket.on('error', ({ code }: NodeJS.ErrnoException) =>
      resolve(code !== 'ECONNREFUSED' && code !== 'ENOENT'),
    )
  })
}

/**
 * Each process opens a socket of its own before it looks for others, so of two that start together
 * at least one sees the other. `shortFolder` is another path to `folder`.
 */
async function contend(folder: string, shortFolder: string): Promise<Unlock | undefined> {
  const name = `${randomBytes(6).toString('hex')}.sock`
  // Until it listens, a socket looks like one left by a dead process.
  const server = await listen(join(shortFolder, `${name}.new`))
  await rename(join(folder, `${name}.new`), join(folder, name))
  const unlock = async (): Promise<void> => {
    server.close()
    await rm(join(folder, name), { force: true })
  }
  for (const other of await readdir(folder)) {
    if (other === name || !other.endsWith('.sock')) continue
    if (await isAlive(join(shortFolder, other))) {
      await unlock()
      return undefined
    }
    await rm(join(folder, other), { force: true })
  }
  return unlock
}

async function contendBySocket(folder: string): Promise<Unlock | undefined> {
  if (Buffer.byteLength(folder) <= LONGEST_FOLDER_BYTES) return contend(folder, folder)
  // Not TMPDIR, which may be long itself.
  const scratch = await mkdtemp('/tmp/treadlight-')
  try {
    await symlink(folder, join(scratch, 'lock'))
    return await contend(folder, join(scratch, 'lock'))
  } finally {
    await rm(scratch, { recursive: true })
  }
}

/** Windows has named pipes instead, which have one owner and vanish with it. */
async function contendByPipe(folder: string): Promise<Unlock | undefined> {
  const name = createHash('sha256').update(folder.toLowerCase()).digest('hex')
  const server = await listen(`\\\\.\\pipe\\treadlight-${name}`).catch(() => undefined)
  return server && (async () => void server.close())
}

/**
 * Two processes in one folder would silently lose rows. The lock is a listening socket rather than
 * a process id: the system closes it however its owner dies, and it means the same in every container.
 */
export async function lockFolder(dataDir: string): Promise<Unlock> {
  await mkdir(join(dataDir, 'lock'), { recursive: true, mode: 0o700 })
  const folder = await realpath(join(dataDir, 'lock'))
  for (let tries = 0; tries < TRIES; tries++) {
    const unlock = await (process.platform === 'win32' ? contendByPipe(folder) : contendBySocket(folder))
    if (unlock) return unlock
    await wait(Math.random() * 100)
  }
  throw new RequestError(
    'conflict',
    `The data folder ${dataDir} is in use by another Treadlight process. ` +
      'Stop that one, or set TREADLIGHT_DATA_DIR to another folder.',
  )
}
