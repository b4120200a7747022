import type { FieldRecord } from '../reading/extract/rules.ts'
import { RequestError } from '../request-error.ts'
import type { Cell, Column, Table, TableFormat } from './table.ts'

interface WithFields {
  fields: FieldRecord
}

/** `found` is a type that only the values can tell, as for every field: a rule's type may have been edited. */
type ColumnType = Column['type'] | 'found'

/** Which properties of an item are columns, in order. */
export interface Layout<Item> {
  beforeFields: { [Name in keyof Item]?: ColumnType }
  afterFields: { [Name in keyof Item]?: ColumnType }
}

interface ItemColumn<Item> {
  name: string
  type: ColumnType
  cellOf: (item: Item) => Cell
}

export interface TableOptions {
  name: string
  fields: string[]
  format: TableFormat
  signal: AbortSignal
}

function fixedColumns<Item>(types: Layout<Item>['beforeFields']): ItemColumn<Item>[] {
  return Object.entries(types).map(([name, type]) => ({
    name,
    type: type as ColumnType,
    cellOf: (item) => item[name as keyof Item] ?? null,
  }))
}

function columnsOf<Item extends WithFields>(layout: Layout<Item>, fields: string[]): ItemColumn<Item>[] {
  const [before, after] = [fixedColumns<Item>(layout.beforeFields), fixedColumns<Item>(layout.afterFields)]
  const taken = new Set([...before, ...after].map(({ name }) => name))
  const ofFields = fields.map((field): ItemColumn<Item> => ({
    name: taken.has(field) ? `fields.${field}` : field,
    type: 'found',
    cellOf: (item) => (Object.hasOwn(item.fields, field) ? (item.fields[field] ?? null) : null),
  }))
  return [...before, ...ofFields, ...after]
}

async function typesFound<Item>(
  batches: AsyncIterable<Item[]>,
  columns: ItemColumn<Item>[],
  signal: AbortSignal,
): Promise<Map<ItemColumn<Item>, Column['type']>> {
  const types = new Map<ItemColumn<Item>, Column['type']>()
  const open = columns.filter(({ type }) => type === 'found')
  for await (const items of batches) {
    if (signal.aborted) throw new RequestError('unavailable', 'The export was interrupted. Start it again.')
    for (const column of open) {
      for (const cell of items.map(column.cellOf)) {
        if (cell === null) continue
        const type = typeof cell === 'number' ? 'number' : typeof cell === 'boolean' ? 'boolean' : 'text'
        types.set(column, (types.get(column) ?? type) === type ? type : 'mixed')
      }
    }
  }
  return types
}

async function* rowsOf<Item extends WithFields>(
  batches: AsyncIterable<Item[]>,
  columns: ItemColumn<Item>[],
  fields: ReadonlySet<string>,
): AsyncGenerator<Cell[][]> {
  for await (const items of batches) {
    if (items.some((item) => Object.keys(item.fields).some((field) => !fields.has(field)))) {
      throw new RequestError('conflict', 'The series gained a field during the export. Start it again.')
    }
    yield items.map((item) => columns.map((column) => column.cellOf(item)))
  }
}

/** A table with a column for each field. Only Parquet needs one type for a column, and so has the items read twice. */
export async function tableOf<Item extends WithFields>(
  read: () => AsyncIterable<Item[]>,
  layout: Layout<Item>,
  { name, fields, format, signal }: TableOptions,
): Promise<Table> {
  const columns = columnsOf(layout, fields)
  const found = format === 'parquet' ? await typesFound(read(), columns, signal) : undefined
  function typeOf(column: ItemColumn<Item>): Column['type'] {
    if (column.type !== 'found') return column.type
    return found ? (found.get(column) ?? 'text') : 'mixed'
  }
  return {
    name,
    columns: columns.map((column) => ({ name: column.name, type: typeOf(column) })),
    batches: rowsOf(read(), columns, new Set(fields)),
  }
}
