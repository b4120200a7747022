import type { JobSpec } from '../../jobs/spec.ts'
import { fieldNames } from '../../reading/extract/fields.ts'
import type { Db } from '../db/database.ts'
import { typed } from '../db/models.ts'
import { jsonValue } from '../db/rows.ts'

/** Lists the series, and keeps the names of its fields with those of the latest rules first. */
export async function noteFields({ prisma }: Db, name: string, names: string[]): Promise<void> {
  const { count } = await prisma.series.createMany({
    data: { name, fields: jsonValue(names) },
    skipDuplicates: true,
  })
  if (count > 0) return
  const known = typed('Series', await prisma.series.findUniqueOrThrow({ where: { name } })).fields
  const fields = [...new Set([...names, ...known])]
  if (fields.some((field, index) => field !== known[index]))
    await prisma.series.updateMany({ where: { name }, data: { fields: jsonValue(fields) } })
}

export function noteSeries(db: Db, name: string, { extract }: Pick<JobSpec, 'extract'>): Promise<void> {
  return noteFields(db, name, extract ? fieldNames(extract) : [])
}
