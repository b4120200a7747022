import { findLayout, rowsIn } from '../formats/csv-layout.ts'
import { REDACTION_VERSION } from '../versions.ts'
import { redactAnyNumbers } from './any-numbers.ts'
import type { RedactedText } from './body.ts'
import { applyEdits, type Edit, type Removal } from './edits.ts'
import { redactEmails } from './emails.ts'
import { redactJsonPersons } from './json-persons.ts'
import { namesPhones } from './phone-headings.ts'
import { redactPhones } from './phones.ts'
import { ScannedText } from './scanned-text.ts'

/** No address or number is matched across this, so cells can be searched together, which is much faster. */
const BETWEEN_CELLS = '\0'
const CELLS_AT_ONCE = 10_000
const LONE_LABEL = /^(?:t[eé]l\p{L}{0,12}\.?|phone|fax)(?: n[ou]\w*\.?)?$/iu
/** Nothing else is written like this, so it needs no heading. */
const WITH_AREA_CODE = /^ *(?:1 ?)?\(\d{2,5}\) ?\d{3,5}[ -]\d{4} *$/

/** JSON in a cell has its quotes doubled. */
function redactPersons(source: string): Removal {
  if (!source.includes('{')) return { text: source, count: 0 }
  const isEscaped = /[{[]\s*""/.test(source)
  const { text, count } = redactJsonPersons(isEscaped ? source.replaceAll('""', '"') : source)
  return { text: count === 0 ? source : isEscaped ? text.replaceAll('"', '""') : text, count }
}

/** Redacts a CSV or TSV file cell by cell, so that its rows and columns stay as they are. */
export function redactTable(source: string, version: number = REDACTION_VERSION): RedactedText {
  const whole = source.replaceAll(BETWEEN_CELLS, '')
  const { delimiter, start: headerStart, headings } = findLayout(whole)
  const phoneColumns = headings.map((heading) => namesPhones(heading, version))
  const removed = { emails: 0, phones: 0, persons: 0, selected: 0 }
  const edits: Edit[] = []

  function redactCells(cells: (Edit & { isPhone: boolean })[]): void {
    const joined = new ScannedText(cells.map(({ text }) => text).join(BETWEEN_CELLS))
    removed.emails += redactEmails(joined, version)
    removed.phones += redactPhones(joined, version)
    for (const [index, text] of joined.text.split(BETWEEN_CELLS).entries()) {
      const { start, end, isPhone } = cells[index]!
      const numbers = isPhone ? redactAnyNumbers(text) : { text, count: 0 }
      removed.phones += numbers.count
      if (numbers.text !== whole.slice(start, end)) edits.push({ start, end, text: numbers.text })
    }
  }

  const batch: Parameters<typeof redactCells>[0] = []
  for (const { start: rowStart, cells } of rowsIn(whole, delimiter)) {
    // In a row of another width, values may have moved by as many columns.
    const shift = cells.length - headings.length
    for (const [column, { start, end, source: cell }] of cells.entries()) {
      if (cell === '') continue
      const persons = redactPersons(cell)
      removed.persons += persons.count
      const isInColumn = rowStart > headerStart && (phoneColumns[column] || phoneColumns[column - shift])
      const label = cells[column - 1]?.source.trim() ?? ''
      // A table of two columns may have a label and a value in each row.
      const isLabel = label.endsWith(':') || (version >= 2 && cells.length === 2 && LONE_LABEL.test(label))
      const isPhone =
        isInColumn || (isLabel && namesPhones(label, version)) || (version >= 2 && WITH_AREA_CODE.test(cell))
      batch.push({ start, end, text: persons.text, isPhone })
      if (batch.length === CELLS_AT_ONCE) redactCells(batch.splice(0))
    }
  }
  if (batch.length > 0) redactCells(batch)
  return { text: edits.length > 0 ? applyEdits(whole, edits) : source, removed, document: null }
}
