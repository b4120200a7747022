import { crc32 } from 'node:zlib'
import * as zstd from '@bokuweb/zstd-wasm'
import { MB } from '../../../reading/size.ts'
import { asBuffer } from '../../../text.ts'

// A delta is a CRC-32 of what follows, then a length and a zstd frame for each piece of the body. A piece's dictionary
// is the base from one margin before the piece to one margin after it. All this is a stored format.

/** zstd finds matches only a few MB back. Pieces also bound its memory, which WebAssembly never gives back. */
const PIECE = 2 * MB
const MARGIN = MB
const NUMBER_BYTES = 4
const DICTIONARY_MAGIC = 0xec30a437

await zstd.init()
const compressor = zstd.createCCtx()
const decompressor = zstd.createDCtx()

function dictionaryFor(base: Uint8Array, start: number): Uint8Array {
  const near = asBuffer(base).subarray(Math.max(0, start - MARGIN), start + PIECE + MARGIN)
  // zstd would take these bytes for a trained dictionary, and fail on its tables.
  const looksTrained = near.length >= NUMBER_BYTES && near.readUInt32LE() === DICTIONARY_MAGIC
  return looksTrained ? near.subarray(1) : near
}

/** The quickest level whose table has room for the whole dictionary. With a smaller table, zstd misses most of it. */
function levelFor(dictionary: Uint8Array): number {
  return dictionary.length <= MB ? 7 : 10
}

function numberBytes(value: number): Buffer {
  const bytes = Buffer.alloc(NUMBER_BYTES)
  bytes.writeUInt32LE(value)
  return bytes
}

/** Blocks its thread, as `applyDelta` does. */
export function encodeDelta(body: Uint8Array, base: Uint8Array): Uint8Array {
  const parts: Uint8Array[] = []
  for (let start = 0; start < body.length; start += PIECE) {
    const piece = body.subarray(start, start + PIECE)
    const dictionary = dictionaryFor(base, start)
    const frame = zstd.compressUsingDict(compressor, piece, dictionary, levelFor(dictionary))
    parts.push(numberBytes(frame.length), frame)
  }
  const frames = Buffer.concat(parts)
  return Buffer.concat([numberBytes(crc32(frames)), frames])
}

/** Null if the delta is damaged. That is checked first, since the library allocates whatever a frame's header says. */
export function applyDelta(delta: Uint8Array, base: Uint8Array): Uint8Array | null {
  const bytes = asBuffer(delta)
  if (bytes.length < NUMBER_BYTES || bytes.readUInt32LE() !== crc32(bytes.subarray(NUMBER_BYTES))) return null
  const pieces: Uint8Array[] = []
  for (let at = NUMBER_BYTES; at < bytes.length;) {
    const end = at + NUMBER_BYTES + bytes.readUInt32LE(at)
    const frame = bytes.subarray(at + NUMBER_BYTES, end)
    pieces.push(zstd.decompressUsingDict(decompressor, frame, dictionaryFor(base, pieces.length * PIECE)))
    at = end
  }
  return pieces.length === 1 ? pieces[0]! : Buffer.concat(pieces)
}
