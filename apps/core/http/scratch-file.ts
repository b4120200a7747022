import { createCipheriv, createDecipheriv, randomBytes, randomUUID } from 'node:crypto'
import { open, statfs, unlink, type FileHandle } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** Bytes that wait on disk. Its calls must not overlap, and none but `close` may follow a failed `append`. */
export interface ScratchFile {
  append(chunks: Uint8Array[]): Promise<void>
  /** Fills `target` from the start of the file. */
  read(target: Buffer): Promise<void>
  close(): Promise<void>
}

const CIPHER = 'aes-256-ctr'
/** The disk may be the database's too. */
const LEFT_FREE_BYTES = 1024 ** 3
const READ_BYTES = 1024 * 1024

/** Many Linux systems keep /tmp in memory. */
function scratchFolder(): string {
  return process.platform === 'linux' && !process.env.TMPDIR ? '/var/tmp' : tmpdir()
}

/**
 * A body is not redacted yet, so the file is encrypted with a key that exists only in memory. It has no name
 * once it is open, so it goes when the process does.
 */
export function createScratchFile(): ScratchFile {
  const folder = scratchFolder()
  const [key, counter] = [randomBytes(32), randomBytes(16)]
  const cipher = createCipheriv(CIPHER, key, counter)
  let file: FileHandle | undefined

  return {
    async append(chunks) {
      const { bavail, bsize } = await statfs(folder)
      if (bavail * bsize < LEFT_FREE_BYTES) throw new Error(`${folder} has less than 1 GB free.`)
      if (!file) {
        const path = join(folder, `treadlight-${randomUUID()}`)
        file = await open(path, 'wx+', 0o600)
        await unlink(path)
      }
      const { bytesWritten, buffers } = await file.writev(chunks.map((chunk) => cipher.update(chunk)))
      if (bytesWritten < buffers.reduce((sum, { byteLength }) => sum + byteLength, 0))
        throw new Error(`${folder} is full.`)
    },
    async read(target) {
      const decipher = createDecipheriv(CIPHER, key, counter)
      for (let at = 0; at < target.length;) {
        const { bytesRead } = await file!.read(target, at, Math.min(READ_BYTES, target.length - at), at)
        if (bytesRead === 0) throw new Error('A scratch file is shorter than what was written to it.')
        at += decipher.update(target.subarray(at, at + bytesRead)).copy(target, at)
      }
    },
    close: async () => file?.close().catch(() => {}),
  }
}
