import type { Condition } from '../../alerts/alert.ts'
import { fires, kindsThatFire, lookBacksFor } from '../../alerts/conditions.ts'
import type { Sql } from '../db/database.ts'
import { listChanges, type ChangeFilter, type ChangeView } from '../queries/changes.ts'
import type { Slice } from '../queries/listing.ts'
import { lookBack, withoutInitial } from './history.ts'

export const SLICE_CHANGES = 1000

export interface Matches {
  /** The whole slice, newest first. */
  read: ChangeView[]
  /** Those of them that could fire: all but the records of a host's first run. */
  tried: ChangeView[]
  /** For each list of conditions, the changes that fire it. */
  fired: ChangeView[][]
  nextCursor: string | null
}

async function firing(sql: Sql, when: Condition[], changes: ChangeView[]): Promise<ChangeView[]> {
  const questions = changes.flatMap((change) =>
    lookBacksFor(when, change).map((asked) => ({ ...asked, change })),
  )
  const values = await lookBack(sql, questions)
  const answers = new Map<ChangeView, Map<string, number | undefined>>()
  for (const [index, { change, field, days }] of questions.entries())
    answers.set(change, (answers.get(change) ?? new Map()).set(`${days} ${field}`, values[index]))
  return changes.filter((change) =>
    fires(when, change, ({ field, days }) => answers.get(change)?.get(`${days} ${field}`)),
  )
}

/** Reads one slice of a series' changes, and tries each list of conditions on it. */
export async function matchSlice(
  sql: Sql,
  series: string,
  whens: Condition[][],
  query: Omit<ChangeFilter, 'kinds'> & Slice,
): Promise<Matches> {
  const { items, nextCursor } = await listChanges(sql, series, {
    ...query,
    kinds: whens.flatMap(kindsThatFire),
  })
  const changes = await withoutInitial(sql, items)
  const fired: ChangeView[][] = []
  for (const when of whens) fired.push(await firing(sql, when, changes))
  return { read: items, tried: changes, fired, nextCursor }
}
