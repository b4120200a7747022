/** What the database's thread is started with. */
export interface EngineOptions {
  dataDir: string | undefined
  imageCache: string | undefined
}

/** `bytes` are in the Postgres wire protocol: one whole query, or the whole answer to it. */
export type ToThread =
  | { kind: 'query'; connection: number; bytes: Uint8Array<ArrayBuffer> }
  | { kind: 'disconnect'; connection: number }
  | { kind: 'stop' }

export type FromThread =
  | { kind: 'ready' }
  | { kind: 'crashed'; reason: string }
  | { kind: 'answer'; connection: number; bytes: Uint8Array<ArrayBuffer> }

/** Joins chunks in memory of their own, which can be handed to another thread without a second copy. */
export function joinChunks(chunks: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = Buffer.allocUnsafeSlow(chunks.reduce((size, chunk) => size + chunk.length, 0))
  let offset = 0
  for (const chunk of chunks) {
    joined.set(chunk, offset)
    offset += chunk.length
  }
  return joined
}

/** A message of the wire protocol: a letter, a length that counts itself, and a body. */
export function wireMessage(letter: string, body: string): Buffer {
  const message = Buffer.from(`${letter}\0\0\0\0${body}`)
  message.writeInt32BE(message.length - 1, 1)
  return message
}
