import type { FieldValue } from '../../client/index.ts'

const WIDEST = 40

/** A field's value, short enough for a column. */
export function shortValue(value: FieldValue | undefined): string {
  const text = [value ?? ''].flat().join(', ')
  return text.length > WIDEST ? `${text.slice(0, WIDEST - 1).replace(/[\uD800-\uDBFF]$/, '')}…` : text
}
