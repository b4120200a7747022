import { inputNames } from '../reading/extract/fields.ts'
import type { ExtractRules, FieldRecord } from '../reading/extract/rules.ts'
import type { Reading } from '../reading/reading.ts'
import { isFilled } from '../records/sighting.ts'

/** Carried fields join each record wherever it has no value of its own. A page that no rules read gets them alone. */
export function withCarried(reading: Reading, carried: FieldRecord | null | undefined): Reading {
  if (!carried) return reading
  const records = (reading.records ?? [{}]).map((record) => {
    const lacking = Object.entries(carried).filter(
      ([name]) => !Object.hasOwn(record, name) || !isFilled(record[name]),
    )
    return { ...record, ...Object.fromEntries(lacking) }
  })
  return { ...reading, records }
}

/** Whether the page itself gave a value. Inputs and carried fields are filled in on any page, an error page too. */
export function hasReadValues(
  records: FieldRecord[] | null,
  { fields = {} }: ExtractRules = {},
  carried: FieldRecord = {},
): boolean {
  const isRead = (name: string): boolean =>
    !Object.hasOwn(carried, name) &&
    (!Object.hasOwn(fields, name) || inputNames([fields[name]!]).length === 0)
  return (records ?? []).some((record) =>
    Object.keys(record).some((name) => isFilled(record[name]) && isRead(name)),
  )
}
