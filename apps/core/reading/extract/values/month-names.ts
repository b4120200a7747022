import { perLocale } from './locale.ts'

/** Tried after the page's own language, since pages often declare none or the wrong one. */
const COMMON_LANGUAGES = 'en es de fr it pt nl sv da nb pl cs ro hu fi tr id ru uk el'.split(' ')

function folded(word: string): string {
  return word
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\u0300-\u036f.॰׳]/g, '')
    .replace(/^d(?:e |['’])/, '')
}

/** A month's name alone and as inflected in a date, long and short. */
function namesByMonth(locale: string): string[][] {
  const formats = (['long', 'short'] as const).flatMap((month) =>
    [{ month }, { month, day: 'numeric' as const }].map(
      (parts) => new Intl.DateTimeFormat(locale, { ...parts, calendar: 'gregory', timeZone: 'UTC' }),
    ),
  )
  return Array.from({ length: 12 }, (_, month) =>
    formats.map((format) => {
      const parts = format.formatToParts(Date.UTC(2001, month, 15))
      return folded(parts.find((part) => part.type === 'month')?.value ?? '')
    }),
  )
}

/** Names, and their beginnings from three letters up ("Sept"); null where two months begin alike. */
const monthsOf = perLocale((locale): Map<string, number | null> => {
  const months = new Map<string, number | null>()
  const entries = namesByMonth(locale).flatMap((names, index) =>
    names.map((name) => [name, index + 1] as const),
  )
  for (const [name, month] of entries) {
    for (let length = 3; length < name.length; length++) {
      const start = name.slice(0, length)
      months.set(start, months.has(start) && months.get(start) !== month ? null : month)
    }
  }
  for (const [name, month] of entries) months.set(name, month)
  return months
})

/** 1 to 12, or null if the word names no month. */
export function monthNumber(word: string, locale: string | null): number | null {
  // Hebrew joins "in" to the name.
  const name = folded(word).replace(/^ב/, '')
  for (const language of locale ? [locale, ...COMMON_LANGUAGES] : COMMON_LANGUAGES) {
    const month = monthsOf(language).get(name)
    if (month) return month
  }
  return null
}
