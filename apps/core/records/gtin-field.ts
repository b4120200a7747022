/** The first field that holds a product's bar code, if a series has one. */
export function gtinField(fields: readonly string[]): string | undefined {
  return fields.find((field) => /^(gtin(8|12|13|14)?|ean|upc|isbn)$/i.test(field))
}
