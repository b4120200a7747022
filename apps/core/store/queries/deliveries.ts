import type { Db } from '../db/database.ts'
import { typed, type Row } from '../db/models.ts'
import {
  BY_ID,
  listedWithinBytes,
  LOWEST_ID,
  ofJobAfter,
  withinBytes,
  type Listing,
  type Sized,
  type Slice,
} from './listing.ts'

export type DeliveryView = Omit<Row<'Delivery'>, 'jobId' | 'pageId' | 'receiver' | 'recordIds'>

export async function listDeliveries(
  db: Db,
  jobId: string,
  query: Partial<Pick<DeliveryView, 'status'>> & Slice,
): Promise<Listing<DeliveryView>> {
  const { items, nextCursor } = await listedWithinBytes(query, BY_ID, async (after = LOWEST_ID, take) => {
    const { rows } = await db.query<Sized<Pick<DeliveryView, 'id'>>>(
      withinBytes(`select id, id as position, octet_length(concat(payload, attempts)) as bytes from deliveries d
        where ${ofJobAfter('d')} and ($3::text is null or status = $3) order by job_id, id limit $4`),
      [jobId, after, query.status, take],
    )
    return rows
  })
  const rows = await db.prisma.delivery.findMany({
    where: { id: { in: items.map(({ id }) => id) } },
    orderBy: { id: 'asc' },
    omit: { jobId: true, pageId: true, receiver: true, recordIds: true },
  })
  return { items: rows.map((row) => typed('Delivery', row)), nextCursor }
}
