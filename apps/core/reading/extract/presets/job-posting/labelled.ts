import { isTag, type Element } from 'domhandler'
import { visibleText } from '../../../html/text.ts'
import type { Context, Line } from '../outline.ts'
import { around, contains } from './hints.ts'
import { LABELS } from './job-words.ts'

export type FactKind = keyof typeof LABELS

/** A stretch of a line between changes of markup, bars and bullets. */
export interface Piece {
  text: string
  start: number
  context: Context
  /** A bar or a bullet stands before it. */
  isApart: boolean
}

export interface Labelled {
  kind: FactKind
  label: string
  text: string
  context: Context
}

const KINDS = Object.keys(LABELS) as FactKind[]
const MOST_PIECES = 30
const MOST_VALUES = 20

export function piecesOf({ text, runs }: Line): Piece[] {
  const pieces: Piece[] = []
  let isApart = false
  for (const [index, { end, context }] of runs.slice(0, MOST_PIECES).entries()) {
    let start = runs[index - 1]?.end ?? 0
    for (const [at, part] of text.slice(start, end).split(/[|•·]/, MOST_PIECES).entries()) {
      isApart ||= at > 0
      if (part.trim()) {
        pieces.push({ text: part.trim(), start, context, isApart })
        isApart = false
      }
      start += part.length + 1
    }
  }
  return pieces
}

export function labelKind(text: string): FactKind | undefined {
  if (text.length > 60) return undefined
  const label = text.replace(/^[^\p{L}]+| \(.*\)|[ *:]+$/gu, '')
  return KINDS.find((kind) => LABELS[kind].test(label))
}

function isLabel(text: string): boolean {
  return (
    text.endsWith(':') ||
    /^\p{L}[\p{L} .]{1,25}: /u.test(text) ||
    ![undefined, 'remote', 'type'].includes(labelKind(text))
  )
}

/** The cell under a heading cell, in a table whose one row of values has a row of labels above it. */
function cellBelow(cell: Element, row: Element): Element | undefined {
  const table = row.parent?.parent
  if (!table || table.children.length > 10 || row.children.length > 50) return undefined
  const rows = table.children.filter(isTag).flatMap((part) => part.children.slice(0, 10).filter(isTag))
  const below = rows.length === 2 && rows[0] === row ? rows[1] : undefined
  return below?.children.filter(isTag)[row.children.filter(isTag).indexOf(cell)]
}

/** The value of a label that is alone on its line. */
function valueAfter(lines: Line[], index: number, label: Context): Pick<Labelled, 'text' | 'context'> | null {
  const next = lines[index + (lines[index + 1]?.text === ':' ? 2 : 1)]
  const outers = around(label, 5)
  const cell = outers.find(({ element }) => /^(?:th|td|dt)$/.test(element?.name ?? ''))
  if (!next) return null
  const nameAround = (line: Line, names: RegExp): Context | undefined =>
    around(line.context, 5).find(({ element }) => names.test(element?.name ?? ''))
  if (cell?.element && cell.outer?.element && !contains(cell, next.context)) {
    const inRow = contains(cell.outer, next.context)
    if (cell.element.name === 'th' && (!inRow || nameAround(next, /^t[hd]$/)?.element?.name === 'th')) {
      const below = cellBelow(cell.element, cell.outer.element)
      return below ? { text: visibleText(below), context: label } : null
    }
    // The value is empty, and the next line is the next label.
    if (!inRow || (cell.element.name === 'dt' && !nameAround(next, /^dd$/))) return null
  }
  const shared = outers.findIndex((outer) => contains(outer, next.context))
  const isPeer =
    next.context !== label &&
    next.context.hints.trim() !== '' &&
    next.context.hints === label.hints &&
    label.headingLevel > 0
  if ((shared < 0 && outers.length === 5) || isPeer || (!cell && isLabel(next.text))) return null
  // A list under the label holds several values.
  const entry = nameAround(next, /^(?:li|dd)$/)
  const texts = [next.text]
  if (entry && !contains(entry, label))
    for (const line of lines.slice(index + 2, index + MOST_VALUES)) {
      const other = nameAround(line, /^(?:li|dd|dt)$/)
      if (!other || other.outer !== entry.outer || other.element?.name === 'dt' || isLabel(line.text)) break
      if (other !== entry) texts.push(line.text)
    }
  // Items of one list are not label and value.
  else if (!entry || !contains(entry, label)) if (nameAround(next, /^li$/)) return null
  return { text: texts.join('; '), context: next.context }
}

/** The facts whose label is in the line at `index`. */
export function labelledIn(lines: Line[], index: number, pieces: Piece[]): Labelled[] {
  const line = lines[index]?.text ?? ''
  return pieces.flatMap(({ text, start, context, isApart }, at): Labelled[] => {
    const colon = text.indexOf(':')
    const label = colon > 0 ? text.slice(0, colon) : text
    const hasColon = colon > 0 || pieces[at + 1]?.text.startsWith(':')
    const isControl = context.isLink || context.element?.name === 'button'
    const kind = !isControl && (hasColon || at === 0 || isApart) ? labelKind(label) : undefined
    // With no colon, "Remote" and "Contract" are values.
    if (!kind || (!hasColon && /^(?:remote|contract)$/i.test(label) && context.element?.name !== 'dt'))
      return []
    const from = line.indexOf(label, start) + label.length
    const stop = pieces.find(
      (piece, other) =>
        other > at &&
        (piece.isApart || /^\p{L}[\p{L} ./]{1,30}:/u.test(piece.text + (pieces[other + 1]?.text[0] ?? ''))),
    )
    const value = line
      .slice(from, stop?.start)
      .replace(/^[ :*–-]+|[ |•·]$/g, '')
      .trim()
    if (value) return hasColon || !/^\p{Ll}/u.test(value) ? [{ kind, label, text: value, context }] : []
    const after = stop ? null : valueAfter(lines, index, context)
    return after ? [{ kind, label, ...after }] : []
  })
}
