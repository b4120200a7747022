import type { Purpose } from '../jobs/spec.ts'
import { parseStrictJson } from '../json.ts'
import type { PageSignals } from '../reading/reading.ts'
import { matchesIn, type Work } from './pattern-index.ts'
import { compilePattern, targetOf, type Pattern } from './patterns.ts'
import { refusalIn } from './preferences.ts'
import type { Robots, UsageLine } from './robots.ts'

/** The rules of a `/.well-known/tdmrep.json` (W3C TDM Reservation Protocol), in its order. Plain JSON. */
export interface TdmRep {
  rules: { location: string; pattern: Pattern; reserved: boolean }[]
}

const FIELD_NAMES: Record<UsageLine['field'], string> = {
  'content-signal': 'Content-Signal',
  'content-usage': 'Content-Usage',
}
const LONGEST_LOCATION_SHOWN = 100
/** What reading a line's preferences costs, in characters compared. */
const LINE_COST = 400

/** A file that cannot be parsed reserves nothing. */
export function parseTdmRep(text: string): TdmRep {
  const rules: TdmRep['rules'] = []
  for (const entry of [parseStrictJson(text.trim())].flat()) {
    if (typeof entry !== 'object' || entry === null) continue
    const { location, 'tdm-reservation': value } = entry as Record<string, unknown>
    const reserved = value === 1 || value === '1' || value === true
    const free = value === 0 || value === '0' || value === false
    if (typeof location !== 'string' || location === '' || !(reserved || free)) continue
    const path = location.trim().replace(/^https?:\/\/[^/]*/i, '')
    rules.push({
      location: location.slice(0, LONGEST_LOCATION_SHOWN).replace(/[\p{Cc}\p{Cs}]/gu, ''),
      pattern: compilePattern(/^[/*]/.test(path) ? path : `/${path}`),
      reserved,
    })
  }
  return { rules }
}

function refusalInRobots(lines: UsageLine[], field: UsageLine['field'], purpose: Purpose): string | null {
  const statements = lines
    .filter((line) => line.field === field)
    .map(({ line, pattern, preferences }) => ({
      source: `${FIELD_NAMES[field]} on line ${line} of robots.txt`,
      pathLength: pattern.length,
      list: preferences,
    }))
  return refusalIn(statements, purpose)
}

export interface RightsBeforeRequest {
  url: string
  purpose: Purpose
  robots: Robots | null
  tdmRep: TdmRep | null
}

/** A sentence naming the site-wide file that reserves the URL, or null. */
export function reservedBeforeRequest(
  { url, purpose, robots, tdmRep }: RightsBeforeRequest,
  work?: Work,
): string | null {
  if (!tdmRep?.rules.length && !robots?.usage.length) return null
  const target = targetOf(url)
  const [rule] = matchesIn(tdmRep?.rules ?? [], target, work)
  const matches = [...matchesIn(robots?.usage ?? [], target, work)]
  if (rule?.isTooCostly || matches.at(-1)?.isTooCostly)
    return 'The site has too many wildcard rules on rights to check a URL this long.'
  if (rule?.entry.reserved)
    return `The site's tdmrep.json reserves text and data mining rights for ${rule.entry.location}.`
  const lines = matches.map(({ entry }) => entry)
  if (work) work.done += lines.length * LINE_COST
  return refusalInRobots(lines, 'content-signal', purpose) ?? refusalInRobots(lines, 'content-usage', purpose)
}

export interface RightsInResponse {
  url: string
  purpose: Purpose
  headers: Record<string, string>
  signals: PageSignals
}

/** A sentence naming the header or tag that reserves the page, or null. One reservation is enough. */
export function reservedByResponse({ purpose, headers, signals }: RightsInResponse): string | null {
  if (headers['tdm-reservation']?.split(',').some((value) => /^"?1"?$/.test(value.trim()))) {
    return "The response's tdm-reservation header reserves text and data mining rights."
  }
  if (signals.tdmReservation === true)
    return "The page's tdm-reservation meta tag reserves text and data mining rights."
  for (const [field, name] of Object.entries(FIELD_NAMES)) {
    const list = headers[field]
    const refusal =
      list && refusalIn([{ source: `The response's ${name} header`, pathLength: 0, list }], purpose)
    if (refusal) return refusal
  }
  return purpose === 'search' && signals.noindex
    ? 'The page is marked noindex, which refuses the purpose "search".'
    : null
}
