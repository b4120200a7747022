import { isTag, type Element } from 'domhandler'
import { visibleText } from '../../../html/text.ts'
import { once } from '../../once.ts'
import { parseBoolean } from '../../values/boolean.ts'
import { holds, type Context, type Line } from '../outline.ts'
import { around } from './hints.ts'
import { LABELS } from './job-words.ts'
import { countryOf } from './places.ts'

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
const POSTCODE = /\b(?:[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]{2} \d{5}|[A-Z]\d[A-Z] \d[A-Z]\d)$/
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

/** "Remote" and "Contract" are labels with a colon, and values without one. */
function isBareLabel(text: string): boolean {
  return (
    !/^(?:(?:fully )?remote\b.*|contract|télétravail|teletrabajo)$/i.test(text) &&
    labelKind(text) !== undefined
  )
}

function isLabel(text: string): boolean {
  return /^\p{L}[\p{L} ./]{1,30}:(?: |$)/u.test(text) || isBareLabel(text)
}

/** The cell under a heading cell, in a table whose one row of values has a row of labels above it. */
function cellBelow(cell: Element, row: Element): Element | undefined {
  const table = row.parent?.parent
  if (!table || table.children.length > 10 || row.children.length > 50) return undefined
  const rows = table.children.filter(isTag).flatMap((part) => part.children.slice(0, 10).filter(isTag))
  const below = rows.length === 2 && rows[0] === row ? rows[1] : undefined
  return below?.children.filter(isTag)[row.children.filter(isTag).indexOf(cell)]
}

function nearest(context: Context, names: RegExp): Context | undefined {
  return around(context, 5).find(({ element }) => names.test(element?.name ?? ''))
}

/** The lines of a value that is a list: its entries, or several `dd` elements. */
function entriesFrom(lines: Line[], first: Context): string[] {
  const texts = new Map<Context, string>()
  for (const { text, context } of lines) {
    const entry = nearest(context, /^(?:li|dd|dt)$/)
    if (!entry || entry.outer !== first.outer || entry.element?.name === 'dt') break
    if (!texts.has(entry)) texts.set(entry, text)
  }
  return [...texts.values()]
}

/** An address that is written over several lines, the last of which ends with a postcode. */
function addressFrom(lines: Line[]): string | null {
  const end = lines.slice(0, 6).findIndex(({ text }) => POSTCODE.test(text.slice(-10)))
  const parts = lines.slice(0, end + 1)
  const isPart = ({ text, context }: Line): boolean =>
    text.length < 50 &&
    context.outer === lines[0]?.context.outer &&
    context.headingLevel === 0 &&
    !isLabel(text)
  return end > 0 && parts.every(isPart) ? parts.map(({ text }) => text.replace(/,$/, '')).join(', ') : null
}

/** The value of a label that is alone on its line, from the lines that follow. */
function valueAfter(following: Line[], label: Context): Pick<Labelled, 'text' | 'context'> | null {
  // A lone colon, or a sentence that ends with one, only leads up to the value.
  const lines = following.slice(/^(?:.{32,})?:$/.test(following[0]?.text ?? '') ? 1 : 0)
  const [next] = lines
  if (!next) return null
  const cell = nearest(label, /^(?:th|td|dt)$/)
  const isPaired = cell !== undefined && !holds(cell, next.context)
  if (isPaired && cell.element && cell.outer?.element) {
    const name = holds(cell.outer, next.context) && nearest(next.context, /^(?:t[hd]|d[td])$/)?.element?.name
    if (name !== 'td' && name !== 'dd') {
      const below = cell.element.name === 'th' ? cellBelow(cell.element, cell.outer.element) : undefined
      return below ? { text: visibleText(below), context: label } : null
    }
  }
  const isNear = around(label, 5).some((outer) => holds(outer, next.context)) || around(label, 5).length < 5
  const isPeer = label.headingLevel > 0 && next.context.headingLevel === label.headingLevel
  if (!isNear || isPeer || (isLabel(next.text) && nearest(next.context, /^dd$/) === undefined)) return null
  const entry = nearest(next.context, /^(?:li|dd)$/)
  const isList = entry !== undefined && !holds(entry, label)
  // The entries of one list, such as tabs, are not a label and its value.
  if (isList && nearest(label, /^li$/)?.outer === entry.outer) return null
  return {
    text: isList ? entriesFrom(lines, entry).join('; ') : (addressFrom(lines) ?? next.text),
    context: next.context,
  }
}

/** The line's text over those pieces. Pieces that touch were set apart by a style. */
export function textOver(line: Line, pieces: Piece[]): string {
  return pieces.reduce((text, piece) => {
    const gap =
      line.text[piece.start] === ' ' ? ' ' : /\p{Ll}\p{Lu}/u.test(text.slice(-1) + piece.text[0]) ? ', ' : ''
    return text ? text + gap + piece.text : piece.text
  }, '')
}

/** The facts whose label is in the line at `index`. */
export function labelledIn(lines: Line[], index: number, pieces: Piece[]): Labelled[] {
  const line = lines[index]
  if (!line) return []
  const hasColon = (at: number): boolean => pieces[at + 1]?.text.startsWith(':') ?? false
  const isAnswered = pieces.length === 1 && parseBoolean(lines[index + 1]?.text ?? '') !== null
  // In a line that opens with a label, later pieces may be labels without a colon too.
  const isRow = once(() => isBareLabel(pieces[0]?.text ?? ''))
  return pieces.flatMap(({ text, start, context, isApart }, at): Labelled[] => {
    const [, label = text, rest = ''] = /^(.{2,60}?)(?::| [-–] )(.*)/.exec(text) ?? []
    const isMarked = label !== text || hasColon(at) || context.element?.name === 'dt' || isAnswered
    const isControl = context.isLink || context.element?.name === 'button'
    const isOwn = !isControl && (isMarked || ((at === 0 || isApart || isRow()) && isBareLabel(text)))
    const kind = isOwn ? labelKind(label) : undefined
    // "Remote - Canada" is a place, and "Remote: two days a week" is a label.
    const said = rest.trim()
    const isPlaced =
      kind === 'remote' &&
      said !== '' &&
      (text[label.length] === ':' ? countryOf(said) !== null : parseBoolean(said) === null)
    if (!kind || isPlaced) return []
    const stop = pieces.findIndex(
      (piece, other) =>
        other > at &&
        (piece.isApart ||
          hasColon(other) ||
          (isLabel(piece.text) && (other > at + 1 || rest !== '' || piece.text.includes(':')))),
    )
    const own = [
      { text: rest, start, context, isApart },
      ...pieces.slice(at + 1, stop < 0 ? undefined : stop),
    ]
    const value = textOver(line, own).replace(/^[ :*–-]+/, '')
    if (value) return isMarked || !/^\p{Ll}/u.test(value) ? [{ kind, label, text: value, context }] : []
    const after = stop < 0 ? valueAfter(lines.slice(index + 1, index + 1 + MOST_VALUES), context) : null
    return after ? [{ kind, label, ...after }] : []
  })
}
