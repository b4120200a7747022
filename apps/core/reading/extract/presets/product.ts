import type { FieldType } from '../fields.ts'
import { localName } from '../item.ts'
import type { Page } from '../page.ts'
import type { FieldRecord } from '../rules.ts'
import { schemaValues } from '../schema-path.ts'
import { firstOf, type Scalar } from '../values.ts'

export function readProduct(page: Page): FieldRecord {
  const read = (path: string, type: FieldType = 'text'): Scalar | null =>
    firstOf([...schemaValues(page, `Product.${path}`, false)].flat(), type, page)
  return {
    name: read('name'),
    price: read('offers.price', 'number'),
    currency: read('offers.priceCurrency'),
    sku: read('sku'),
    gtin: read('gtin') ?? read('gtin13'),
    brand: read('brand'),
    availability: localName(String(read('offers.availability') ?? '')) || null,
  }
}
