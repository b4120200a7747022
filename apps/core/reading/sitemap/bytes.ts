import { isUtf8 } from 'node:buffer'
import { setImmediate } from 'node:timers/promises'
import { createGunzip } from 'node:zlib'
import iconv from 'iconv-lite'
import { labelToName } from 'whatwg-encoding'

export const CHUNK_BYTES = 64 * 1024

/** Returns false once it wants no more. */
type OnChunk = (chunk: Buffer) => boolean

// Events and not iteration, which throws away what was inflated but unread when the stream fails.
function inflate(bytes: Buffer, onChunk: OnChunk): Promise<string | null> {
  return new Promise((resolve) => {
    const gunzip = createGunzip({ chunkSize: CHUNK_BYTES })
    gunzip.on('data', (chunk: Buffer) => {
      if (!gunzip.destroyed && !onChunk(chunk)) gunzip.destroy()
    })
    gunzip.on('error', () =>
      resolve("The sitemap's gzip data is damaged or cut short, so entries may be missing."),
    )
    gunzip.on('close', () => resolve(null))
    // Ended apart from the write, so that zlib hands over all that it can before it finds the end missing.
    gunzip.write(bytes, () => gunzip.end())
  })
}

/** Feeds the file's bytes, inflated if they are gzip, and lets other work run in between. Gives any problem. */
export async function feedChunks(file: Uint8Array, onChunk: OnChunk): Promise<string | null> {
  const bytes = Buffer.from(file.buffer, file.byteOffset, file.length)
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) return inflate(bytes, onChunk)
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
    if (!onChunk(bytes.subarray(at, at + CHUNK_BYTES))) break
    await setImmediate()
  }
  return null
}

export interface SitemapDecoder {
  write(chunk: Buffer): string
  /** Finishes decoding one address cut from what `write` gave. */
  address(text: string): string
}

function encodingOf(head: Buffer): string | null {
  const [first, second] = head
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le'
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return 'utf-16be'
  if (first === 0xef && second === 0xbb) return null
  const label = /<\?xml[^>]{0,60}encoding ?= ?["']([\w:.-]+)/i.exec(head.toString('latin1', 0, 1024))?.[1]
  const name = label === undefined ? null : labelToName(label)
  // A declaration that could be read byte by byte is wrong if it says UTF-16.
  return name !== null && !name.startsWith('UTF') && iconv.encodingExists(name) ? name : null
}

/** Where nothing names a legacy encoding, each address is UTF-8 if it is valid as that, else windows-1252. */
const BY_ADDRESS: SitemapDecoder = {
  write: (chunk) => chunk.toString('latin1'),
  address(text) {
    if (!/[\x80-\xff]/.test(text)) return text
    const bytes = Buffer.from(text, 'latin1')
    return isUtf8(bytes) ? bytes.toString() : iconv.decode(bytes, 'windows-1252')
  },
}

export function decoderFor(head: Buffer): SitemapDecoder {
  const encoding = encodingOf(head)
  if (encoding === null) return BY_ADDRESS
  const decoder = iconv.getDecoder(encoding)
  return { write: (chunk) => decoder.write(chunk), address: (text) => text }
}
