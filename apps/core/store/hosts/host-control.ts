import type { HostPolicy } from '../../politeness/policy.ts'
import { RequestError } from '../../request-error.ts'
import type { Db } from '../db/database.ts'
import { Prisma } from '../db/generated/client.ts'
import { typed, type Row } from '../db/models.ts'
import { jsonValue } from '../db/rows.ts'
import { checkTag, policyTag, type ExpectedTags } from '../edit-tags.ts'
import type { Store } from '../store.ts'
import { addHosts, markDue } from './mark-due.ts'

async function changeHost(store: Store, host: string, change: (db: Db) => Promise<unknown>): Promise<void> {
  const lanes = await store.database.transaction(async (db) => {
    await change(db)
    // Only a host with work or a running turn is marked as due. Any other stays idle.
    const busy = await db.prisma.host.count({ where: { host, NOT: { dueAt: null, leaseUntil: null } } })
    return busy > 0 ? markDue(db, [host], store.clock.now()) : []
  })
  void store.queue.wake(lanes)
}

/** `none` is for a host that had no policy when it was read, and may not have been known at all. */
export type ExpectedPolicy = ExpectedTags | 'none'

async function checkPolicy(db: Db, host: string, expected: ExpectedPolicy): Promise<void> {
  // Of two first edits, the second waits for the row that the first one adds.
  if (expected === 'none') await addHosts(db, [host])
  const { rows } = await db.query<Pick<Row<'Host'>, 'policy'>>(
    'SELECT policy FROM hosts WHERE host = $1 FOR NO KEY UPDATE',
    [host],
  )
  if (!rows[0]) {
    throw new RequestError(
      'stale',
      `The host ${host} is not known, so it has no ETag. Send If-None-Match: * in place of If-Match.`,
    )
  }
  if (expected !== 'none') return checkTag('policy', policyTag(rows[0].policy), expected)
  if (Object.keys(rows[0].policy).length > 0)
    throw new RequestError('stale', `The host ${host} has a policy already. Read it, and repeat your change.`)
}

export function setHostPolicy(
  store: Store,
  host: string,
  policy: HostPolicy,
  expected?: ExpectedPolicy,
): Promise<void> {
  const data = { policy: jsonValue(policy), lane: policy.lane ?? host }
  return changeHost(store, host, async (db) => {
    if (expected) await checkPolicy(db, host, expected)
    await db.prisma.host.createMany({ data: { host, lane: host }, skipDuplicates: true })
    await db.prisma.host.updateMany({ where: { host }, data })
  })
}

/** Lifts a block. A hold that the host asked for stays. */
export function unblockHost(store: Store, host: string): Promise<void> {
  return changeHost(store, host, async ({ prisma }) => {
    // This also locks the row, so that no commit changes the memory before it is written back.
    const [found] = await prisma.host.updateManyAndReturn({
      where: { host },
      data: { blockedAt: null, wall: Prisma.DbNull },
      select: { memory: true },
    })
    if (!found) throw new RequestError('not_found', `No job or policy has named the host ${host}.`)
    const memory = { ...typed('Host', found).memory, refusals: undefined }
    await prisma.host.updateMany({ where: { host }, data: { memory: jsonValue(memory) } })
  })
}
