import { SORTED_BYTES, TYPE_BYTES } from '../../records/value-ranges.ts'

function typeByte(type: keyof typeof TYPE_BYTES): string {
  return `decode('0${TYPE_BYTES[type]}', 'hex')`
}

/** SQL for the bytes by which the jsonb `value` compares, as records/value-ranges.ts describes them. */
export function sortable(value: string): string {
  const bits = `float8send((${value})::float8)`
  const flipped = `int8send(~('x' || encode(${bits}, 'hex'))::bit(64)::bigint)`
  const text = `convert_to(${value} #>> '{}', 'UTF8')`
  return `case
    when ${value} is null or ${value} in ('null', '""', '[]') then ${typeByte('empty')}
    when jsonb_typeof(${value}) = 'array' then ${typeByte('list')} || ${text}
    when jsonb_typeof(${value}) <> 'number' then ${typeByte('text')} || ${text}
    when (${value})::numeric < 0 then ${typeByte('negative')} || ${flipped}
    else ${typeByte('positive')} || ${bits} end`
}

/** The same, cut to the length that an index entry and a cursor can hold. */
export function sortKey(value: string): string {
  return `substring(${sortable(value)} for ${SORTED_BYTES})`
}

/** SQL for `expression` of one field. The subquery makes Postgres parse the fields once, not at each mention. */
export function ofField(fields: string, name: string, expression: (value: string) => string): string {
  return `(select ${expression('field.value')} from (select (${fields} -> ${name})::jsonb as value offset 0) field)`
}
