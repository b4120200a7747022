import { ROBOTS_TAG_LINE_BREAK } from '../politeness/robots-tag-lines.ts'

/** A response's status line and headers. */
export interface Head {
  status: number
  /** By lower-case name, with repeats joined by ", ". Those of `X-Robots-Tag` can be told apart again. */
  headers: Record<string, string>
  setCookies: string[]
  /** Location as an absolute URL; null if it is missing or cannot be read. */
  location: string | null
}

/** Browsers escape each byte beyond ASCII as it stands, whatever encoding the server had in mind. */
function resolveLocation(values: string[], base: URL): string | null {
  const [value] = values
  // The Fetch standard treats several different Location headers as an error.
  if (!value || values.some((other) => other !== value)) return null
  const escaped = value.replaceAll(
    /[\x80-\xff]/g,
    (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`,
  )
  return URL.parse(escaped, base.href)?.href ?? null
}

/** `fields` alternates names and values. Each byte becomes one character, so a value can be sent back as it came. */
export function readHead(status: number, fields: (Buffer | string)[], url: URL): Head {
  const headers: Record<string, string> = {}
  const setCookies: string[] = []
  const locations: string[] = []
  for (let index = 0; index < fields.length; index += 2) {
    const name = (fields[index]?.toString('latin1') ?? '').toLowerCase()
    const value = withoutFinalSpace(fields[index + 1]?.toString('latin1') ?? '')
    if (name === 'set-cookie') setCookies.push(value)
    else if (name === 'location') locations.push(value)
    const separator = name === 'x-robots-tag' ? ROBOTS_TAG_LINE_BREAK : ', '
    headers[name] = Object.hasOwn(headers, name) ? `${headers[name]}${separator}${value}` : value
  }
  return { status, headers, setCookies, location: resolveLocation(locations, url) }
}

/** Not trimEnd, which also takes 0xA0, the last byte of "à" in UTF-8. */
function withoutFinalSpace(value: string): string {
  let end = value.length
  while (value[end - 1] === ' ' || value[end - 1] === '\t') end--
  return value.slice(0, end)
}
