import type { Sql } from '../db/database.ts'
import { sortKey } from '../queries/sortable.ts'
import { fieldKey, HOST_FIELD, STATE_FIELD } from './field-key.ts'

const COLUMNS = 'record_id, field_key, since, until, first_seen_at, value'

/** Each stretch of time in which a field of the record `r` kept its value. */
const STRETCHES = `
  select field_key, at as since, lead(at) over (partition by field_key order by at, id) as until, value
  from (
    select field.key as field_key, v.at, v.id, ${sortKey('(v.known -> field.name)')} as value
    from (
      select at, id, known, lag(known) over (order by at, id) as previous
      from (
        select at, id, fields::jsonb || jsonb_build_object($4::text, state, $5::text, h.host) as known
        from record_versions where record_id = r.id order by at, id offset 0) parsed) v
    cross join unnest($2::text[], $3::uuid[]) as field (name, key)
    where v.previous is null or v.known -> field.name is distinct from v.previous -> field.name) changed`

/** All is worked out again, since older versions may have been added or deleted. Only differences are written. */
const WRITE_VALUES = `
  with wanted as (
    select r.id as record_id, field_key, since, until, r.first_seen_at, value
    from records r join series_hosts h on h.id = r.series_host_id cross join lateral (${STRETCHES}) stretch
    where r.id = any ($1::uuid[]) and until is distinct from since),
  stored as (select ${COLUMNS} from record_values where record_id = any ($1::uuid[])),
  deleted as (
    delete from record_values where (record_id, field_key, since) in (
      select record_id, field_key, since from stored except select record_id, field_key, since from wanted)),
  marked as (update records set is_indexed = true where id = any ($1::uuid[]))
  insert into record_values (${COLUMNS}) select * from wanted except select * from stored
  on conflict (record_id, field_key, since) do update
    set until = excluded.until, first_seen_at = excluded.first_seen_at, value = excluded.value`

/** Brings these records' part of the value index up to date. The caller has locked them. */
export async function writeValues(
  sql: Sql,
  series: string,
  fields: string[],
  recordIds: string[],
): Promise<void> {
  const names = [STATE_FIELD, HOST_FIELD, ...fields]
  const keys = names.map((name) => fieldKey(series, name))
  await sql.query(WRITE_VALUES, [recordIds, names, keys, STATE_FIELD, HOST_FIELD])
}

/** Call it in the transaction that deletes these records, or some of their versions. */
export async function forgetValues(sql: Sql, recordIds: string[]): Promise<void> {
  if (recordIds.length === 0) return
  // The locks come first, so that a batch which is indexing these records has ended before their values go.
  await sql.query('select from records where id = any ($1::uuid[]) order by id for update', [recordIds])
  await sql.query('update records set is_indexed = false where id = any ($1::uuid[]) and is_indexed', [
    recordIds,
  ])
  await sql.query('delete from record_values where record_id = any ($1::uuid[])', [recordIds])
}
