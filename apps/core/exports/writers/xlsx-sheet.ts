import { escapeUTF8 } from 'entities'
import type { Cell, Column } from '../table.ts'
import { cellText } from './cells.ts'
import { SPREADSHEET_XMLNS, STYLE, XML_DECLARATION } from './xlsx-parts.ts'

const MOST_CHARACTERS = 32_767
const DAY_MS = 86_400_000
const DAY_ZERO = Date.UTC(1899, 11, 30)
/** Excel counts a 29 February 1900, so programs disagree about earlier days. */
const FIRST_TIME = Date.UTC(1900, 2, 1)
const LAST_TIME = Date.UTC(10_000, 0, 1) - 1

/** What XML cannot hold, and the carriage return, which it reads as a line feed. */
const UNWRITABLE = String.raw`[\x00-\x08\x0B-\x1F\uFFFE\uFFFF]`
/** Those are written as `_x000D_`, so text that already looks like that has its first underscore escaped. */
const NEEDS_ESCAPE = new RegExp(`${UNWRITABLE}|_(?=[xX][0-9a-fA-F]{1,4}(?:_|${UNWRITABLE}))`, 'g')

export const SHEET_END = '</sheetData></worksheet>'

function cutToFit(text: string): string {
  if (text.length <= MOST_CHARACTERS) return text
  const note = `… [cut from ${text.length} characters]`
  return text.slice(0, MOST_CHARACTERS - note.length).replace(/[\uD800-\uDBFF]$/, '') + note
}

function escapeCode(character: string): string {
  return `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`
}

/** Inline, since a table of shared strings would have to be held until the end. It is never a formula. */
function textCell(place: string, text: string, style: number): string {
  const xml = escapeUTF8(cutToFit(text).replace(NEEDS_ESCAPE, escapeCode))
  const space = /^\s|\s$|\n/.test(xml) ? ' xml:space="preserve"' : ''
  return `<c r="${place}" s="${style}" t="inlineStr"><is><t${space}>${xml}</t></is></c>`
}

function cellXml(place: string, cell: Cell, type: Column['type']): string {
  if (cell === null) return ''
  if (type === 'text') return textCell(place, cellText(cell), STYLE.text)
  if (typeof cell === 'number' && Number.isFinite(cell)) return `<c r="${place}"><v>${cell}</v></c>`
  if (typeof cell === 'boolean') return `<c r="${place}" t="b"><v>${Number(cell)}</v></c>`
  if (cell instanceof Date && cell.getTime() >= FIRST_TIME && cell.getTime() <= LAST_TIME) {
    return `<c r="${place}" s="${STYLE.time}"><v>${(cell.getTime() - DAY_ZERO) / DAY_MS}</v></c>`
  }
  return textCell(place, cellText(cell), STYLE.text)
}

function letters(index: number): string {
  const last = String.fromCharCode(65 + (index % 26))
  return index < 26 ? last : letters(Math.floor(index / 26) - 1) + last
}

/** Up to the header row, which stays in view. A time in too narrow a column would show as ####. */
export function sheetStart(columns: Column[]): string {
  const header = columns.map((column, index) => textCell(`${letters(index)}1`, column.name, STYLE.header))
  return (
    `${XML_DECLARATION}<worksheet xmlns="${SPREADSHEET_XMLNS}"><sheetViews><sheetView workbookViewId="0">` +
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>' +
    `<cols><col min="1" max="${columns.length || 1}" width="21" customWidth="1"/></cols>` +
    `<sheetData><row r="1">${header.join('')}</row>`
  )
}

/** `number` counts from 1, which is the header. */
export function rowXml(columns: Column[], row: Cell[], number: number): string {
  const cells = columns.map(({ type }, index) =>
    cellXml(`${letters(index)}${number}`, row[index] ?? null, type),
  )
  return `<row r="${number}">${cells.join('')}</row>`
}
