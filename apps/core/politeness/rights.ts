import type { Purpose } from '../jobs/spec.ts'
import { parseStrictJson } from '../json.ts'
import type { PageSignals } from '../reading/reading.ts'
import { matchesIn, type Work } from './pattern-index.ts'
import { compilePattern, targetOf, type Pattern } from './patterns.ts'
import type { Robots, UsageLine } from './robots.ts'

/** The rules of a `/.well-known/tdmrep.json` (W3C TDM Reservation Protocol), in its order. Plain JSON. */
export interface TdmRep {
  rules: { location: string; pattern: Pattern; reserved: boolean }[]
}

/**
 * The categories that cover each purpose. Content-Signal has `search`, `ai-input` and `ai-train`.
 * Content-Usage (draft-ietf-aipref-vocab) has `search`, `ai-use` and `train-ai`; the other names are from
 * its earlier drafts, which sites still serve. Either vocabulary is understood in either field.
 * Neither has a category for plain analysis. TDMRep has no categories: it reserves against every purpose.
 */
const CATEGORIES: Record<Purpose, string[]> = {
  analysis: [],
  search: ['search'],
  'ai-input': ['ai-input', 'ai-use', 'ai-output'],
  'ai-train': ['ai-train', 'train-ai', 'train-genai'],
}
/** The earlier drafts' names for all automated processing. A purpose's own category overrides them. */
const EVERY_PURPOSE = ['all', 'bots', 'tdm']

const FIELD_NAMES: Record<UsageLine['field'], string> = {
  'content-signal': 'Content-Signal',
  'content-usage': 'Content-Usage',
}
const PREFERENCE = /(?<![\w-])([a-z][a-z-]{0,20}) ?= ?"?(yes|no|y|n)(?![\w-])/g
const LONGEST_LOCATION_SHOWN = 100
/** What reading a line's preferences costs, in characters compared. */
const LINE_COST = 200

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

interface Preference {
  refuses: boolean
  /** Such as `ai-train=no`. */
  text: string
}

/** What a list of preferences says of a purpose, if anything. If it says both yes and no, no wins. */
function preferenceFor(purpose: Purpose, list: string): Preference | null {
  const stated = [...list.toLowerCase().matchAll(PREFERENCE)]
  for (const categories of [CATEGORIES[purpose], EVERY_PURPOSE]) {
    const preferences = stated
      .filter(([, category = '']) => categories.includes(category))
      .map(([, category, value = '']) => ({ refuses: value.startsWith('n'), text: `${category}=${value}` }))
    const deciding = preferences.find(({ refuses }) => refuses) ?? preferences[0]
    if (deciding) return deciding
  }
  return null
}

/** Of the lines that cover the purpose, those with the longest matching path decide. */
function refusalInRobots(lines: UsageLine[], field: UsageLine['field'], purpose: Purpose): string | null {
  let longest = -1
  let refusal: string | null = null
  for (const line of lines) {
    if (line.field !== field || line.pattern.length < longest) continue
    const preference = preferenceFor(purpose, line.preferences)
    if (preference === null) continue
    if (line.pattern.length > longest) refusal = null
    longest = line.pattern.length
    if (!preference.refuses) continue
    refusal ??= `${FIELD_NAMES[field]} on line ${line.line} of robots.txt says ${preference.text}, which refuses the purpose "${purpose}".`
  }
  return refusal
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
    const sent = headers[field]
    const preference = sent === undefined ? null : preferenceFor(purpose, sent)
    if (preference?.refuses)
      return `The response's ${name} header says ${preference.text}, which refuses the purpose "${purpose}".`
  }
  return purpose === 'search' && signals.noindex
    ? 'The page is marked noindex, which refuses the purpose "search".'
    : null
}
