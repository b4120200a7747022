import { createHash, hash as digest } from 'node:crypto'
import { keyOf } from '../../apps/core/keys.ts'
import { packBody } from '../../apps/core/reading/packing.ts'
import { insertBodies, lockBodies } from '../../apps/core/store/bodies/bodies.ts'
import { saveSnapshots } from '../../apps/core/store/bodies/snapshots.ts'
import type { Database } from '../../apps/core/store/db/database.ts'

/** Bytes that do not compress, and are the same for the same seed. */
export function noise(seed: unknown, length: number) {
  return createHash('shake256', { outputLength: length }).update(String(seed)).digest()
}

/** A page that is mostly its template. */
export function pageOf(template: unknown, content: string) {
  return Buffer.from(`<h1>${content}</h1><!-- ${noise(template, 3000).toString('hex')} -->`)
}

let lastTime = Date.now()

/** Stores a URL's next version as a commit does. */
export function storeVersion(database: Database, url: string, bytes: Buffer, { isRedacted = false } = {}) {
  const hash = digest('sha256', bytes)
  const facts = { hash, size: bytes.length, charset: 'utf-8', headers: {}, redaction: isRedacted ? 1 : null }
  const variant = keyOf(String(isRedacted))
  const snapshot: any = { request: { url }, variant, facts, packed: packBody(bytes), lastAnswer: null }
  const at = ++lastTime
  return database.sqlTransaction(async (sql) => {
    if ((await lockBodies(sql, [hash])).size === 0) await insertBodies(sql, [snapshot])
    const ids = await saveSnapshots(sql, [{ snapshot, at, mayStandIn: false }])
    return { id: ids.get(snapshot)!, url, hash, bytes }
  })
}
