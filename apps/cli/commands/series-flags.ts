import type { Input } from '../../client/index.ts'
import { UsageError } from '../exit-codes.ts'

type Query<Id extends 'listRecords' | 'listChanges'> = Omit<
  NonNullable<Input<Id>['query']>,
  'limit' | 'cursor'
>

export type RecordFlags = Omit<Query<'listRecords'>, 'q'> & { search?: string }
export type ChangeFlags = Omit<Query<'listChanges'>, 'kind'> & { kind?: string[] }

export function recordQueryOf({ state, host, at, search, where, sort }: RecordFlags): Query<'listRecords'> {
  return { state, host, at, q: search, where, sort }
}

export function changeQueryOf({ kind, host, from, to }: ChangeFlags): Query<'listChanges'> {
  return { kind: kind?.join(','), host, from, to }
}

/** An empty name, or one of only dots, cannot be part of a path. */
export function checkedSeries(typed: string): string {
  if (!/^\.{0,2}$/.test(typed.trim())) return typed.trim()
  throw new UsageError('Give the name of a series. List them with: treadlight series')
}
