import type { LookBack } from '../../alerts/conditions.ts'
import { currencyField } from '../../alerts/currency.ts'
import type { Sql } from '../db/database.ts'
import { toJson } from '../db/rows.ts'
import type { ChangeView } from '../queries/changes.ts'

type Change = Pick<ChangeView, 'recordId' | 'at' | 'fields'>

export interface Question extends LookBack {
  change: Change
}

const NUMBER = `CASE WHEN json_typeof(v.fields -> q.field) = 'number' THEN (v.fields ->> q.field)::float8 END`
const IS_SAME_CURRENCY = `coalesce(v.fields ->> q.unit = q.currency, true)`
const EARLIER = 'FROM record_versions v WHERE v.record_id = q.record AND v.at < q.at'
const SINCE = `q.at - q.days * interval '24 hours'`

/** The version from before the period counts too, since it was still the record's when the period began. */
const LOWEST = `
  SELECT min(${NUMBER}) ${EARLIER} AND v.state = 'present' AND ${IS_SAME_CURRENCY} AND (v.at, v.id) >= (
    SELECT at, id FROM (
      (SELECT v.at, v.id ${EARLIER} AND v.at <= ${SINCE} ORDER BY v.at DESC, v.id DESC LIMIT 1)
      UNION ALL SELECT ${SINCE}, 0
    ) starts ORDER BY at, id DESC LIMIT 1)`

const LAST = `
  SELECT CASE WHEN ${IS_SAME_CURRENCY} THEN ${NUMBER} END ${EARLIER} AND ${NUMBER} IS NOT NULL
  ORDER BY v.at DESC, v.id DESC LIMIT 1`

/** An answer for each question, in their order. */
export async function lookBack(sql: Sql, questions: Question[]): Promise<(number | undefined)[]> {
  if (questions.length === 0) return []
  const asked = questions.map(({ change, field, days }, place) => {
    const { recordId: record, at, fields } = change
    const unit = currencyField(fields)
    return { place, record, at, field, days, unit, currency: unit && fields[unit] }
  })
  const { rows } = await sql.query<{ value: number | null }>(
    `SELECT CASE WHEN q.days IS NULL THEN (${LAST}) ELSE (${LOWEST}) END AS value
     FROM json_to_recordset($1) AS q(place int, record uuid, at timestamptz, field text, days int, unit text, currency text)
     ORDER BY place`,
    [toJson(asked)],
  )
  return rows.map(({ value }) => value ?? undefined)
}

/** Leaves out the records that are new only because the series had not been to their host before. */
export async function withoutInitial(sql: Sql, changes: ChangeView[]): Promise<ChangeView[]> {
  const arrivals = changes.filter(({ kind }) => kind === 'new')
  if (arrivals.length === 0) return changes
  const { rows } = await sql.query<{ id: string }>(
    `SELECT q.id FROM unnest($1::uuid[], $2::timestamptz[]) AS q(id, at)
     WHERE (SELECT true FROM record_versions v WHERE v.record_id = q.id AND v.at = q.at AND v.is_initial LIMIT 1)`,
    [arrivals.map(({ recordId }) => recordId), arrivals.map(({ at }) => at)],
  )
  const initial = new Set(rows.map(({ id }) => id))
  return changes.filter(({ kind, recordId }) => kind !== 'new' || !initial.has(recordId))
}
