/** The absolute form of an http or https address; null for anything else. */
export function webUrl(written: string, baseUrl: string): string | null {
  const text = written.trim()
  const url = text ? (URL.parse(text, baseUrl) ?? URL.parse(text)) : null
  return url?.protocol === 'http:' || url?.protocol === 'https:' ? url.href : null
}
