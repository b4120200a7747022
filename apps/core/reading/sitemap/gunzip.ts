import { createGunzip } from 'node:zlib'

export interface Inflated {
  /** A little over `mostBytes` for a file that is larger. */
  bytes: Uint8Array
  isDamaged: boolean
}

/** Inflates a gzip file as far as it can be read. Any other file is given back as it is. */
export function gunzip(file: Uint8Array, mostBytes: number): Promise<Inflated> | Inflated {
  if (file[0] !== 0x1f || file[1] !== 0x8b) return { bytes: file, isDamaged: false }
  // Events and not iteration, which throws away what was inflated but unread when the stream fails.
  return new Promise((resolve) => {
    const chunks: Buffer[] = []
    let size = 0
    const stream = createGunzip({ chunkSize: 64 * 1024 })
    stream.on('data', (chunk: Buffer) => {
      if (size <= mostBytes) chunks.push(chunk)
      size += chunk.length
      if (size > mostBytes) stream.destroy()
    })
    stream.on('error', () => {})
    stream.on('close', () => resolve({ bytes: Buffer.concat(chunks), isDamaged: stream.errored !== null }))
    // Ended apart from the write, so that zlib hands over all that it can before it finds the end missing.
    stream.write(file, () => stream.end())
  })
}
