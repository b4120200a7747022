import type { Page } from '../../page.ts'
import type { Line } from '../outline.ts'
import { around, hintsOf } from './hints.ts'
import {
  APPLY,
  LABELS,
  LIST_HEADING,
  OTHER_JOBS,
  PLAIN_HEADING,
  ROLE_WORD,
  SECTION_HEADING,
} from './job-words.ts'
import { nameKey } from './names.ts'
import type { PageTitles } from './page-titles.ts'

export const JOB_TITLE_HINT =
  /\b(?:job|vacancy|position|posting|offer|opening) ?(?:\w+ ){0,2}(?:title|name|headline)\b/
const SITE_HINT = /\b(?:logo|brand|(?:site|company|employer|org) (?:title|name)|breadcrumbs?|cookies?)\b/
/** A name that is introduced so is the employer's. */
const INTRODUCTION = /^(?:About (.{2,40})$|(.{2,40}?) is (?:an?|the) )/
/** The words that follow name the role. */
const SOUGHT = /(?:looking for|seeking|hiring|recruiting|\b[Aa]s) (?:an?|our) (.{3,70})/
const SLOGAN = /\b(?:us|our|[Ww]e|[Yy]our?)\b/
const HEADING_SCORES = [0, 2.5, 1.2, 0.8, 0.5, 0.5, 0.5]
const NOT_TITLES = [LIST_HEADING, PLAIN_HEADING, OTHER_JOBS, APPLY, ...Object.values(LABELS)]

export function couldBeTitle(text: string): boolean {
  const isSection = SECTION_HEADING.test(text) && !ROLE_WORD.test(text)
  return /\p{L}{2}/u.test(text) && !isSection && !NOT_TITLES.some((words) => words.test(text))
}

/** The index of the line that names the job; -1 if none does. */
export function titleIndex(lines: Line[], titles: PageTitles, known: string | null, page: Page): number {
  // Most pages need no weighing: the main heading is the title that is declared.
  const declared = lines.findIndex(
    ({ text, context }) => context.headingLevel === 1 && !context.hidden && text === known,
  )
  if (declared >= 0) return declared
  const named = [known, titles.role].flatMap((name) => (name ? [nameKey(name.slice(0, 300))] : []))
  const whole = titles.whole.map(nameKey)
  const parts = titles.parts.map(nameKey)
  const host = URL.parse(page.url)?.hostname.split('.') ?? []
  const introduced = lines.flatMap(({ text }) => INTRODUCTION.exec(text)?.slice(1).filter(Boolean) ?? [])
  const owners = new Set(
    [
      titles.company ?? '',
      ...introduced.filter((name) => !ROLE_WORD.test(name)),
      ...page.meta('og:site_name').slice(0, 1),
      ...host,
    ].map(nameKey),
  )
  const sought = lines.flatMap(({ text }) => SOUGHT.exec(text)?.[1] ?? []).slice(0, 10)
  // With no <title> to agree with, a heading cannot score as much.
  let best = { index: -1, score: page.isEntry ? 0.4 : whole.length === 0 ? 1.5 : 1.9 }
  for (const [index, { text, context }] of lines.entries()) {
    if (text.length > 200) continue
    // A plain link is a menu's entry, and most lines of a page are such links.
    if (context.isLink && context.headingLevel === 0 && !page.isEntry && !context.hints.includes('title'))
      continue
    const key = nameKey(text)
    const [own = '', outer = ''] = around(context, 2).map(hintsOf)
    let score = HEADING_SCORES[context.headingLevel] ?? 0
    if (named.includes(key)) score += 3
    else if (parts.includes(key)) score += 1.5
    else if (key.length > 5 && whole.some((title) => title.includes(key))) score += 1
    else if (parts.some((part) => part.length > 8 && key.startsWith(part))) score += 1
    if (JOB_TITLE_HINT.test(own) || JOB_TITLE_HINT.test(outer)) score += 1.5
    else if (/\btitle\b/.test(own)) score += 0.5
    if (page.isEntry && context.isLink) score += 0.5
    if (score === 0) continue
    if (ROLE_WORD.test(text)) score += 1
    if (context.headingLevel > 0 && sought.some((words) => words.includes(text))) score += 1.5
    if (owners.has(key) || SITE_HINT.test(own) || SITE_HINT.test(outer)) score -= 3
    // A page's own heading often links to the page.
    if (context.isLink && !page.isEntry) score -= context.headingLevel === 1 ? 0.5 : 1.5
    if (SLOGAN.test(text)) score -= 1
    if (context.aside) score -= 0.5
    if (context.hidden) score -= 1.5
    if (score > best.score && couldBeTitle(text)) best = { index, score }
  }
  return best.index
}
