import { promisify } from 'node:util'
import { constants, crc32, deflateRaw, deflateRawSync } from 'node:zlib'
import { Zip, type ZipInputFile } from 'fflate'

const deflate = promisify(deflateRaw)
const DEFLATED = 8
const LAST_BLOCK = deflateRawSync('')

/** A ZIP file that is handed on piece by piece. fflate writes the structure, and zlib compresses off the main thread. */
export class ZipWriter {
  /** The bytes written so far. There is no ZIP64, so the caller keeps this and each file under 4 GiB. */
  size = 0
  #chunks: Uint8Array[] = []
  #file: ZipInputFile | undefined
  readonly #zip = new Zip((error, chunk) => {
    if (error) throw error
    this.size += chunk.length
    this.#chunks.push(chunk)
  })

  /** The size of the open file before compression. */
  get fileSize(): number {
    return this.#file?.size ?? 0
  }

  /** Adds to the named file. A new name closes the file before it. */
  async append(filename: string, text: string): Promise<void> {
    const file = this.#file?.filename === filename ? this.#file : this.#open(filename)
    const bytes = Buffer.from(text)
    file.size += bytes.length
    file.crc = crc32(bytes, file.crc)
    // Pieces that end in a sync flush join up to one deflate stream.
    file.ondata?.(null, await deflate(bytes, { level: 3, finishFlush: constants.Z_SYNC_FLUSH }), false)
  }

  end(): void {
    this.#close()
    this.#zip.end()
  }

  take(): Buffer {
    return Buffer.concat(this.#chunks.splice(0))
  }

  #open(filename: string): ZipInputFile {
    this.#close()
    this.#file = { filename, size: 0, crc: 0, compression: DEFLATED }
    this.#zip.add(this.#file)
    return this.#file
  }

  #close(): void {
    this.#file?.ondata?.(null, LAST_BLOCK, true)
  }
}
