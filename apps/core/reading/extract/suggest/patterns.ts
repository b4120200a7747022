import type { Page } from '../page.ts'
import { fromDeclared, fromWords } from '../values/values.ts'
import { isGeneral } from './hooks.ts'
import { isAlike, type Wanted } from './wanted.ts'

/** A pattern, and the words beside the value that it goes by. */
export interface Pattern {
  pattern: string
  label: string
}

const NUMBER = String.raw`\d+(?:[.,' ]\d{3})*(?:[.,]\d+)?`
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

/** Groups that take a value of this kind, each with the text after it that it needs. */
function groupsFor(found: string, after: string, { type, values }: Wanted): [string, string][] {
  if (type === 'date') return [[`(.{6,${CONTEXT}})`, '']]
  const [next = ''] = /^[ \t]*(?:\p{L}+|[^\s\d])/u.exec(after) ?? []
  if (type === 'number') {
    const group = `(${Number(values[0]) < 0 ? '-?' : ''}${NUMBER})`
    return [
      [group, ''],
      [group, next],
    ]
  }
  if (/^[ \t]*(?:$|[\r\n])/.test(after)) return [['(.+)', '']]
  const isCode = /^[\w./-]+$/.test(found) && /\d/.test(found)
  const code: [string, string][] = isCode ? [[String.raw`(\w+(?:[./-]\w+)*)`, '']] : []
  return next ? [...code, ['(.+?)', next]] : code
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
      .replace(wanted.type === 'number' ? /-$/ : /$^/, '')
    const tails = [0, 1, 2].map(
      (words) => new RegExp(String.raw`(?:\p{L}+[^\p{L}\d]+){0,${words}}\p{L}+[^\p{L}\d]*$`, 'u'),
    )
    const labels = [...tails, /[^\p{L}\d\s][^\p{L}\d]*$/u].flatMap((tail) => tail.exec(before)?.[0] ?? [])
    for (const label of new Set([...labels, ''])) {
      for (const [group, next] of groupsFor(text.slice(start, end), text.slice(end, end + CONTEXT), wanted)) {
        const isAnchored = label !== '' || start === 0 || (wanted.type === 'number' && next !== '')
        const quoted = [label, next].map((part) => part.replace(/\s+/g, ' ').trim()).filter(Boolean)
        if (!isAnchored || !quoted.every((part) => isGeneral(part, own))) continue
        // Without a boundary, "ID" would also be found in "PAID".
        const opening = /^\w/.test(label)
          ? '\\b'
          : start === 0 && !(wanted.type === 'number' && next)
            ? '^'
            : ''
        patterns.push({ pattern: opening + escaped(label) + group + escaped(next), label: quoted.join(' ') })
      }
    }
  }
  return patterns
}
