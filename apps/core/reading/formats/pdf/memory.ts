import { inflateSync } from 'node:zlib'
import { TooComplex } from '../../html/limits.ts'

const MOST_MEGABYTES = 384
/** zlib gathers its output and joins it, and PDF.js copies that. */
const COPIES_OF_A_STREAM = 3

type ByteArrayClass = new (...given: unknown[]) => object

/**
 * Runs PDF.js with a limit on the bytes that it may allocate. It has no limit of its own, and byte arrays are outside
 * the thread's heap limit, so a small file could use up the process's memory. This replaces globals, which is safe
 * because a reading thread runs one call at a time.
 */
export async function withByteLimit<Value>(work: () => Promise<Value>): Promise<Value> {
  let bytesLeft = MOST_MEGABYTES * 2 ** 20
  function spend(bytes: number): void {
    bytesLeft -= bytes
    if (bytesLeft < 0)
      throw new TooComplex(`Unpacking the PDF took more than ${MOST_MEGABYTES} MB of memory.`)
  }

  const counting: ProxyHandler<ByteArrayClass> = {
    construct(target, given) {
      if (typeof given[0] === 'number' && given[0] > 0) spend(given[0])
      return new target(...given)
    },
  }

  function inflate(bytes: Uint8Array): Uint8Array {
    try {
      return inflateSync(bytes, { maxOutputLength: Math.ceil(bytesLeft / COPIES_OF_A_STREAM) })
    } catch (error) {
      if (error instanceof RangeError) spend(Infinity)
      throw error
    }
  }

  /** PDF.js writes a stream in one piece. If this fails, as for Brotli, it uses a decoder of its own. */
  class LimitedInflater extends TransformStream<Uint8Array, Uint8Array> {
    constructor() {
      super({ transform: (bytes, output) => output.enqueue(inflate(bytes)) })
    }
  }

  const originals = { Uint8Array, Int8Array, DecompressionStream }
  Object.assign(globalThis, {
    Uint8Array: new Proxy<object>(Uint8Array, counting),
    Int8Array: new Proxy<object>(Int8Array, counting),
    DecompressionStream: LimitedInflater,
  })
  try {
    return await work()
  } finally {
    Object.assign(globalThis, originals)
    // PDF.js catches most errors, and goes on with what it has.
    spend(0)
  }
}
