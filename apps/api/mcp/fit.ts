import { figure, shortened } from '../../core/words.ts'
import { isObject } from '../explain.ts'

/** What was left out of a value. */
export interface Cuts {
  /** Where to start in a text that does not fit. */
  textOffset: number
  notes: string[]
}

/** Room for any number, and for an empty text, list or object. */
const LEAST_BYTES = 32

export function bytesOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value))
}

/** How many of the first items fit in a list of this size. */
export function itemsWithin(items: unknown[], bytes: number): number {
  let used = 1
  const firstOver = items.findIndex((item) => (used += bytesOf(item) + 1) > bytes)
  return firstOver === -1 ? items.length : firstOver
}

function fitText(text: string, bytes: number, path: string, { textOffset, notes }: Cuts): string {
  const start = Math.min(textOffset, text.length)
  let end = start
  let used = 2
  for (const character of text.slice(start, start + bytes)) {
    if ((used += bytesOf(character) - 2) > bytes) break
    end += character.length
  }
  const rest = end < text.length ? ` It goes on at textOffset ${end}.` : ''
  notes.push(`${path} has ${figure(text.length)} characters, and is shown from ${start} to ${end}.${rest}`)
  return text.slice(start, end)
}

function fitList(items: unknown[], bytes: number, path: string, cuts: Cuts): unknown[] {
  const count = itemsWithin(items, bytes)
  if (items.length > 1)
    cuts.notes.push(`${path} has ${figure(items.length)} items, and only the first ${count || 1} are shown.`)
  return count > 0 ? items.slice(0, count) : [fit(items[0], bytes - 2, `${path}[0]`, cuts)]
}

/** The smallest values go first, and what they leave is shared among the others. */
function fitObject(object: Record<string, unknown>, bytes: number, path: string, cuts: Cuts): object {
  const entries = Object.entries(object).map(([key, value]) => ({ key, value, size: bytesOf([key, value]) }))
  const kept = new Map<string, unknown>()
  let left = bytes - 2
  for (const [index, { key, value, size }] of entries.toSorted((a, b) => a.size - b.size).entries()) {
    const share = Math.floor(left / (entries.length - index))
    const room = share - bytesOf(key) - 2
    if (size > share && room < LEAST_BYTES) continue
    kept.set(key, size > share ? fit(value, room, `${path}${path && '.'}${shortened(key)}`, cuts) : value)
    left -= bytesOf(key) + bytesOf(kept.get(key)) + 2
  }
  if (kept.size < entries.length)
    cuts.notes.push(`${path} has ${figure(entries.length)} keys, and only ${kept.size} are shown.`)
  return Object.fromEntries(entries.flatMap(({ key }) => (kept.has(key) ? [[key, kept.get(key)]] : [])))
}

/** A JSON value within `bytes`, with a note in `cuts` for each text, list and object that was cut. */
export function fit(value: unknown, bytes: number, path: string, cuts: Cuts): unknown {
  if (bytesOf(value) <= bytes) return value
  if (bytes < LEAST_BYTES) {
    cuts.notes.push(`${path} is not shown.`)
    return null
  }
  if (typeof value === 'string') return fitText(value, bytes, path, cuts)
  if (Array.isArray(value)) return fitList(value, bytes, path, cuts)
  return isObject(value) ? fitObject(value, bytes, path, cuts) : value
}
