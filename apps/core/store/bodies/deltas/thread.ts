import { createHash } from 'node:crypto'
import { packBody, unpackBodySync } from '../../../reading/packing.ts'
import type { PackedBody } from '../../../reading/reading.ts'
import { lowerPriority } from '../../../reading/threads/priority.ts'
import { serveCalls } from '../../../reading/threads/thread-pool.ts'
import { applyDelta, encodeDelta } from './codec.ts'
import { isWorthADelta } from './shape.ts'

/** All that is needed to read a body: a whole one, and the deltas that lead from there, in that order. */
export interface Chain {
  hash: string
  whole: PackedBody
  deltas: Uint8Array[]
}

/** What Brotli and zstd say of bytes that make no sense. Any other error, such as a lack of memory, may pass. */
const BAD_INPUT = /ERROR_FORMAT|Z_BUF_ERROR|with code -20$/

function hasHash(bytes: Uint8Array | null, hash: string): bytes is Uint8Array {
  return bytes !== null && createHash('sha256').update(bytes).digest('hex') === hash
}

/** Null if a part of the chain is damaged. */
function rebuild({ hash, whole, deltas }: Chain): Uint8Array | null {
  try {
    let bytes: Uint8Array | null = unpackBodySync(whole)
    for (const delta of deltas) bytes &&= applyDelta(delta, bytes)
    return hasHash(bytes, hash) ? bytes : null
  } catch (error) {
    if (error instanceof Error && BAD_INPUT.test(`${Reflect.get(error, 'code')} ${error.message}`))
      return null
    throw error
  }
}

function repack(chain: Chain): PackedBody | null {
  const bytes = rebuild(chain)
  return bytes && packBody(bytes)
}

/** A delta that has been seen to give the body back. Null if it saves too little, or either body is damaged. */
function makeDelta(chain: Chain, baseChain: Chain): Uint8Array | null {
  const [body, base] = [rebuild(chain), rebuild(baseChain)]
  if (!body || !base) return null
  const delta = encodeDelta(body, base)
  const whole = chain.deltas.length === 0 ? chain.whole : packBody(body)
  if (!isWorthADelta(delta.length, whole.bytes.length)) return null
  return hasHash(applyDelta(delta, base), chain.hash) ? delta : null
}

const operations = { rebuild, repack, makeDelta }

export type Operations = typeof operations

lowerPriority()
serveCalls(operations)
