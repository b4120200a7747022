import { LRUCache } from 'lru-cache'

/** Pages choose their own language tags, so whatever is kept per tag needs a bound. */
export function perLocale<T>(make: (locale: string) => T): (locale: string) => T {
  const cache = new LRUCache<string, { value: T }>({ max: 200 })
  return (locale) => {
    const entry = cache.get(locale) ?? { value: make(locale) }
    cache.set(locale, entry)
    return entry.value
  }
}

const lookUp = perLocale((tag): string | null => {
  try {
    // POSIX names such as `de_DE.UTF-8@euro` are accepted beside BCP 47.
    const name = tag.replace(/[.@].*/s, '').replaceAll('_', '-')
    // Intl answers for an unknown language in the machine's own, so it must never be given one.
    return Intl.NumberFormat.supportedLocalesOf(new Intl.Locale(name).baseName)[0] ?? null
  } catch {
    return null
  }
})

/** The BCP 47 form of a language tag, or null if no number and date formats are known for it. */
export function knownLocale(tag: string | null | undefined): string | null {
  return tag && tag.length <= 64 ? lookUp(tag.trim()) : null
}

export const decimalMark = perLocale((locale): string => {
  const parts = new Intl.NumberFormat(locale, { numberingSystem: 'latn' }).formatToParts(1.5)
  return parts.find((part) => part.type === 'decimal')?.value ?? '.'
})
