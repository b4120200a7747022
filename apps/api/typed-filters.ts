import type { Type } from 'typebox'
import { checkedHost } from '../core/jobs/checks.ts'
import { CHANGE_KINDS, type ChangeKind } from '../core/records/record.ts'
import { parseSort, parseWhere } from '../core/records/where.ts'
import { RequestError } from '../core/request-error.ts'
import type { ChangeFilter } from '../core/store/queries/changes.ts'
import type { RecordFilter } from '../core/store/queries/record-filter.ts'
import { shortened } from '../core/words.ts'
import { didYouMean } from './near-miss.ts'
import type { changeFilters, recordFilters } from './schemas/series.ts'
import { momentOf, periodOf } from './typed-time.ts'

export type RecordQuery = Type.Static<Type.TObject<typeof recordFilters>>
export type ChangeQuery = Type.Static<Type.TObject<typeof changeFilters>>

export function checkedRecordFilter(query: RecordQuery, fields: string[]): RecordFilter {
  const { state = 'present', host, at, q, search, where = [], sort } = query
  return {
    state: state === 'all' ? undefined : state,
    host: host && checkedHost(host),
    at: momentOf('at', at),
    q,
    search,
    where: [where].flat().map((typed) => parseWhere(typed, fields)),
    sort: sort === undefined ? undefined : parseSort(sort, fields),
  }
}

function checkedKind(typed: string): ChangeKind {
  const kind = CHANGE_KINDS.find((each) => each === typed)
  if (kind) return kind
  const rule = `kind must be one or more of ${CHANGE_KINDS.join(', ')}, separated by commas`
  throw new RequestError('invalid', `${rule}, not "${shortened(typed)}".${didYouMean(typed, CHANGE_KINDS)}`)
}

export function checkedChangeFilter(query: ChangeQuery): ChangeFilter {
  return {
    kinds: query.kind?.split(',').map((typed) => checkedKind(typed.trim())),
    host: query.host && checkedHost(query.host),
    ...periodOf(query),
  }
}
