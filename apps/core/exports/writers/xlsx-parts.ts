import { escapeUTF8 } from 'entities'

const SCHEMAS = 'http://schemas.openxmlformats.org'
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`
const LONGEST_SHEET_NAME = 31

export const XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
export const SPREADSHEET_XMLNS = `${SCHEMAS}/spreadsheetml/2006/main`

/** Positions in `cellXfs`, below. */
export const STYLE = { text: 1, time: 2, header: 3 }

// Format 49 is Text, with which "007" and "=1+1" stay text even after someone edits the cell.
const STYLES = `<styleSheet xmlns="${SPREADSHEET_XMLNS}">
<numFmts count="1"><numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd\\ hh:mm:ss"/></numFmts>
<fonts count="2">
<font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font>
</fonts>
<fills count="2">
<fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill>
</fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="4">
<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="49" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="49" fontId="1" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>
</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>`

export function sheetPath(number: number): string {
  return `xl/worksheets/sheet${number}.xml`
}

/** Excel refuses a name that is empty, too long or has one of these characters, and keeps "History" for itself. */
function sheetName(tableName: string, number: number): string {
  const suffix = number > 1 ? ` (${number})` : ''
  const name = tableName
    .slice(0, LONGEST_SHEET_NAME - suffix.length)
    .replaceAll(/[\p{C}\\/?*:[\]']/gu, ' ')
    .trim()
    .replace(/^history$/i, '$& data')
  return (name || 'Sheet') + suffix
}

function relationships(links: [type: string, target: string][]): string {
  const items = links.map(
    ([type, target], index) =>
      `<Relationship Id="rId${index + 1}" Type="${RELATIONSHIPS}/${type}" Target="${target}"/>`,
  )
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${items.join('')}</Relationships>`
}

function contentTypes(parts: [type: string, path: string][]): string {
  const items = parts.map(
    ([type, path]) =>
      `<Override PartName="/${path}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`,
  )
  return (
    `<Types xmlns="${SCHEMAS}/package/2006/content-types">` +
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>' +
    `<Default Extension="xml" ContentType="application/xml"/>${items.join('')}</Types>`
  )
}

function workbook(tableName: string, numbers: number[]): string {
  const sheets = numbers.map(
    (number) =>
      `<sheet name="${escapeUTF8(sheetName(tableName, number))}" sheetId="${number}" r:id="rId${number}"/>`,
  )
  return (
    `<workbook xmlns="${SPREADSHEET_XMLNS}" xmlns:r="${RELATIONSHIPS}">` +
    `<bookViews><workbookView/></bookViews><sheets>${sheets.join('')}</sheets></workbook>`
  )
}

/** The XML of every file in a workbook but its sheets, by path. */
export function workbookParts(tableName: string, sheetCount: number): Record<string, string> {
  const numbers = Array.from({ length: sheetCount }, (_, index) => index + 1)
  return {
    'xl/styles.xml': STYLES,
    'xl/workbook.xml': workbook(tableName, numbers),
    'xl/_rels/workbook.xml.rels': relationships([
      ...numbers.map((number): [string, string] => ['worksheet', `worksheets/sheet${number}.xml`]),
      ['styles', 'styles.xml'],
    ]),
    '_rels/.rels': relationships([['officeDocument', 'xl/workbook.xml']]),
    '[Content_Types].xml': contentTypes([
      ['sheet.main', 'xl/workbook.xml'],
      ['styles', 'xl/styles.xml'],
      ...numbers.map((number): [string, string] => ['worksheet', sheetPath(number)]),
    ]),
  }
}
