import type { Page } from '../../page.ts'

const ID_PARAMETER = /^(?:sku|pid|(?:products?|prod|item|article|goods)[_-]?(?:id|no|code))$/i

/** The shop's number for a product, where its address has one: in a parameter named for it, or ending the path. */
export function codeInUrl(page: Page): string | null {
  const url = page.isEntry ? null : URL.parse(page.url)
  if (!url) return null
  for (const [name, value] of url.searchParams)
    if (ID_PARAMETER.test(name) && /^[\w.-]{3,40}$/.test(value)) return value
  const last =
    url.pathname
      .split('/')
      .findLast(Boolean)
      ?.replace(/\.[a-z]{3,5}$/, '') ?? ''
  return /^(?=.*\d)[A-Z\d]{6,20}$/.exec(last)?.[0] ?? /(?:^|[-_,.])p?(\d{6,20})$/.exec(last)?.[1] ?? null
}
