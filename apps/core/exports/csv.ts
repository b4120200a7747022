import { stringify, type Options } from 'csv-stringify/sync'

/** OWASP's list, with the full-width forms that East Asian spreadsheets also evaluate. */
const STARTS_LIKE_FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/

export const CSV: Options = {
  record_delimiter: '\r\n',
  // Any line break, and the separators that a spreadsheet may guess instead of the comma.
  quoted_match: /[\r\n\t;]/,
  // The library's own escape_formulas would also turn negative numbers into text.
  cast: {
    string: (text) => (STARTS_LIKE_FORMULA.test(text) ? `'${text}` : text),
    boolean: String,
    date: (date) => date.toISOString(),
  },
}

export function csvHeader(names: string[]): string {
  // Without the byte-order mark, Excel reads UTF-8 as a local code page.
  return stringify([names], { ...CSV, bom: true })
}
