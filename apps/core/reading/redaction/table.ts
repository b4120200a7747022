import { findLayout, rowsIn } from '../formats/csv-layout.ts'
import type { RedactedText } from './body.ts'
import { applyEdits, type Edit, PHONE_MARK, type Removal } from './edits.ts'
import { redactEmails } from './emails.ts'
import { redactJsonPersons } from './json-persons.ts'
import { PHONE_WORD, redactPhones } from './phones.ts'

const PHONE_HEADING = new RegExp(
  String.raw`(?:${PHONE_WORD}|phone|telefon|\b(?:ph|cell|contact|whatsapp|handy|celular|portable|rufnummer))` +
    String.raw`(?:e?s)?(?: ?(?:n[or]|num(?:b?er|mer)?)s?)?(?!\p{L})`,
  'iu',
)
/** As in "Phone price", "Cell ID" and "Mobile home permit". */
const OTHER_HEADING =
  /\b(?:id|sku|ean|gtin|upc|imei|serial|model|price|cost|fee|bill|count|total|date|time|zip|address|permit|licen[cs]e)\b/i
/** Seven digits or more, with what is written between them. */
const NUMBER = /[+(]{0,2}\d(?:[ \u00a0.()/\u2010-\u2013-]{0,3}\d){6,40}/g
const DATE_OR_AMOUNT =
  /^(?:(?:19|20)\d\d-\d\d-\d\d(?: \d\d)?|\d\d?([./-])\d\d?\1(?:19|20)\d\d(?: \d\d?)?|\d+\.\d\d)$/
/** No address or number is matched across this, so cells can be searched together, which is much faster. */
const BETWEEN_CELLS = '\0'
const CELLS_AT_ONCE = 10_000

function namesPhones(heading: string): boolean {
  const words = heading.replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ')
  return heading.length <= 100 && PHONE_HEADING.test(words) && !OTHER_HEADING.test(words)
}

function redactNumbers(source: string): Removal {
  let count = 0
  const text = source.replace(NUMBER, (number) => {
    if (DATE_OR_AMOUNT.test(number)) return number
    count++
    return PHONE_MARK
  })
  return { text, count }
}

/** JSON in a cell has its quotes doubled. */
function redactPersons(source: string): Removal {
  if (!source.includes('{')) return { text: source, count: 0 }
  const isEscaped = /[{[]\s*""/.test(source)
  const { text, count } = redactJsonPersons(isEscaped ? source.replaceAll('""', '"') : source)
  return { text: count === 0 ? source : isEscaped ? text.replaceAll('"', '""') : text, count }
}

/** Redacts a CSV or TSV file cell by cell, so that its rows and columns stay as they are. */
export function redactTable(source: string): RedactedText {
  const whole = source.replaceAll(BETWEEN_CELLS, '')
  const { delimiter, start: headerStart, headings } = findLayout(whole)
  const phoneColumns = headings.map(namesPhones)
  const removed = { emails: 0, phones: 0, persons: 0, selected: 0 }
  const edits: Edit[] = []

  function redactCells(cells: (Edit & { isPhone: boolean })[]): void {
    const emails = redactEmails(cells.map(({ text }) => text).join(BETWEEN_CELLS))
    const phones = redactPhones(emails.text)
    removed.emails += emails.count
    removed.phones += phones.count
    for (const [index, text] of phones.text.split(BETWEEN_CELLS).entries()) {
      const { start, end, isPhone } = cells[index]!
      const numbers = isPhone ? redactNumbers(text) : { text, count: 0 }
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
      const isPhone = isInColumn || (label.endsWith(':') && namesPhones(label))
      batch.push({ start, end, text: persons.text, isPhone })
      if (batch.length === CELLS_AT_ONCE) redactCells(batch.splice(0))
    }
  }
  if (batch.length > 0) redactCells(batch)
  return { text: edits.length > 0 ? applyEdits(whole, edits) : source, removed, document: null }
}
