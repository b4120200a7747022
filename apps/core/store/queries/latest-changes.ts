import type { FieldValue } from '../../reading/extract/rules.ts'
import type { FieldChange } from '../../records/record.ts'
import type { Sql } from '../db/database.ts'
import { listChanges, type ChangeView } from './changes.ts'

export const MOST_CHARACTERS = 300
const MOST_ITEMS = 20
const LEAD_IN = 40

function shortText(text: string, from: number): string {
  const end = from + MOST_CHARACTERS
  return `${from > 0 ? '…' : ''}${text.slice(from, end).toWellFormed()}${text.length > end ? '…' : ''}`
}

function shortValue(value: FieldValue, from = 0): FieldValue {
  if (!Array.isArray(value)) return typeof value === 'string' ? shortText(value, from) : value
  const items = value.length > MOST_ITEMS ? [...value.slice(0, MOST_ITEMS), '…'] : value
  return items.map((item) => (typeof item === 'string' ? shortText(item, 0) : item))
}

/** Two long texts are cut near their first difference, so that they still differ. */
function shortDifference({ field, before, after }: FieldChange): FieldChange {
  let shared = 0
  if (typeof before === 'string' && typeof after === 'string')
    while (shared < before.length && before[shared] === after[shared]) shared++
  const from = shared > MOST_CHARACTERS - LEAD_IN ? shared - LEAD_IN : 0
  return { field, before: shortValue(before, from), after: shortValue(after, from) }
}

function shortened(change: ChangeView): ChangeView {
  const fields = Object.entries(change.fields).map(([field, value]) => [field, shortValue(value)] as const)
  return { ...change, fields: Object.fromEntries(fields), diff: change.diff.map(shortDifference) }
}

/** The records among these that are new only because their series had not been to the host before. */
async function initialAmong(sql: Sql, changes: ChangeView[]): Promise<Set<string>> {
  const ids = changes.filter(({ kind }) => kind === 'new').map(({ recordId }) => recordId)
  if (ids.length === 0) return new Set()
  const { rows } = await sql.query<{ id: string }>(
    `select id from unnest($1::uuid[]) as new (id)
     where (select is_initial from record_versions where record_id = new.id order by at, id limit 1)`,
    [ids],
  )
  return new Set(rows.map(({ id }) => id))
}

/** A series' newest changes, small enough for a list of series. What a first run found is no change. */
export async function latestChanges(sql: Sql, series: string, limit: number): Promise<ChangeView[]> {
  const { items } = await listChanges(sql, series, { limit })
  const initial = await initialAmong(sql, items)
  if (initial.size === 0) return items.map(shortened)
  const others = await listChanges(sql, series, { limit, kinds: ['changed', 'gone', 'back'] })
  const arrivals = items.filter(({ kind, recordId }) => kind === 'new' && !initial.has(recordId))
  return [...others.items, ...arrivals]
    .toSorted((a, b) => b.at.getTime() - a.at.getTime())
    .slice(0, limit)
    .map(shortened)
}
