import { setImmediate } from 'node:timers/promises'
import type { Cell, Table } from '../table.ts'

/** What a cell costs to hold and to write, apart from its text. */
const CELL_BYTES = 32

export function cellText(cell: NonNullable<Cell>): string {
  if (cell instanceof Date) return cell.toISOString()
  return typeof cell === 'object' ? JSON.stringify(cell) : String(cell)
}

function roughSize(cell: Cell): number {
  if (typeof cell === 'string') return CELL_BYTES + cell.length
  if (typeof cell !== 'object' || cell === null || cell instanceof Date) return CELL_BYTES
  return CELL_BYTES + JSON.stringify(cell).length
}

/**
 * Regroups rows into slices of about `bytes`, whatever the size of the batches, and lets other work run
 * between them.
 */
export async function* slices(batches: Table['batches'], bytes: number): AsyncGenerator<Cell[][]> {
  let slice: Cell[][] = []
  let size = 0
  for await (const rows of batches) {
    for (const row of rows) {
      slice.push(row)
      for (const cell of row) size += roughSize(cell)
      if (size < bytes) continue
      yield slice
      slice = []
      size = 0
      await setImmediate()
    }
  }
  if (slice.length > 0) yield slice
}
