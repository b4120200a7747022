import type { Page } from '../page.ts'
import { fromDeclared, fromWords } from '../values/values.ts'
import { isGeneral } from './hooks.ts'
import { isAlike, type Wanted } from './wanted.ts'

/** A pattern, and the words beside the value that it goes by. */
export interface Pattern {
  pattern: string
  label: string
  endsAtSpace?: boolean
}

/** A whole run of digits and separators, for the number reader to judge. A space groups only in threes. */
const NUMBER = String.raw`\d+(?:[.,'’ʼ´，．٫٬]\d+|[ \xa0\u2009\u202f]\d{3}(?!\d))*`
/** In "10-20" the dash is no minus. */
const SIGNED = String.raw`(?:\B[-−–])?${NUMBER}`
/** The reader also needs the word after a number, which may be "million" or "k". */
const SCALE = String.raw`(?: ?[A-Za-z]+|[万億][\d万]*)?`
const CODE = String.raw`(\w+(?:[./-]\w+)*)`
const DAY = String.raw`^\d{4}-\d\d-\d\d`
const MOST_OCCURRENCES = 3
const LONGEST_DATED_TEXT = 500
const LONGEST_VALUE = 300
const CONTEXT = 40

function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g, '\\s*')
}

/** Where the first value starts and ends in the text. */
function* occurrences(
  text: string,
  { type, values: [value = ''] }: Wanted,
  page: Page,
): Generator<[number, number]> {
  if (type === 'number') {
    for (const { 0: figure, index } of text.matchAll(new RegExp(`(?<![a-z\\d%.,])${NUMBER}`, 'gi'))) {
      const readings = [fromWords(figure, type, page), fromDeclared(figure, type, page)]
      if (readings.includes(Math.abs(Number(value)))) yield [index, index + figure.length]
    }
  } else if (type === 'date') {
    const starts = Array.from(
      text.slice(0, LONGEST_DATED_TEXT).matchAll(/[\p{L}\d]+/gu),
      ({ index }) => index,
    )
    const start = starts.findLast((at) =>
      isAlike(fromWords(text.slice(at, at + CONTEXT), type, page), value, type),
    )
    if (start !== undefined) yield [start, text.length]
  } else if (type !== 'markdown' && String(value).length <= LONGEST_VALUE) {
    const whole = new RegExp(String.raw`(?<![a-z\d])${escaped(String(value))}(?![a-z\d])`, 'gi')
    for (const { 0: found, index } of text.matchAll(whole)) yield [index, index + found.length]
  }
}

/** A group that takes the value, and what has to follow it. `next` is the page's text in that. */
interface Ending {
  group: string
  next: string
}

/** The text up to `next`. Its spaces are needed too, since "Anti-slip mat - Shop" does not end at the first dash. */
function upTo(next: string, isLast: boolean): Ending {
  const inside = /[|"<>]/.exec(next)?.[0]
  const end = escaped(next).replaceAll('\\s*', '\\s') + (isLast ? '$' : '')
  return { group: `(${inside ? `[^${inside}\\n]` : '.'}*?)${end}`, next }
}

/** The ways to take a value of this kind, the safest first. */
function endingsFor(found: string, after: string, { type }: Wanted): Ending[] {
  if (type === 'date') return [{ group: `(.{6,${CONTEXT}})`, next: '' }]
  const [next = ''] = /^[ \t]*(?:\p{L}+|[^\s\d] ?)/u.exec(after) ?? []
  if (type === 'number')
    return [
      { group: `(${SIGNED}${SCALE})`, next: '' },
      { group: `(${SIGNED})${escaped(next.trimEnd())}`, next },
    ]
  if (/^[ \t]*(?:$|[\r\n])/.test(after)) return [{ group: '(.+)', next: '' }]
  const code = /^[\w./-]+$/.test(found) && /\d/.test(found) ? [{ group: CODE, next: '' }] : []
  if (!next) return code
  const delimited = upTo(next, after === next)
  // A word after a code is more likely the item's own than the template's, unless it is the next label.
  return /^\s*\p{L}+(?![\p{L}:：])/u.test(after) ? [...code, delimited] : [delimited, ...code]
}

/** Patterns that may pick the value out of a longer text, the simplest first. None has the value itself in it. */
export function patternsFor(text: string, wanted: Wanted, page: Page, own: string[]): Pattern[] {
  if (wanted.type === 'date' && new RegExp(`${DAY}T`).test(text)) return [{ pattern: DAY, label: '' }]
  const patterns: Pattern[] = wanted.all ? [{ pattern: '[^,;|]+', label: '' }] : []
  let count = 0
  for (const [start, end] of occurrences(text, wanted, page)) {
    if (count++ === MOST_OCCURRENCES) break
    // The other words of an address are the item's own, so a code at its end goes by that end.
    if (/^\S*\/\S*$/.test(text) && /^(?:\.[a-z]+|\/)?$/.test(text.slice(end)))
      patterns.push({ pattern: String.raw`([A-Za-z\d]+)(?:\.[a-z]+|/)?$`, label: '' })
    const before = text
      .slice(Math.max(0, start - CONTEXT), start)
      .replace(Number(wanted.values[0]) < 0 ? /[-−–]$/ : /$^/, '')
    const tails = [0, 1, 2].map(
      (words) => new RegExp(String.raw`(?:\p{L}+[^\p{L}\d]+){0,${words}}\p{L}+[^\p{L}\d]*$`, 'u'),
    )
    const labels = [...tails, /[^\p{L}\d\s][^\p{L}\d]*$/u].flatMap((tail) => tail.exec(before)?.[0] ?? [])
    for (const label of new Set([...labels, ''])) {
      for (const { group, next } of endingsFor(
        text.slice(start, end),
        text.slice(end, end + CONTEXT),
        wanted,
      )) {
        const isAnchored = label !== '' || start === 0 || (wanted.type === 'number' && next !== '')
        const quoted = [label, next].map((part) => part.replace(/\s+/g, ' ').trim()).filter(Boolean)
        if (!isAnchored || !quoted.every((part) => isGeneral(part, own))) continue
        // Without a boundary, "ID" would also be found in "PAID".
        const opening = /^\w/.test(label)
          ? '\\b'
          : start === 0 && !(wanted.type === 'number' && next)
            ? '^'
            : ''
        // A currency sign goes into the group, since "1.2M" is a million only beside one.
        const sign = (wanted.type === 'number' && /\p{Sc}\s*$/u.exec(label)?.[0]) || ''
        const words = escaped(label.slice(0, label.length - sign.length))
        const pattern = `${opening}${words}(${escaped(sign)}${group.slice(1)}`
        patterns.push({ pattern, label: quoted.join(' '), endsAtSpace: group === CODE && /\s/.test(text) })
      }
    }
  }
  return patterns
}
