import type { Element } from 'domhandler'
import type { BlockContent, Nodes, PhrasingContent, TableRow } from 'mdast'
import { cellWriter, joined } from './cells.ts'
import { isNamed } from './elements.ts'
import { gridOf, type Cell, type Grid, type Row } from './grid.ts'
import type { Reading } from './reading.ts'

/** A cell of several blocks is a page's body when it has this much text, and most of the table's. */
const SHORTEST_BODY = 500
/** A page's header and footer may be two rows that look like data. */
const LEAST_RECORDS = 3

const isHeaderCell = ({ element }: Cell): boolean =>
  element.name === 'th' || isNamed(element.parent?.parent, 'thead')

function isBold({ blocks: [block, second] }: Cell): boolean {
  if (second) return false
  return block?.type === 'paragraph'
    ? block.children.every(({ type }) => type === 'strong')
    : block?.type === 'heading'
}

function textLength(nodes: Nodes[]): number {
  const lengthOf = (node: Nodes): number =>
    'children' in node ? textLength(node.children) : 'value' in node ? node.value.length : 0
  return nodes.reduce((sum, node) => sum + lengthOf(node), 0)
}

function hasImage(nodes: Nodes[]): boolean {
  return nodes.some((node) => node.type === 'image' || ('children' in node && hasImage(node.children)))
}

/** Several values side by side, each a paragraph of text. */
function isRecord({ cells }: Row): boolean {
  const values = cells.filter(({ blocks }) => blocks.length > 0)
  const isPlain = ({ blocks }: Cell): boolean => blocks.length === 1 && blocks[0]?.type === 'paragraph'
  return values.every(isPlain) && values.filter(({ blocks }) => textLength(blocks) > 0).length > 1
}

/** Whether the table only arranges parts of a page. */
function isLayout(table: Element, rows: Row[], records: number): boolean {
  if (records >= LEAST_RECORDS && records > rows.length / 2) return false
  if (/^(?:presentation|none)$/.test(table.attribs.role ?? '')) return true
  const cells = rows.flatMap((row) => row.cells)
  if (cells.filter(isHeaderCell).length > 1) return false
  const shortestBody = Math.max(SHORTEST_BODY, textLength(cells.flatMap(({ blocks }) => blocks)) / 2)
  return cells.some(({ blocks }) => {
    const isSeveral = blocks.length > 1 || blocks[0]?.type === 'list'
    if (rows.length === 1 && (isSeveral || hasImage(blocks))) return true
    if (isSeveral && textLength(blocks) > shortestBody) return true
    return blocks.some(
      (block) =>
        block.type === 'table' ||
        (block.type === 'code' && block.value.includes('\n')) ||
        (block.type === 'heading' && isSeveral),
    )
  })
}

function countHeaderRows(grid: Grid): number {
  const isAll = (row: Grid[number] | undefined, test: (cell: Cell) => boolean): boolean =>
    row?.every((cell) => !cell?.blocks.length || test(cell)) ?? false
  // A label beside an empty value is no header, though an empty corner before the headers is usual.
  const isHeader = (row: Grid[number]): boolean =>
    isAll(row, isHeaderCell) && row.slice(1).some((cell) => cell && isHeaderCell(cell))
  const count = grid.findIndex((row, index) => !isHeader(row) || (index > 0 && isOneCell(row)))
  if (count !== 0) return Math.max(count, 1)
  return grid.length > 1 && isAll(grid[0], isBold) && !isAll(grid[1], isBold) ? 1 : 0
}

const isOneCell = (row: Grid[number]): boolean => row.every((cell) => cell === row[0])

function rowOf(contents: PhrasingContent[][]): TableRow {
  return { type: 'tableRow', children: contents.map((children) => ({ type: 'tableCell', children })) }
}

/** A table of data as a table, and a table used for layout as the blocks of its cells. */
export function tableBlocks(table: Element, written: Row[], reading: Reading): BlockContent[] {
  const inGroup = (name: string): Row[] => written.filter(({ element }) => isNamed(element.parent, name))
  const body = written.filter(
    ({ element }) => !isNamed(element.parent, 'thead') && !isNamed(element.parent, 'tfoot'),
  )
  const rows = [...inGroup('thead'), ...body, ...inGroup('tfoot')]
  const asBlocks = (): BlockContent[] => rows.flatMap(({ cells }) => cells.flatMap((cell) => cell.blocks))
  const records = rows.filter(isRecord).length
  if (isLayout(table, rows, records)) {
    if (records > 1)
      reading.warn('A table may hold data but was taken for layout, so its cells are written as paragraphs.')
    return asBlocks()
  }
  const whole = gridOf(rows)
  if (!whole)
    reading.warn('A table has too many merged or missing cells, so its cells are written as paragraphs.')
  const firstDivided = whole?.findIndex((row) => !isOneCell(row)) ?? -1
  if (!whole || firstDivided < 0) return asBlocks()

  // Cells across the whole top of a table are its title.
  const titles = [...new Set(whole.slice(0, firstDivided).map((row) => row[0]))]
  const grid = whole.slice(firstDivided)
  const contentOf = cellWriter(rows, reading)
  // Markdown has exactly one header row. It stays empty rather than turn a row of data into labels.
  const headerRows = grid.slice(0, countHeaderRows(grid))
  const header = grid[0]!.map((_, column) => {
    const labels = [...new Set(headerRows.map((row) => row[column]))].map(contentOf)
    return joined(labels.filter((label) => label.length > 0))
  })
  const data = grid
    .slice(headerRows.length)
    .map((row) => (isOneCell(row) ? row.map((cell, column) => (column === 0 ? cell : undefined)) : row))
    .map((row) => row.map(contentOf))
  return [
    ...titles.flatMap((cell) => cell?.blocks ?? []),
    { type: 'table', children: [header, ...data].map(rowOf) },
  ]
}
