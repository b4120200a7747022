import { isAboutTrouble, type Condition } from '../../alerts/alert.ts'
import { checkConditions, fieldsOf } from '../../alerts/check.ts'
import { fieldRulesOf } from '../../jobs/site-options.ts'
import { RequestError } from '../../request-error.ts'
import type { Db } from '../db/database.ts'
import { typed } from '../db/models.ts'
import type { ChangeView } from '../queries/changes.ts'
import { DEFAULT_LIMIT, type Listing, type Slice } from '../queries/listing.ts'
import { findSeries } from '../queries/series.ts'
import { matchSlice, SLICE_CHANGES } from './matches.ts'

export interface Trial extends Listing<ChangeView> {
  checked: number
  checkedBackTo: Date | null
}

/** These keep a call short and small, however long the history and however rare a match. */
const MOST_SLICES = 20
const MOST_BYTES = 4_000_000

async function checkTrial(db: Db, series: string, when: Condition[]): Promise<void> {
  const { fields } = await findSeries(db, series)
  const last = await db.prisma.job.findFirst({
    where: { series },
    orderBy: { id: 'desc' },
    select: { spec: true },
  })
  const latest = fieldsOf(last ? fieldRulesOf(typed('Job', last).spec) : [])
  // The type of a field that only earlier rules read is not known.
  const isNumber = (field: string): boolean => !latest.names.includes(field) || latest.isNumber(field)
  checkConditions('when', when, { names: fields, isNumber })
  if (isAboutTrouble(when)) {
    throw new RequestError(
      'invalid',
      'when has trouble, which is about runs. Only conditions on records can be tried.',
    )
  }
}

/** The past changes that would have fired an alert, newest first. */
export async function tryAlert(db: Db, series: string, when: Condition[], slice: Slice): Promise<Trial> {
  await checkTrial(db, series, when)
  const { limit = DEFAULT_LIMIT } = slice
  const items: ChangeView[] = []
  let { cursor } = slice
  let size = SLICE_CHANGES
  let bytes = 0
  let checked = 0
  let checkedBackTo: Date | null = null
  for (let slices = 0; slices < MOST_SLICES && items.length < limit && bytes < MOST_BYTES; slices++) {
    const { read, tried, fired, nextCursor } = await matchSlice(db, series, [when], { cursor, limit: size })
    const found = fired.flat()
    const firstTooMany = found[limit - items.length]
    // The slice is read again up to that change, for a cursor that points at it.
    if (firstTooMany) {
      size = read.indexOf(firstTooMany)
      continue
    }
    items.push(...found)
    checked += tried.length
    checkedBackTo = read.at(-1)?.at ?? checkedBackTo
    if (nextCursor === null) return { items, nextCursor, checked, checkedBackTo }
    bytes += JSON.stringify(found).length
    cursor = nextCursor
  }
  return { items, nextCursor: cursor ?? null, checked, checkedBackTo }
}
