import { promisify } from 'node:util'
import { brotliCompressSync, brotliDecompress, brotliDecompressSync, constants } from 'node:zlib'
import type { PackedBody } from './reading.ts'

const decompress = promisify(brotliDecompress)
/** Each chunk is a trip to another thread. At the default of 16 KB, those cost more than the unpacking. */
const UNPACKING = { chunkSize: 256 * 1024 }

/** Blocks its thread, so it belongs in the reading pool. Quality 1 takes a fraction of the time of a parse. */
export function packBody(bytes: Uint8Array): PackedBody {
  const params = { [constants.BROTLI_PARAM_QUALITY]: 1, [constants.BROTLI_PARAM_SIZE_HINT]: bytes.length }
  const compressed = brotliCompressSync(bytes, { params, chunkSize: 65_536 })
  // A copy of the exact size: a view would take the whole buffer behind it to the other thread.
  return compressed.length < bytes.length
    ? { codec: 'br', bytes: new Uint8Array(compressed) }
    : { codec: 'identity', bytes: new Uint8Array(bytes) }
}

export async function unpackBody(packed: PackedBody): Promise<Uint8Array> {
  return packed.codec === 'br' ? decompress(packed.bytes, UNPACKING) : packed.bytes
}

/** Blocks its thread. */
export function unpackBodySync(packed: PackedBody): Uint8Array {
  return packed.codec === 'br' ? brotliDecompressSync(packed.bytes, UNPACKING) : packed.bytes
}
