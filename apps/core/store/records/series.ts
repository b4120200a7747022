import { fieldNamesOf } from '../../jobs/site-options.ts'
import { isOneOff, type JobSpec } from '../../jobs/spec.ts'
import type { Db } from '../db/database.ts'
import { typed } from '../db/models.ts'

/** Lists the series, and keeps the names of its fields with those of the latest rules first. */
export async function noteFields(db: Db, name: string, names: string[]): Promise<void> {
  const known = await db.prisma.series.findUnique({ where: { name }, select: { fields: true } })
  if (known && names.every((field, index) => field === typed('Series', known).fields[index])) return
  // One statement, so that two jobs which are made at once do not lose each other's fields.
  await db.query(
    `INSERT INTO series AS s (name, fields, is_one_off) VALUES ($1, to_json($2::text[]), $3)
     ON CONFLICT (name) DO UPDATE
     SET fields = to_json($2::text[] || ARRAY(SELECT f FROM json_array_elements_text(s.fields) f WHERE f <> ALL($2)))`,
    [name, names, isOneOff(name)],
  )
}

export function noteSeries(db: Db, name: string, spec: JobSpec): Promise<void> {
  return noteFields(db, name, fieldNamesOf(spec))
}
