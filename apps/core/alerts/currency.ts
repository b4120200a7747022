import type { FieldRecord } from '../reading/extract/rules.ts'
import type { FieldChange } from '../records/record.ts'

export function isCurrency(field: string): boolean {
  return /currency/i.test(field)
}

/** A currency that was not read, as when the price is empty, counts as the same one. */
export function changesCurrency(diff: FieldChange[]): boolean {
  return diff.some(({ field, before, after }) => isCurrency(field) && before !== null && after !== null)
}

/** The first field that names a record's currency. */
export function currencyField(fields: FieldRecord): string | undefined {
  return Object.keys(fields).find((field) => isCurrency(field) && fields[field] !== null)
}
