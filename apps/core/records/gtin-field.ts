const NAMES = ['gtin', 'gtin13', 'gtin14', 'gtin12', 'gtin8', 'ean', 'upc', 'isbn']

/** The field that holds a product's bar code, if a series has one. */
export function gtinField(fields: readonly string[]): string | undefined {
  return NAMES.flatMap((name) => fields.filter((field) => field.toLowerCase() === name))[0]
}
