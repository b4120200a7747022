import type { FieldRecord, FieldValue, SeriesRecord } from '../../client/index.ts'
import { valueText } from '../ui/value.tsx'
import { readableUrl } from '../words/urls.ts'

const NAMING_FIELDS = ['name', 'title', 'headline']
const TITLES = new Map([
  ['availability', 'Stock'],
  ['sku', 'SKU'],
  ['gtin', 'GTIN'],
  ['ean', 'EAN'],
  ['upc', 'UPC'],
  ['isbn', 'ISBN'],
  ['url', 'URL'],
  ['id', 'ID'],
])

export function fieldOf(fields: FieldRecord, field: string): FieldValue {
  return Object.hasOwn(fields, field) ? (fields[field] ?? null) : null
}

export function nameField(fields: string[]): string | undefined {
  return NAMING_FIELDS.find((field) => fields.includes(field))
}

/** The field by which the API matches products across shops. */
export function gtinField(fields: string[]): string | undefined {
  return fields.find((field) => /^(gtin(8|12|13|14)?|ean|upc|isbn)$/i.test(field))
}

export function recordName({ fields, key, pageUrl }: SeriesRecord): string {
  const names = [...NAMING_FIELDS.map((field) => fields[field]), key].map((value) => valueText(value))
  return names.find(Boolean) ?? readableUrl(pageUrl)
}

/** `listPrice` as "List price", and `OutOfStock` as "Out of stock". */
export function inWords(name: string): string {
  const spaced = name.replaceAll(/(?<=[a-z])[A-Z](?=[a-z])/g, (letter) => ` ${letter.toLowerCase()}`)
  return spaced.replaceAll('_', ' ').replace(/^./, (first) => first.toUpperCase())
}

export function fieldTitle(field: string): string {
  return TITLES.get(field) ?? inWords(field)
}

/** Only a watch of prices is known to be of shops. */
export function hostTitle(fields: string[]): string {
  return fields.includes('price') ? 'Shop' : 'Site'
}

/** In the shortest of its usual lengths. */
export function printedGtin(gtin: string): string {
  return gtin.replace(/^0{6}|^0/, '')
}
