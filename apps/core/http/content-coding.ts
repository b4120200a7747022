import type { Transform } from 'node:stream'
import * as zlib from 'node:zlib'
import { detailOf, HttpFailure } from './failure.ts'

export const ACCEPT_ENCODING = 'gzip, deflate, br'

interface Decoder {
  atOnce(bytes: Uint8Array, options: { maxOutputLength: number }): Buffer
  stream(options: { chunkSize: number; finishFlush?: number }): Transform & zlib.Zlib
  /** The flush mode that lets the input end early. */
  partialFlush: number
}

export interface SizeLimit {
  maxBytes: number
  truncate?: boolean
}

interface Unpacked {
  bytes: Uint8Array
  /** The packed data was whole, but what stood around it was not valid. */
  isRepaired: boolean
}

const { Z_SYNC_FLUSH, BROTLI_OPERATION_FLUSH } = zlib.constants
const GZIP: Decoder = { atOnce: zlib.gunzipSync, stream: zlib.createGunzip, partialFlush: Z_SYNC_FLUSH }
const ZLIB: Decoder = { atOnce: zlib.inflateSync, stream: zlib.createInflate, partialFlush: Z_SYNC_FLUSH }
const RAW: Decoder = {
  atOnce: zlib.inflateRawSync,
  stream: zlib.createInflateRaw,
  partialFlush: Z_SYNC_FLUSH,
}
const BROTLI: Decoder = {
  atOnce: zlib.brotliDecompressSync,
  stream: zlib.createBrotliDecompress,
  partialFlush: BROTLI_OPERATION_FLUSH,
}

const READABLE = new Set(['gzip', 'deflate', 'br'])
const UNREADABLE = new Set(['zstd', 'compress', 'dcb', 'dcz', 'aes128gcm', 'exi'])
const MOST_CODINGS = 4
const MOST_REPAIRED_MEMBERS = 1000

export const GZIP_FIRST_BYTE = 0x1f
const GZIP_TRAILER_BYTES = 8
const ZLIB_HEADER_BYTES = 2

/** Up to this size, unpacking in place costs less than the trip to a thread and back. */
const IN_PLACE_BYTES = 1024 * 1024

export function tooLarge(maxBytes: number): HttpFailure {
  return new HttpFailure('too_large', `The body is larger than the limit of ${maxBytes} bytes.`)
}

/** The codings to undo, outermost first. Like browsers, it ignores words such as "none" and "utf-8". */
export function codingsOf(header: string | undefined): string[] {
  if (header === undefined) return []
  return header
    .split(',')
    .map((name) => name.trim().toLowerCase().replace(/^x-/, ''))
    .filter((name) => READABLE.has(name) || UNREADABLE.has(name))
    .toReversed()
}

/** The most bytes that a body within the limit can take on the wire: packing may add a little. */
export function packedLimit(maxBytes: number): number {
  return Math.ceil(maxBytes * 1.01) + 1024
}

function decoderFor(coding: string, [first = 0, second = 0]: Uint8Array): Decoder {
  if (coding === 'br') return BROTLI
  if (coding === 'gzip') return GZIP
  // RFC 9110 §8.4.1.2: some servers send "deflate" without its zlib wrapper.
  if (coding === 'deflate') return (first & 0x0f) === 8 && (first * 256 + second) % 31 === 0 ? ZLIB : RAW
  throw new HttpFailure('bad_response', `The body is packed with ${coding}, which was not asked for.`)
}

/** The whole body with its coding undone, if it is small and plain. Else it is for `decompress`. */
export function decompressSmall(wire: Uint8Array, codings: string[], maxBytes: number): Uint8Array | null {
  const [coding] = codings
  if (coding === undefined || wire.length === 0) return wire
  if (codings.length > 1 || wire.length > IN_PLACE_BYTES / 4) return null
  try {
    return decoderFor(coding, wire).atOnce(wire, { maxOutputLength: Math.min(IN_PLACE_BYTES, maxBytes) })
  } catch {
    return null
  }
}

/** Stops soon after `limit` bytes have come out. `used` is how much of the input belongs to the stream. */
async function unpack(
  decoder: Decoder,
  bytes: Uint8Array,
  limit: number,
  isCut: boolean,
): Promise<{ bytes: Uint8Array; used: number }> {
  const stream = decoder.stream({
    chunkSize: 256 * 1024,
    finishFlush: isCut ? decoder.partialFlush : undefined,
  })
  const chunks: Buffer[] = []
  let size = 0
  stream.end(bytes)
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    chunks.push(chunk)
    size += chunk.length
    if (size > limit) break
  }
  return { bytes: Buffer.concat(chunks, size), used: stream.bytesWritten }
}

/** Also true of a header that is cut after its first byte. */
function startsAsGzip([first, second = 0x8b]: Uint8Array): boolean {
  return first === GZIP_FIRST_BYTE && second === 0x8b
}

/** Where the packed data starts, after a gzip header's optional fields (RFC 1952 §2.3). */
function gzipHeaderLength(bytes: Uint8Array): number {
  const flags = bytes[3] ?? 0
  const afterText = (start: number): number => bytes.indexOf(0, start) + 1 || bytes.length
  let length = 10
  if (flags & 4) length += 2 + (bytes[10] ?? 0) + 256 * (bytes[11] ?? 0)
  if (flags & 8) length = afterText(length)
  if (flags & 16) length = afterText(length)
  return flags & 2 ? length + 2 : length
}

/** Unpacks each member of a gzip file without looking at its trailer, or at what follows the last one. */
async function unpackMembers(bytes: Uint8Array, limit: number, isCut: boolean): Promise<Uint8Array> {
  const members: Uint8Array[] = []
  let size = 0
  let rest = bytes
  while (startsAsGzip(rest) && size <= limit) {
    if (members.length === MOST_REPAIRED_MEMBERS) throw new Error('it is damaged and has too many parts')
    const start = gzipHeaderLength(rest)
    const member = await unpack(RAW, rest.subarray(start), limit - size, isCut)
    members.push(member.bytes)
    size += member.bytes.length
    rest = rest.subarray(start + member.used + GZIP_TRAILER_BYTES)
  }
  return Buffer.concat(members, size)
}

/**
 * This also takes a deflate stream whose checksum is missing or wrong, or after which a cache has put a
 * comment. The stream marks its own end, so one that is cut short still fails.
 */
async function undo(coding: string, packed: Uint8Array, limit: number, isCut: boolean): Promise<Unpacked> {
  const decoder = decoderFor(coding, packed)
  try {
    return { bytes: (await unpack(decoder, packed, limit, isCut)).bytes, isRepaired: false }
  } catch (error) {
    if (decoder === GZIP && startsAsGzip(packed))
      return { bytes: await unpackMembers(packed, limit, isCut), isRepaired: true }
    if (decoder !== ZLIB) throw error
    const { bytes } = await unpack(RAW, packed.subarray(ZLIB_HEADER_BYTES), limit, isCut)
    return { bytes, isRepaired: true }
  }
}

function cannotUnpack(coding: string, error: unknown): HttpFailure {
  if (error instanceof HttpFailure) return error
  return new HttpFailure('bad_response', `The body cannot be unpacked as ${coding}: ${detailOf(error)}.`)
}

/** Undoes the codings, and applies the limit to what comes out. `wasCut`: the body was not read to its end. */
export async function decompress(
  wire: Uint8Array,
  codings: string[],
  { maxBytes, truncate }: SizeLimit,
  wasCut: boolean,
): Promise<Unpacked> {
  if (codings.length > MOST_CODINGS) {
    throw new HttpFailure('bad_response', `The body is packed more than ${MOST_CODINGS} times over.`)
  }
  let bytes = wire
  let isCut = wasCut
  let isRepaired = false
  for (const [index, coding] of codings.entries()) {
    if (bytes.length === 0) break
    const limit = index === codings.length - 1 ? maxBytes : packedLimit(maxBytes)
    const unpacked = await undo(coding, bytes, limit, isCut).catch((error: unknown) => {
      throw cannotUnpack(coding, error)
    })
    bytes = unpacked.bytes
    isRepaired ||= unpacked.isRepaired
    isCut ||= bytes.length > limit
    if (isCut && !truncate) throw tooLarge(maxBytes)
  }
  return { bytes: bytes.length > maxBytes ? bytes.subarray(0, maxBytes) : bytes, isRepaired }
}
