import type { Page } from '../../page.ts'
import type { Item, Value } from '../../structured-data/item.ts'
import { valuesAt } from '../../structured-data/schema-path.ts'
import { fromSchemaValue } from '../../values/values.ts'

const MOST_TRIED = 200
/** What templates print for a value that they do not have. */
const PLACEHOLDER = /^(?:null|undefined|none|n\/?a|does not apply|0+|-+|\{\{.*)$/i

export function valuesOf(items: Item[], keys: string[]): Value[] {
  return keys.flatMap((key) => valuesAt(items, [key]))
}

export function textsOf(values: Value[], page: Page): string[] {
  return values
    .slice(0, MOST_TRIED)
    .map((value) => String(fromSchemaValue(value, 'text', page) ?? ''))
    .filter((text) => text && !PLACEHOLDER.test(text))
}

/** The first text that the items have under one of the keys. */
export function textAt(items: Item[], keys: string[], page: Page): string | null {
  return textsOf(valuesOf(items, keys), page)[0] ?? null
}
