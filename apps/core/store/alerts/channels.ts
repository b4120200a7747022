import type { ChannelType, Destination } from '../../alerts/channel.ts'
import type { JobSpec } from '../../jobs/spec.ts'
import type { Attempt } from '../../outbox/delivery.ts'
import { RequestError } from '../../request-error.ts'
import type { Db } from '../db/database.ts'
import { Prisma } from '../db/generated/client.ts'
import { typed, type Row } from '../db/models.ts'
import { jsonValue } from '../db/rows.ts'
import { listed, type Listing, type Slice } from '../queries/listing.ts'

/** A channel without its URL or secret. */
export interface ChannelView extends Omit<Row<'Channel'>, 'destination'> {
  type: ChannelType
  to: string[] | null
}

const BY_CHANNEL_NAME = /^[\p{L}\p{N}._-]+$/u

function notFound(name: string): RequestError {
  return new RequestError('not_found', `There is no channel ${JSON.stringify(name.slice(0, 100))}.`)
}

export function viewOf({ name, destination, lastAttempt, updatedAt }: Row<'Channel'>): ChannelView {
  const to = destination.type === 'email' ? destination.to : null
  return { name, type: destination.type, to, lastAttempt, updatedAt }
}

export async function putChannel(
  { prisma }: Db,
  name: string,
  destination: Destination,
  now: number,
): Promise<ChannelView> {
  const columns = {
    destination: jsonValue(destination),
    lastAttempt: Prisma.DbNull,
    updatedAt: new Date(now),
  }
  const row = await prisma.channel.upsert({ where: { name }, create: { name, ...columns }, update: columns })
  return viewOf(typed('Channel', row))
}

/** Refuses a name that is taken, also when two calls come at once. */
export async function addChannel(
  { prisma }: Db,
  name: string,
  destination: Destination,
  now: number,
): Promise<ChannelView> {
  const [row] = await prisma.channel.createManyAndReturn({
    data: { name, destination: jsonValue(destination), updatedAt: new Date(now) },
    skipDuplicates: true,
  })
  if (row) return viewOf(typed('Channel', row))
  throw new RequestError(
    'stale',
    `There is already a channel ${JSON.stringify(name)}. Choose another name, or leave If-None-Match out to replace it.`,
  )
}

export async function getChannel({ prisma }: Db, name: string): Promise<Row<'Channel'>> {
  const row = await prisma.channel.findUnique({ where: { name } })
  if (!row) throw notFound(name)
  return typed('Channel', row)
}

export function listChannels({ prisma }: Db, slice: Slice): Promise<Listing<ChannelView>> {
  return listed(slice, BY_CHANNEL_NAME, async (after, take) => {
    const rows = await prisma.channel.findMany({
      where: { name: { gt: after } },
      orderBy: { name: 'asc' },
      take,
    })
    return rows.map((row) => ({ ...viewOf(typed('Channel', row)), position: row.name }))
  })
}

export async function deleteChannel({ prisma }: Db, name: string): Promise<void> {
  const { count } = await prisma.channel.deleteMany({ where: { name } })
  if (count === 0) throw notFound(name)
}

export async function noteAttempt({ prisma }: Db, name: string, attempt: Attempt): Promise<void> {
  await prisma.channel.updateMany({ where: { name }, data: { lastAttempt: jsonValue(attempt) } })
}

/** Refuses a job whose alerts name a channel that is not stored. */
export async function checkAlertChannels({ prisma }: Db, { alerts }: Pick<JobSpec, 'alerts'>): Promise<void> {
  if (!alerts) return
  const stored = await prisma.channel.findMany({
    where: { name: { in: alerts.map(({ channel }) => channel) } },
    select: { name: true },
  })
  for (const [index, { channel }] of alerts.entries()) {
    if (stored.some(({ name }) => name === channel)) continue
    throw new RequestError(
      'invalid',
      `alerts[${index}].channel is ${JSON.stringify(channel)}, and there is no such channel. ` +
        'Store it with PUT /channels/NAME, or choose one from GET /channels.',
    )
  }
}
