import { isOneValue, LISTS } from '../../records/value-ranges.ts'
import type { Sort } from '../../records/where.ts'
import type { Sql } from '../db/database.ts'
import type { RecordFilter } from '../queries/record-filter.ts'
import type { KnownSeries } from '../queries/series.ts'
import { STATE_FIELD } from './field-key.ts'
import { counted, termsOf, type CountedTerm, type Term } from './terms.ts'

/** How a slice is found among a series' indexed records. Each plan gives the same records. */
export type Plan =
  /** Read all the records of a term, and sort them. */
  | { kind: 'read'; term: Term }
  /**
   * Walk a term's entries in the order of the list, skip those that are not in each of `sieves`, and read the
   * records of the rest. The walk gives up after reading `budget` of them.
   */
  | { kind: 'walk'; term: Term; sieves: Term[]; budget: number }

/** Reading this many records takes about as long as a walk to find a slice of them among a million. */
const FEW_RECORDS = 2500

/** How far terms are counted, and how many records a walk may read for each that it is to find. */
const FIRST_TRY = { entries: 30_000, reads: 50 }
const SECOND_TRY = { entries: 400_000, reads: 200 }

/** Entries with one value are in the default order already. Lists are usually absent. */
function isInOrder({ ranges }: Term): boolean {
  return ranges.every((range) => isOneValue(range) || range.low.equals(LISTS.low))
}

function planFor(terms: CountedTerm[], sort: Sort | undefined, budget: number): Plan {
  const narrowest = terms.reduce((best, term) => (term.entries < best.entries ? term : best))
  const isNarrow = narrowest.entries < Infinity
  const ordered = sort
    ? terms.find(({ field }) => field === sort.field)
    : isNarrow
      ? narrowest
      : terms.findLast(isInOrder)
  if (!ordered || (ordered !== narrowest && narrowest.entries <= FEW_RECORDS))
    return { kind: 'read', term: narrowest }
  const sieves =
    ordered.entries <= FEW_RECORDS ? [] : terms.filter((term) => term !== ordered && term.entries < Infinity)
  // Finishing a short walk is cheaper than starting again.
  return { kind: 'walk', term: ordered, sieves, budget: ordered.entries < 3 * budget ? 3 * budget : budget }
}

/**
 * The plans to try until one does not give up. The first is cheap to choose. The second is for conditions
 * that each match many records, but few together or only late in the list.
 */
export async function* plansFor(
  sql: Sql,
  series: KnownSeries,
  filter: RecordFilter,
  take: number,
): AsyncGenerator<Plan> {
  const { state = 'present', at, sort, where = [] } = filter
  const terms = termsOf(series, filter)
  const wanted = Math.max(take, 100)
  function limitOf({ field }: Term, most: number, mostPresent: number): number {
    if (field === STATE_FIELD && state === 'present') return mostPresent
    const isOnlySorted = field === sort?.field && !where.some((condition) => condition.field === field)
    return isOnlySorted ? 0 : most
  }

  const roughly = await counted(sql, terms, at, (term) => limitOf(term, FIRST_TRY.entries, FEW_RECORDS))
  // The index lacks this order, and a scan reads most of a series quicker than a look-up of each record.
  if (sort?.isOwn && state === 'present' && roughly.every(({ entries }) => entries === Infinity)) return
  yield planFor(roughly, sort, wanted * FIRST_TRY.reads)
  const further = await counted(sql, terms, at, (term) =>
    limitOf(term, SECOND_TRY.entries, SECOND_TRY.entries),
  )
  if (further.some(({ entries }) => entries < Infinity))
    yield planFor(further, sort, wanted * SECOND_TRY.reads)
}
