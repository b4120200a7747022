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
  if (DECIMAL.test(value)) readings.unshift({ bytes: numberBytes(Number(value)), type: NUMBERS })
  return readings.map(({ bytes, type }) => {
    if (operator === '<') return { low: type.low, high: bytes }
    if (operator === '<=') return { low: type.low, high: justAfter(bytes) }
    if (operator === '>') return { low: justAfter(bytes), high: type.high }
    if (operator === '>=') return { low: bytes, high: type.high }
    return only(bytes)
  })
}
