import type { Condition } from './where.ts'

/**
 * Values are compared and sorted as bytes, so that one column can hold any type and no locale matters.
 * The first byte gives the type. `sortable` in store/queries/sortable.ts writes the same form in SQL.
 * The value index stores it: never change it.
 */
export const TYPE_BYTES = { negative: 1, positive: 2, text: 3, list: 4, empty: 5 } as const

/** Sorting and the value index look only at this much of a value. */
export const SORTED_BYTES = 200

/** From `low` up to `high`, which is not included. A list of ranges is in order, and none overlap. */
export interface Range {
  low: Buffer
  high: Buffer
}

export const EMPTY = Buffer.of(TYPE_BYTES.empty)

const NUMBERS = typesFrom(TYPE_BYTES.negative, TYPE_BYTES.positive)
const TEXTS = typesFrom(TYPE_BYTES.text, TYPE_BYTES.text)
export const LISTS = typesFrom(TYPE_BYTES.list, TYPE_BYTES.list)
export const FILLED = typesFrom(TYPE_BYTES.negative, TYPE_BYTES.list)
export const ANY_VALUE = [FILLED, only(EMPTY)]

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i

function typesFrom(first: number, last: number): Range {
  return { low: Buffer.of(first), high: Buffer.of(last + 1) }
}

function justAfter(value: Buffer): Buffer {
  return Buffer.concat([value, Buffer.of(0)])
}

export function only(value: Buffer): Range {
  return { low: value, high: justAfter(value) }
}

export function isOneValue({ low, high }: Range): boolean {
  return high.equals(justAfter(low))
}

export function textBytes(text: string): Buffer {
  return Buffer.concat([Buffer.of(TYPE_BYTES.text), Buffer.from(text)])
}

function numberBytes(number: number): Buffer {
  const bits = Buffer.alloc(8)
  bits.writeDoubleBE(number === 0 ? 0 : number)
  // The bits of a negative number grow as it falls.
  if (number < 0) return Buffer.of(TYPE_BYTES.negative, ...bits.map((byte) => ~byte))
  return Buffer.of(TYPE_BYTES.positive, ...bits)
}

/** The values that meet a condition. For `!=` they are the values that fail it. */
export function rangesOf({ operator, value }: Condition): Range[] {
  if (value === '') return [only(EMPTY)]
  const readings = [{ bytes: textBytes(value), type: TEXTS }]
  // A boolean is compared as the text "true" or "false". Python and spreadsheets write those with capitals.
  if (/^(?:True|TRUE|False|FALSE)$/.test(value) && (operator === '=' || operator === '!='))
    readings.push({ bytes: textBytes(value.toLowerCase()), type: TEXTS })
  if (DECIMAL.test(value)) readings.unshift({ bytes: numberBytes(Number(value)), type: NUMBERS })
  return readings.map(({ bytes, type }) => {
    if (operator === '<') return { low: type.low, high: bytes }
    if (operator === '<=') return { low: type.low, high: justAfter(bytes) }
    if (operator === '>') return { low: justAfter(bytes), high: type.high }
    if (operator === '>=') return { low: bytes, high: type.high }
    return only(bytes)
  })
}

/** The values that are in both lists. */
export function intersection(some: Range[], others: Range[]): Range[] {
  return some
    .flatMap((one) =>
      others.map((other) => ({
        low: one.low.compare(other.low) > 0 ? one.low : other.low,
        high: one.high.compare(other.high) < 0 ? one.high : other.high,
      })),
    )
    .filter(({ low, high }) => low.compare(high) < 0)
}

export function below(value: Buffer): Range[] {
  return intersection(ANY_VALUE, [{ low: FILLED.low, high: value }])
}

export function above(value: Buffer): Range[] {
  return intersection(ANY_VALUE, [{ low: justAfter(value), high: justAfter(EMPTY) }])
}

/** Where a field that meets the condition may be. Any list may, since only the record can tell its items. */
export function candidatesFor(condition: Condition): Range[] {
  const ranges = rangesOf(condition)
  if (condition.operator !== '!=') return condition.value === '' ? ranges : [...ranges, LISTS]
  return ranges.map(({ low }) => [...below(low), ...above(low)]).reduce(intersection)
}

/** The ranges in which these values are once they are cut to SORTED_BYTES. */
export function asSorted(ranges: Range[]): Range[] {
  const sorted: Range[] = []
  for (const range of ranges) {
    const low = range.low.subarray(0, SORTED_BYTES)
    const high =
      range.high.length > SORTED_BYTES ? justAfter(range.high.subarray(0, SORTED_BYTES)) : range.high
    const last = sorted.at(-1)
    if (last && last.high.compare(low) > 0) last.high = high
    else sorted.push({ low, high })
  }
  return sorted
}
