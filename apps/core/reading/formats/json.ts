import { parseStrictJson } from '../../json.ts'
import { parseSloppyJson } from '../extract/structured-data/json-ld.ts'

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?\d[\d.eE+-]*/g

/** Identifiers are often longer than a double holds, and two that differ would be rounded to one. */
export function quotingLongIntegers(text: string): string {
  if (!/\d{16}/.test(text)) return text
  return text.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token,
  )
}

function breaksOff(text: string): boolean {
  return text.split(/[{[]/).length > text.split(/[}\]]/).length
}

/** Sloppy JSON is repaired, but not truncated JSON: its lost fields would look like a change. */
export function parseJsonBody(text: string): unknown {
  const strict = parseStrictJson(quotingLongIntegers(text))
  if (strict !== undefined) return strict
  const value = parseSloppyJson(text)
  if (value === undefined) throw new Error('it is labelled as JSON, but is not JSON.')
  if (breaksOff(text)) throw new Error('its JSON breaks off before the end.')
  return value
}
