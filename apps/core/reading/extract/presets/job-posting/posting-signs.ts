import type { Page } from '../../page.ts'
import { isA } from '../../structured-data/subtypes.ts'
import type { Fact } from './facts.ts'
import { around, hintsOf } from './hints.ts'
import {
  APPLY,
  BACK_TO_JOBS,
  CLOSING_PHRASE,
  JOB_WORD,
  LIST_HEADING,
  RECRUITING,
  ROLE_WORD,
} from './job-words.ts'
import type { FactKind } from './labelled.ts'
import { statedPay } from './pay.ts'
import { isSectionHeading, type PostingContent } from './posting-content.ts'
import { namesEmployment } from './terms.ts'
import { couldBeTitle, JOB_TITLE_HINT } from './title-line.ts'

/** With this many signs a page is read as a posting. No one sign is enough, since shops and articles show some too. */
export const ENOUGH_SIGNS = 3

const ARTICLE_PATH = /[/-](?:blog|news|advice|articles?|guides?|wiki|salaries|resources)\//i
const ARTICLE_TITLE =
  /^(?:how|what|why|top \d+|\d+ best) |\b(?:salary|salaries|template|interview questions)$/i

function isList({ lines, titleAt, titles, cards }: PostingContent, facts: Fact[], sections: number): boolean {
  const repeats = (kind: FactKind): boolean => {
    const own = facts.filter((fact) => fact.kind === kind && fact.source === 'label')
    return new Set(own.map(({ text }) => text)).size > 2 && new Set(own.map(({ label }) => label)).size === 1
  }
  if (repeats('company') || repeats('title') || (repeats('location') && repeats('pay'))) return true
  const title = lines[titleAt]
  const isNamed = title !== undefined && titles.whole.some((whole) => whole.includes(title.text))
  // The line that was taken for the title is one of several that are marked up alike.
  const peers = lines.filter(
    ({ context, text }) =>
      title &&
      context.hints === title.context.hints &&
      context.element?.name === title.context.element?.name &&
      text !== title.text,
  )
  const places = facts.filter(({ kind, source }) => kind === 'location' && source !== 'wording').length
  if (!isNamed && peers.length > 0 && places > 1 && (sections === 0 || places > peers.length)) return true
  const isHeaded = lines.some(
    ({ text, context }) => context.headingLevel === 1 && text.length < 100 && LIST_HEADING.test(text),
  )
  if (!title) return (isHeaded || cards > 1) && !facts.some(({ kind }) => kind === 'title')
  return (
    sections === 0 &&
    (title.context.isLink || !ROLE_WORD.test(title.text)) &&
    (cards > 2 || (isHeaded && cards > 0)) &&
    !facts.some(({ source }) => source === 'label')
  )
}

/** How many signs there are that a page with no structured data is one posting. A list of postings has none. */
export function postingSigns(content: PostingContent, facts: Fact[], page: Page): number {
  const { lines, titleAt, titles, offers } = content
  const sections = new Set(lines.filter(isSectionHeading).map(({ text }) => text)).size
  if (isList(content, facts, sections)) return 0
  const stated = (kind: FactKind, test: (text: string) => unknown = Boolean): boolean =>
    facts.some((fact) => fact.kind === kind && fact.source !== 'wording' && test(fact.text))
  const title = lines[titleAt]
  const isJobSite = JOB_WORD.test([page.url, ...titles.whole].join(' ')) || offers(BACK_TO_JOBS)
  const hasPay = stated('pay', statedPay)
  const signs = [
    isJobSite,
    titles.isPosting,
    titles.isPosting && ROLE_WORD.test(titles.role ?? ''),
    title &&
      (ROLE_WORD.test(title.text) ||
        around(title.context, 2).some((outer) => JOB_TITLE_HINT.test(hintsOf(outer)))),
    sections > 0,
    sections > 1,
    offers(APPLY),
    lines.some(({ text }) => text.length > 40 && RECRUITING.test(text)),
    lines.some(({ context }) =>
      around(context, 3).some(({ hints }) => /\b(?:job|vacancy) ?(?:desc|detail|location)/.test(hints)),
    ),
    hasPay,
    hasPay && stated('location'),
    stated('company') && stated('location'),
    isJobSite && stated('location'),
    stated('closes') || lines.some(({ text }) => /\d\d/.test(text) && CLOSING_PHRASE.test(text)),
    stated('title'),
    facts.some(({ kind, text }) => kind === 'type' && namesEmployment(text)),
  ].filter(Boolean).length
  const isOtherKind = page.structuredData
    .jsonLd()
    .top.some((item) => isA(item, 'product') || isA(item, 'newsarticle'))
  // Advice on careers has the same headings and sums as a posting.
  const isAdvice = ARTICLE_PATH.test(page.url) || ARTICLE_TITLE.test(title?.text ?? '')
  // A page that a script fills in has only its address and its title to go by.
  const isShell =
    lines.length < 5 && isJobSite && titles.parts.some((part) => ROLE_WORD.test(part) && couldBeTitle(part))
  return signs + (isShell ? 2 : 0) - (isOtherKind ? 2 : 0) - (isAdvice ? 3 : 0)
}
