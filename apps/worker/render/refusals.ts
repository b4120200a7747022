import { unescape } from 'node:querystring'
import type { PageWarning, Reason } from '../../core/jobs/outcomes.ts'
import { storable } from '../../core/reading/formats/body.ts'
import { redactText } from '../../core/reading/redaction/text.ts'
import { isSameSite } from './headers.ts'

/** What a page asked for and did not get. Images, fonts, media, prefetches and beacons are not noted. */
export interface Refusal {
  /** A method, or a word such as "frame". */
  what: string
  url: string
  reason: Reason
  /** Whether it could have brought data, unlike a script or a frame. */
  isData?: boolean
}

const MOST_WARNINGS = 8
const CAUSES_IN_FAILURE = 4
const URLS_NAMED = 3
const LONGEST_URL = 200
const LONGEST_CAUSE = 300

/** A reason that comes from the renderer's own rules. */
export function refusal(message: string): Reason {
  return { code: 'render_failed', message }
}

function quoted(text: string, most: number): string {
  return storable(redactText(text.slice(0, 2 * most)).slice(0, most))
}

/** A query or a path's parameters may hold a session, or what a page knows of a person, so they are left out. */
function nameOf({ what, url }: Refusal): string {
  const { protocol, host, pathname } = URL.parse(url) ?? {}
  const path = unescape(pathname?.split(';', 1)[0] ?? '').replace(/\p{Cc}/gu, '')
  return what.slice(0, 20) + (host ? ` ${protocol}//${host}${quoted(path, LONGEST_URL)}` : '')
}

/** One sentence or two for each cause. The likeliest reasons for missing data come first. */
function describe(refusals: Refusal[], pageUrl: string, most: number): string[] {
  const weightOf = ({ url, isData }: Refusal): number =>
    2 * Number(URL.canParse(url) && isSameSite(url, pageUrl)) + Number(isData === true)
  const ranked = refusals
    .map((refused) => ({ refused, weight: weightOf(refused) }))
    .toSorted((a, b) => b.weight - a.weight)
  const byCause = new Map<string, Map<string, Refusal>>()
  for (const { refused } of ranked) {
    const { what, url, reason } = refused
    const group = byCause.get(reason.message) ?? new Map<string, Refusal>()
    byCause.set(reason.message, group.set(`${what} ${url.split(/[?#;]/, 1)[0]}`, refused))
  }
  const lines = [...byCause].slice(0, most).map(([cause, group]) => {
    const named = [...group.values()].slice(0, URLS_NAMED).map(nameOf).join(', ')
    const more = group.size > URLS_NAMED ? ` and ${group.size - URLS_NAMED} more` : ''
    return `Refused: ${named}${more}. ${quoted(cause, LONGEST_CAUSE).replace(/\.?$/, '.')}`
  })
  return byCause.size > most ? [...lines, `Other causes of refusals: ${byCause.size - most}.`] : lines
}

export function refusalWarnings(refusals: Refusal[], pageUrl: string): PageWarning[] {
  return describe(refusals, pageUrl, MOST_WARNINGS).map((message) => ({ code: 'request_refused', message }))
}

/** A failure's message, followed by what the page was refused. */
export function withRefusals(message: string, refusals: Refusal[], pageUrl: string): string {
  return [message, ...describe(refusals, pageUrl, CAUSES_IN_FAILURE)].join(' ')
}
