import type { SeriesRecord } from '../../client/index.ts'
import { valueText } from '../ui/value.tsx'
import { webUrl } from '../words/urls.ts'
import { partsOf, type Filters } from './filters.ts'
import { fieldOf, fieldTitle, hostTitle, nameField } from './record-words.ts'

const FIELD = 'fields.'
const LEADING = ['price', 'availability']
/** Codes, and what is shown within another column. */
const SELDOM_READ = /^(sku|gtin\d*|ean|upc|isbn|mpn|currency|variant)$/i
const MOST_FIELDS = 4
const LONG_TEXT = 80

export function fieldColumn(field: string): string {
  return FIELD + field
}

export function fieldIn(column: string): string | undefined {
  return column.startsWith(FIELD) ? column.slice(FIELD.length) : undefined
}

export function isNumeric(field: string, records: SeriesRecord[]): boolean {
  return records.some(({ fields }) => typeof fields[field] === 'number')
}

export function chartedField(fields: string[], records: SeriesRecord[]): string | undefined {
  const isKey = (field: string): boolean => records.every((record) => record.fields[field] === record.key)
  if (fields.includes('price')) return 'price'
  return fields.find((field) => isNumeric(field, records) && !SELDOM_READ.test(field) && !isKey(field))
}

function otherFields(fields: string[]): string[] {
  const rest = fields.filter((field) => field !== nameField(fields) && !LEADING.includes(field))
  return [...LEADING.filter((field) => fields.includes(field)), ...rest]
}

/** The columns that can follow the name, in their order, with their titles. */
export function allColumns(fields: string[], charted: string | undefined): Map<string, string> {
  const columns = new Map([['host', hostTitle(fields)]])
  for (const field of otherFields(fields)) {
    columns.set(fieldColumn(field), fieldTitle(field))
    if (field === charted) columns.set('trend', 'Trend')
  }
  return columns.set('pageUrl', 'Page').set('lastSeenAt', 'Last seen').set('changedAt', 'Changed')
}

function isWorthRoom(field: string, records: SeriesRecord[]): boolean {
  const texts = records.map(({ fields }) => valueText(fieldOf(fields, field))).filter(Boolean)
  const readable = texts.filter((text) => text.length <= LONG_TEXT && !webUrl(text))
  return !SELDOM_READ.test(field) && readable.length * 2 >= records.length
}

/** Until the user chooses: price and stock even when empty, a few fields that are mostly filled, and those asked about. */
export function usualColumns(
  fields: string[],
  records: SeriesRecord[],
  { sort = '', where }: Pick<Filters, 'sort' | 'where'>,
): string[] {
  const charted = chartedField(fields, records)
  const useful = otherFields(fields).filter((field) => LEADING.includes(field) || isWorthRoom(field, records))
  const asked = fields.filter(
    (field) =>
      field === charted ||
      field === sort.replace(/^-/, '') ||
      where.some((each) => partsOf(each).field === field),
  )
  return ['host', 'trend', 'changedAt', ...[...useful.slice(0, MOST_FIELDS), ...asked].map(fieldColumn)]
}
