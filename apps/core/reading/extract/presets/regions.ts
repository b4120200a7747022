import type { Page } from '../page.ts'

/** The countries that a page may be for, to tell whose dollar or krona it means: by its domain, then its language. */
export function regionsOf(page: Page): string[] {
  const domain = URL.parse(page.url)?.hostname.split('.').at(-1) ?? ''
  const locale = page.locale()
  const region = locale ? new Intl.Locale(locale).maximize().region : undefined
  // Domains in .co are sold as a short .com.
  return [domain === 'co' ? '' : domain.toUpperCase(), region ?? ''].filter((code) => code.length === 2)
}
