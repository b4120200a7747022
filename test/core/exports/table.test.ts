import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { Readable } from 'node:stream'
import { arrayBuffer, buffer, text } from 'node:stream/consumers'
import { parse } from 'csv-parse/sync'
import { strFromU8, unzipSync } from 'fflate'
import { parquetMetadata, parquetReadObjects } from 'hyparquet'
import readExcelFile from 'read-excel-file/node'
import { describe, expect, test } from 'vitest'
import {
  TABLE_FORMATS,
  writeTable,
  type Cell,
  type Column,
  type Table,
} from '../../../apps/core/exports/table.ts'
import { XLSX_LIMITS, xlsxFile } from '../../../apps/core/exports/writers/xlsx.ts'

const AT = new Date('2026-03-01T12:00:00.000Z')
const COLUMNS: Column[] = [
  { name: 'code', type: 'text' },
  { name: '2024', type: 'number' },
  { name: 'at', type: 'time' },
  { name: 'before', type: 'mixed' },
]
const NAMES = COLUMNS.map((column) => column.name)
const ROWS: Cell[][] = [
  ['007', -19.99, AT, 20],
  ['4006381333931', 0, null, '020'],
  ['1E5', null, AT, ['a', 1]],
  ['=1+1', 1e21, AT, null],
  ['<é> & "😀"\n', 3, AT, { sku: 'x' }],
]
const ONE_TEXT: Column[] = [{ name: 'text', type: 'text' }]

/** 100 kB that does not compress. */
function noise(): string {
  return randomBytes(75_000).toString('base64')
}

function tableOf(rows: Cell[][], columns = COLUMNS, name = 'records'): Table {
  return { name, columns, batches: Readable.from([[], rows.slice(0, 2), rows.slice(2)]) }
}

async function sheetXml(cell: Cell, columns = ONE_TEXT): Promise<string> {
  const files = unzipSync(await buffer(writeTable(tableOf([[cell]], columns), 'xlsx')))
  return strFromU8(files['xl/worksheets/sheet1.xml'] ?? new Uint8Array())
}

async function sheetsOf(table: Table, limits = {}): Promise<{ sheet: string; data: unknown[][] }[]> {
  return readExcelFile(await buffer(xlsxFile(table, { ...XLSX_LIMITS, ...limits })), { trim: false })
}

test('CSV has a header, ISO times, lists as JSON and no formulas', async () => {
  const time = AT.toISOString()
  expect(parse(await buffer(writeTable(tableOf(ROWS), 'csv')), { bom: true })).toEqual([
    NAMES,
    ['007', '-19.99', time, '20'],
    ['4006381333931', '0', '', '020'],
    ['1E5', '', time, '["a",1]'],
    ["'=1+1", '1e+21', time, ''],
    ['<é> & "😀"\n', '3', time, '{"sku":"x"}'],
  ])
})

test('JSON Lines keeps the types and the order of the columns, and renames a second column of one name', async () => {
  const table = tableOf([['007', 1, AT, [20], true]], [...COLUMNS, { name: 'code', type: 'mixed' }])
  expect(await text(writeTable(table, 'jsonl'))).toBe(
    '{"code":"007","2024":1,"at":"2026-03-01T12:00:00.000Z","before":[20],"code_2":true}\n',
  )
})

describe('Excel', () => {
  test('has numbers as numbers, times as times and codes as text', async () => {
    const data = [
      NAMES,
      ['007', -19.99, AT, 20],
      ['4006381333931', 0, null, '020'],
      ['1E5', null, AT, '["a",1]'],
      ['=1+1', 1e21, AT, null],
      ['<é> & "😀"\n', 3, AT, '{"sku":"x"}'],
    ]
    expect(await sheetsOf(tableOf(ROWS))).toEqual([{ sheet: 'records', data }])
  })

  test.each([
    ['a\0b\u001B\r\uFFFF', 'a_x0000_b_x001B__x000D__xFFFF_'],
    ['_x0041_x0042_', '_x005F_x0041_x005F_x0042_'],
    ['_x0041\u0001', '_x005F_x0041_x0001_'],
    ['size_x100.png', 'size_x100.png'],
    ['half \uD83D', 'half \uFFFD'],
  ])('writes %j as %s', async (cell, written) => {
    expect(await sheetXml(cell)).toContain(`<t>${written}</t>`)
  })

  test('writes a time before its calendar as text', async () => {
    expect(await sheetXml(new Date('1850-01-01'), [{ name: 'at', type: 'time' }])).toContain('<t>1850-01-01T')
  })

  test('cuts a cell that is too long between characters, and says so', async () => {
    const rows = [['x'.repeat(32_767)], ['😀'.repeat(20_000)], [`x${'😀'.repeat(20_000)}`]]
    const [sheet] = await sheetsOf(tableOf(rows, ONE_TEXT))
    const [, whole, ...cut] = sheet?.data.flat().map(String) ?? []
    expect(whole).toHaveLength(32_767)
    expect(cut.map((cell) => cell.slice(-31))).toEqual([
      '😀… [cut from 40000 characters]',
      '😀… [cut from 40001 characters]',
    ])
    expect(cut.map((cell) => cell.length)).toEqual([32_767, 32_766])
  })

  test('goes on in a new sheet when one has all its rows', async () => {
    const table = tableOf([['a'], ['b'], ['c'], ['d']], ONE_TEXT, 'R&D: prices of every shop we know')
    expect(await sheetsOf(table, { rows: 3 })).toEqual([
      { sheet: 'R&D  prices of every shop we kn', data: [['text'], ['a'], ['b']] },
      { sheet: 'R&D  prices of every shop w (2)', data: [['text'], ['c'], ['d']] },
    ])
  })

  test('goes on in a new sheet when one has all its bytes', async () => {
    const rows = Array.from({ length: 20 }, (_, index) => [String(index).repeat(10_000)])
    const sheets = await sheetsOf(tableOf(rows, ONE_TEXT), { sheetBytes: 100_000 })
    expect(sheets.length).toBeGreaterThan(1)
    expect(sheets.flatMap((sheet) => sheet.data.slice(1))).toEqual(rows)
  })

  test.each([
    ['History', 'History data'],
    ['[?]', 'Sheet'],
  ])('names the sheet of the table %s "%s"', async (name, sheet) => {
    expect(await sheetsOf(tableOf([], COLUMNS, name))).toEqual([{ sheet, data: [NAMES] }])
  })

  test('has columns past Z', async () => {
    const numbers = Array.from({ length: 800 }, (_, index) => index)
    const columns = numbers.map((number): Column => ({ name: `c${number}`, type: 'number' }))
    expect((await sheetsOf(tableOf([numbers], columns)))[0]?.data[1]).toEqual(numbers)
  })

  test('fails rather than pass the limits of the format', async () => {
    await expect(sheetsOf(tableOf(ROWS), { fileBytes: 100 })).rejects.toThrow('more than 4 GB')
    await expect(sheetsOf(tableOf(ROWS), { columns: 3 })).rejects.toThrow('more than 3 columns')
  })
})

describe('Parquet', () => {
  test('has typed columns, and the numbers of a mixed column in a column of their own', async () => {
    const file = await arrayBuffer(writeTable(tableOf(ROWS), 'parquet'))
    expect(await parquetReadObjects({ file })).toEqual([
      { code: '007', 2024: -19.99, at: AT, before: '20', beforeNumber: 20 },
      { code: '4006381333931', 2024: 0, at: null, before: '020', beforeNumber: null },
      { code: '1E5', 2024: null, at: AT, before: '["a",1]', beforeNumber: null },
      { code: '=1+1', 2024: 1e21, at: AT, before: null, beforeNumber: null },
      { code: '<é> & "😀"\n', 2024: 3, at: AT, before: '{"sku":"x"}', beforeNumber: null },
    ])
  })

  test('ends a row group by its bytes', async () => {
    const rows = Array.from({ length: 100 }, () => [noise()])
    const file = await arrayBuffer(writeTable(tableOf(rows, ONE_TEXT), 'parquet'))
    expect(parquetMetadata(file).row_groups.length).toBeGreaterThan(1)
    expect((await parquetReadObjects({ file })).map((row) => [row.text])).toEqual(rows)
  })

  test('fails rather than lose a value of another type', async () => {
    await expect(buffer(writeTable(tableOf([['a', 'sold out', AT, 1]]), 'parquet'))).rejects.toThrow(
      'The column "2024" has a value that is not a number',
    )
  })
})

test('an empty table keeps its columns', async () => {
  expect(await text(writeTable(tableOf([]), 'csv'))).toContain('code,2024,at,before\r\n')
  expect(await text(writeTable(tableOf([]), 'jsonl'))).toBe('')
  const { schema, num_rows } = parquetMetadata(await arrayBuffer(writeTable(tableOf([]), 'parquet')))
  expect([num_rows, schema.slice(1).map(({ name }) => name)]).toEqual([0n, [...NAMES, 'beforeNumber']])
})

describe.each(TABLE_FORMATS)('a stream of %s', (format) => {
  async function* failing(batches: number): AsyncGenerator<Cell[][]> {
    for (let count = 0; count < batches; count++) yield [[noise()]]
    throw new Error('The database went away')
  }

  test.each([0, 50])('fails when the query fails after %i batches', async (batches) => {
    const stream = writeTable({ name: 'records', columns: ONE_TEXT, batches: failing(batches) }, format)
    let hasWritten = false
    stream.on('data', () => (hasWritten = true))
    await expect(once(stream, 'end')).rejects.toThrow('The database went away')
    expect(hasWritten).toBe(batches > 0)
  })

  test('starts before the rows end, and ends the query when its reader leaves', async () => {
    let isOpen = true
    async function* endless(): AsyncGenerator<Cell[][]> {
      try {
        for (;;) yield [[noise()]]
      } finally {
        isOpen = false
      }
    }
    const stream = writeTable({ name: 'records', columns: ONE_TEXT, batches: endless() }, format)
    await once(stream, 'readable')
    await once(stream.destroy(), 'close')
    expect(isOpen).toBe(false)
  })
})
