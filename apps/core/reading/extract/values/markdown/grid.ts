import type { Element } from 'domhandler'
import type { BlockContent } from 'mdast'

export interface Cell {
  element: Element
  blocks: BlockContent[]
}

export interface Row {
  element: Element
  cells: Cell[]
}

/** A merged cell is in each slot that it covers. */
export type Grid = (Cell | undefined)[][]

interface Placed {
  cell: Cell
  start: number
  end: number
  lastRow: number
}

/** Keeps the grid in proportion to the markup, whatever the spans say. */
const MOST_SLOTS_PER_CELL = 20

function spanOf(written: string | undefined): number {
  const span = Number.parseInt(written ?? '', 10)
  return span >= 0 ? Math.min(span, 65_534) : 1
}

/** The cells that cover each row, from left to right. */
function place(rows: Row[], mostSlots: number): Placed[][] | null {
  const lines: Placed[][] = []
  let slots = 0
  for (const [index, { element, cells }] of rows.entries()) {
    // A span ends with its row group.
    const isSameGroup = element.parent === rows[index - 1]?.element.parent
    const fromAbove = isSameGroup ? lines[index - 1]!.filter(({ lastRow }) => lastRow >= index) : []
    const line = [...fromAbove]
    let column = 0
    let passed = 0
    for (const cell of cells) {
      for (; (fromAbove[passed]?.start ?? Infinity) <= column; passed++)
        column = Math.max(column, fromAbove[passed]!.end)
      const { colspan, rowspan } = cell.element.attribs
      const end = column + (spanOf(colspan) || 1)
      line.push({ cell, start: column, end, lastRow: index + (spanOf(rowspan) || Infinity) - 1 })
      column = end
    }
    slots += line.length
    if (slots > mostSlots) return null
    lines.push(line.sort((a, b) => a.start - b.start))
  }
  return lines
}

/** Leaves out rows and columns in which no content starts. Null if the grid would be far larger than the table. */
export function gridOf(rows: Row[]): Grid | null {
  const mostSlots = MOST_SLOTS_PER_CELL * rows.reduce((count, { cells }) => count + cells.length, 0)
  const isFilled = (cell: Cell): boolean => cell.blocks.length > 0
  const lines = place(rows, mostSlots)?.filter((_, index) => rows[index]!.cells.some(isFilled))
  if (!lines) return null
  const starts = new Set<number>()
  for (const line of lines) for (const { cell, start } of line) if (isFilled(cell)) starts.add(start)
  if (starts.size * lines.length > mostSlots) return null
  const columns = [...starts].sort((a, b) => a - b)
  return lines.map((line) => {
    let index = 0
    return columns.map((column) => {
      while ((line[index + 1]?.start ?? Infinity) <= column) index++
      const placed = line[index]
      return placed && placed.start <= column && column < placed.end ? placed.cell : undefined
    })
  })
}
