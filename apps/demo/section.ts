import { inColumns } from '../cli/output/columns.ts'
import type { FieldValue } from '../client/index.ts'
import type { Tour } from './tour.ts'

export function shown(value: FieldValue | undefined): string {
  return typeof value === 'number' ? value.toFixed(2) : String(value ?? '-')
}

export function section(tour: Tour, title: string, rows: string[][]): void {
  const lines = inColumns(rows).map((line) => `    ${line}`.trimEnd() + '\n')
  tour.print(`\n  ${title}\n${lines.join('')}`)
}
