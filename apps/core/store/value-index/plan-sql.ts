import { above, below, EMPTY, FILLED, intersection, only, type Range } from '../../records/value-ranges.ts'
import type { Sort } from '../../records/where.ts'
import type { Parameters } from '../queries/parameters.ts'
import type { FilterSql, RecordFilter } from '../queries/record-filter.ts'
import { timeAndId, type Position } from '../queries/record-position.ts'
import type { Plan } from './plan.ts'
import { entriesIn, entriesOf } from './terms.ts'

export interface Search {
  filter: RecordFilter
  after: Position | undefined
  take: number
}

/** A range to walk, from its start or from a position among its ties. */
interface Leg {
  range: Range
  after?: Position
}

function legsOf(ranges: Range[], sort: Sort | undefined, after: Position | undefined): Leg[] {
  if (!sort || !after) return ranges.map((range) => ({ range, after }))
  const { value } = after
  const lower = value.equals(EMPTY) ? [] : [...intersection([FILLED], below(value)), only(EMPTY)]
  return [
    ...intersection(ranges, [only(value)]).map((range) => ({ range, after })),
    ...intersection(ranges, sort.isDescending ? lower : above(value)).map((range) => ({ range })),
  ]
}

/** OFFSET 0 keeps this a look-up by key, whatever number of rows the planner expects. */
function recordOfEntry({ join, test }: FilterSql, columns = ''): string {
  return `select ${columns} from records r ${join} where r.id = entry.id and r.is_indexed and ${test} offset 0`
}

function walks(
  plan: Plan & { kind: 'walk' },
  search: Search,
  tests: FilterSql,
  parameters: Parameters,
): string[] {
  const { sort, at } = search.filter
  const [direction, onward] = sort?.isDescending ? ['desc', '<'] : ['asc', '>']
  const order = [...(sort ? ['value'] : []), 'first_seen_at', 'id']
    .map((column) => `${column} ${direction}`)
    .join()
  const legs = legsOf(plan.term.ranges, sort, search.after)
  if (legs.length === 0) return []
  // In this form Postgres always builds a hash table, and never turns it into a join that loses the order.
  const sieves = plan.sieves.map(
    (term) =>
      `and (record_id in (select unnest(array (select id from (${entriesOf(term, at, parameters)}) e)))) is true`,
  )
  return legs.map(({ range, after }) => {
    const onwards = after ? `and (first_seen_at, record_id) ${onward} (${timeAndId(after, parameters)})` : ''
    const entries = entriesIn(plan.term.key, range, at, parameters)
    return `(select id, first_seen_at, ${sort ? 'value' : `''::bytea`} as value, gave_up
        from (
          select *, row_number() over (rows unbounded preceding) = ${plan.budget} as gave_up
          from (${entries} ${onwards} ${sieves.join(' ')} order by ${order} limit ${plan.budget}) entries) entry
        where gave_up or exists (${recordOfEntry(tests)}) limit ${search.take})`
  })
}

/**
 * Queries that together have the slice's indexed records, as `id`, `first_seen_at`, `value` and `gave_up`.
 * A row with `gave_up` marks where a walk stopped: from there on in the list, records may be missing.
 */
export function planSql(plan: Plan, search: Search, tests: FilterSql, parameters: Parameters): string[] {
  if (plan.kind === 'walk') return walks(plan, search, tests, parameters)
  return [
    `(select entry.id, entry.first_seen_at, passed.value, false as gave_up
      from (${entriesOf(plan.term, search.filter.at, parameters)}) entry
      cross join lateral (${recordOfEntry(tests, `${tests.sortValue} as value`)}) passed offset 0)`,
  ]
}
