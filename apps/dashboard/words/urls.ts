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
