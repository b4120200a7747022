/** The URL as a link's target, or null unless it is http(s). */
export function webUrl(text: string): string | null {
  if (!/^https?:\/\/\S+$/i.test(text) || !URL.canParse(text)) return null
  return new URL(text).href
}

export function withoutScheme(url: string): string {
  return url.replace(/^https?:\/\//, '')
}

export function clipped(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text
}

/**
 * Without its scheme, and decoded. A search finds it in this form.
 * Invisible characters stay encoded, since some reorder the text around them.
 */
export function readableUrl(url: string, most = 120): string {
  return clipped(withoutScheme(decoded(url)).replaceAll(/[\p{Cc}\p{Cf}]/gu, encodeURIComponent), most)
}

function decoded(url: string): string {
  try {
    return decodeURI(url)
  } catch {
    return url
  }
}
