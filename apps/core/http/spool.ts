import type { Claim } from './budget.ts'
import { createScratchFile, type ScratchFile } from './scratch-file.ts'

/** The memory that one body may use. Its owner releases both claims. */
export interface BodyRoom {
  /** For bytes that are arriving or waiting. What does not fit goes to disk. */
  buffer: Claim
  /** For the whole body, once it is to be worked on. */
  body: Claim
  onDiskError(error: unknown): void
}

/** Keeps a body until there is room to work on it: in memory while that is cheap, and else on disk. */
export class Spool {
  size = 0
  readonly #room: BodyRoom | undefined
  readonly #chunks: Uint8Array[] = []
  #file: ScratchFile | undefined
  #sizeOnDisk = 0
  #hasDiskFailed = false
  #writing: Promise<void> | undefined

  /** Without a room, it all stays in memory. */
  constructor(room?: BodyRoom) {
    this.#room = room
  }

  /** True once the disk cannot be used, so that all further bytes stay in memory. */
  get hasDiskFailed(): boolean {
    return this.#hasDiskFailed
  }

  get isInMemory(): boolean {
    return this.#file === undefined
  }

  /** If it gives a promise, the caller should add no more until that resolves. */
  add(chunk: Uint8Array): Promise<void> | undefined {
    this.#chunks.push(chunk)
    this.size += chunk.length
    const room = this.#room
    if (!room || this.#hasDiskFailed || this.#writing) return this.#writing
    if (room.buffer.tryHold(this.size - this.#sizeOnDisk)) return undefined
    return (this.#writing = this.#moveToDisk(room).finally(() => (this.#writing = undefined)))
  }

  async #moveToDisk(room: BodyRoom): Promise<void> {
    const { size } = this
    const chunks = [...this.#chunks]
    try {
      await (this.#file ??= createScratchFile()).append(chunks)
      this.#chunks.splice(0, chunks.length)
      this.#sizeOnDisk = size
      room.buffer.release()
    } catch (error) {
      this.#hasDiskFailed = true
      room.onDiskError(error)
    }
  }

  /** All that was added, in memory of its own, so that it can be handed to another thread. */
  async read(): Promise<Buffer> {
    await this.#writing
    const whole = Buffer.allocUnsafeSlow(this.size)
    let offset = this.#sizeOnDisk
    await this.#file?.read(whole.subarray(0, offset))
    for (const chunk of this.#chunks) {
      whole.set(chunk, offset)
      offset += chunk.length
    }
    return whole
  }

  async discard(): Promise<void> {
    await this.#writing
    this.#chunks.length = 0
    this.#room?.buffer.release()
    await this.#file?.close()
  }
}
