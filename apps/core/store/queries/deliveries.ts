import type { Db } from '../db/database.ts'
import { typed, type Row } from '../db/models.ts'
import { BY_ID, listed, type Listing, type Slice } from './listing.ts'

export type DeliveryView = Omit<Row<'Delivery'>, 'jobId' | 'pageId' | 'receiver' | 'recordIds'>

export function listDeliveries(
  { prisma }: Db,
  jobId: string,
  query: Partial<Pick<DeliveryView, 'status'>> & Slice,
): Promise<Listing<DeliveryView>> {
  return listed(query, BY_ID, async (after, take) => {
    const rows = await prisma.delivery.findMany({
      // A range, for the reason given at ofJobAfter.
      where: { jobId: { gte: jobId, lte: jobId }, id: { gt: after }, status: query.status },
      orderBy: [{ jobId: 'asc' }, { id: 'asc' }],
      omit: { jobId: true, pageId: true, receiver: true, recordIds: true },
      take,
    })
    return rows.map((row) => ({ ...typed('Delivery', row), position: row.id }))
  })
}
