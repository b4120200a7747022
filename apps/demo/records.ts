import { parse } from 'csv-parse/sync'
import type { Job, RecordChange } from '../client/index.ts'
import { section, shown } from './section.ts'
import type { Tour } from './tour.ts'

const EXPORT_COLUMNS = ['key', 'kind', 'field', 'before', 'after']

function rowOf({ kind, fields, diff }: RecordChange): string[] {
  const differences = diff.map(({ field, before, after }) => `${field} ${shown(before)} → ${shown(after)}`)
  return [
    kind,
    shown(fields.name),
    kind === 'changed' ? differences.join(', ') : `price ${shown(fields.price)}`,
  ]
}

export async function showChanges(tour: Tour, { id }: Job): Promise<void> {
  const { items } = await tour.client.call('listJobChanges', { path: { id } })
  section(
    tour,
    'One change for each product, though the pan also moved from page 2 to page 1',
    items.map(rowOf),
  )
}

export async function showTrial(tour: Tour, { series }: Job): Promise<void> {
  const when = [{ field: 'price', fallsByPercent: 20 }]
  const { items } = await tour.client.call('testAlert', { path: { series }, body: { when } })
  section(tour, 'An alert for falls of 20%, tried on the past, would have fired for', items.map(rowOf))
}

export async function showCheapest(tour: Tour, { series }: Job): Promise<void> {
  const query = { where: ['price<35', 'stock=In stock'], sort: 'price' }
  const { items } = await tour.client.call('listRecords', { path: { series }, query })
  const rows = items.map(({ fields }) => [fields.sku, fields.name, fields.price].map(shown))
  section(tour, 'In stock today for under 35, cheapest first', rows)
}

export async function showHistory(tour: Tour, { series }: Job): Promise<void> {
  const found = await tour.client.call('listRecords', { path: { series }, query: { q: 'Cast iron pan' } })
  for (const { id, fields } of found.items) {
    const { items } = await tour.client.call('listRecordHistory', { path: { series, id } })
    const rows = items.map((version) => [shown(version.fields.price), `since ${version.from}`])
    section(tour, `The history of one record: ${shown(fields.name)}`, rows)
  }
}

export async function showExport(tour: Tour, { series }: Job): Promise<void> {
  const query = { view: 'changes', kind: 'changed', format: 'csv' } as const
  const csv = await tour.client.call('exportSeries', { path: { series }, query })
  const rows = parse<Record<string, string>>(csv, { columns: true, bom: true })
  const cells = rows.map((row) => EXPORT_COLUMNS.map((column) => row[column] ?? ''))
  section(tour, 'Some columns of the export for a spreadsheet', [EXPORT_COLUMNS, ...cells])
}
