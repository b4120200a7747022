import { TooComplex } from './html/limits.ts'

export const MB = 1024 * 1024

/** For each of a page's records, links and diff, as JSON. A small page can repeat one long value many times. */
export const MOST_RESULT_BYTES = 32 * MB

export const TOO_MANY_RECORDS =
  `The page's records come to more than the limit of ${MOST_RESULT_BYTES / MB} MB. ` +
  'A field that is carried or read from the whole page counts once for each record. Read fewer or shorter fields.'

/** About the length of a value's JSON. It does not read the strings, so it is quick however long they are. */
export function sizeOf(value: unknown): number {
  if (typeof value === 'string') return value.length + 3
  if (typeof value !== 'object' || value === null) return 5
  if (value instanceof Uint8Array) return value.length
  let size = 2
  if (Array.isArray(value)) for (const item of value) size += sizeOf(item)
  else for (const key in value) size += key.length + 3 + sizeOf(Reflect.get(value, key))
  return size
}

export function jsonBytes(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value))
}

/** Gives a function that adds up the values passed through it, and throws TooComplex once they are over the limit. */
export function sizeGuard(message: string): <Value>(value: Value) => Value {
  let left = MOST_RESULT_BYTES
  return (value) => {
    // The estimate goes first, so that no text is made of a value that is far too large.
    if (sizeOf(value) > 2 * MOST_RESULT_BYTES || (left -= jsonBytes(value) + 1) < 0)
      throw new TooComplex(message)
    return value
  }
}

/** Whether the records would be over the limit if each got the carried fields. Nothing is copied to find out. */
export function carriesTooMuch(records: object[] | null, carried: object | null | undefined): boolean {
  return Boolean(
    carried && records && sizeOf(records) + records.length * jsonBytes(carried) > MOST_RESULT_BYTES,
  )
}
