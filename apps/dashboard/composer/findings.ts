import type { Preflight, Purpose } from '../../client/index.ts'
import { duration } from '../words/numbers.ts'
import { personalDataWords } from '../words/personal-data.ts'
import { reasonTitle, withoutCalls } from '../words/reasons.ts'
import { clipped, withoutScheme } from '../words/urls.ts'
import type { Offer } from './offers.ts'

export interface Finding {
  tone: 'good' | 'neutral' | 'warn' | 'bad'
  words: string
  link?: string
  offer?: Offer
}

export const PURPOSES: Record<Purpose, string> = {
  analysis: 'Analysis',
  search: 'A search index',
  'ai-input': 'Input to an AI model',
  'ai-train': 'Training an AI model',
}

const MOST_FIELDS_NAMED = 6

export function pagerFinding({
  paginate,
  nextUrl,
  isFollowed,
  note,
}: NonNullable<Preflight['pager']>): Finding {
  const why = (note ?? '')
    .replace(
      'says nofollow, so a job would not follow its next link',
      'asks crawlers not to follow its links',
    )
    .replace('"param"', '“Parameter”')
  // On the page of one article, "next" may be the next article.
  const next = nextUrl ? `The next is ${clipped(withoutScheme(nextUrl), 80)}.` : why
  if (!isFollowed)
    return { tone: 'warn', words: `It has further pages, but its link to them cannot be used. ${why}` }
  return {
    tone: note ? 'warn' : 'good',
    words: `It has further pages. ${next}`,
    offer: { kind: 'pager', paginate },
  }
}

/** An estimate from one request is not good to the second. */
function roughly(seconds: number): string {
  return duration((seconds < 120 ? seconds : Math.round(seconds / 60) * 60) * 1000)
}

function formFinding(form: Preflight['forms'][number]): Finding {
  const { fields, refusal } = form
  if (refusal) return { tone: 'warn', words: `It has a search form that cannot be used. ${refusal.message}` }
  const names = fields.slice(0, MOST_FIELDS_NAMED).map(({ name, label }) => `“${label || name}”`)
  const more = fields.length > names.length ? ' and more' : ''
  return {
    tone: 'neutral',
    words: `It has a search form that asks for ${names.join(', ')}${more}.`,
    offer: { kind: 'form', form },
  }
}

/** A preflight as sentences, with obstacles first. */
export function findingsOf(preflight: Preflight, purpose: Purpose): Finding[] {
  const { obstacle, robots, structuredData, validators, termsUrl, apis, feeds, sitemaps } = preflight
  const findings: Finding[] = []
  const add = (tone: Finding['tone'], words: string, link?: string): unknown =>
    findings.push({ tone, words, link })
  const personalData = preflight.personalData && personalDataWords(preflight.personalData)

  if (obstacle) add('bad', `${reasonTitle(obstacle.code)}. ${withoutCalls(obstacle.message)}`)
  for (const right of preflight.reservedRights) {
    const words = `Not to be used for ${PURPOSES[right.purpose].replace(/^./, (first) => first.toLowerCase())}.`
    if (right.purpose === purpose) add('bad', `${words} ${right.message}`)
    else add('neutral', `${words} That is not your purpose.`)
  }
  if (preflight.needsScripts)
    findings.push({ tone: 'warn', words: 'It looks empty without its scripts.', offer: { kind: 'scripts' } })
  if (robots?.allowed) add('good', 'robots.txt allows this page.')
  if (!obstacle) {
    add(
      'good',
      `With a pause of ${duration(preflight.pauseMs)}, 1,000 pages take about ${roughly(preflight.secondsPer1000Pages)}.`,
    )
  }
  if (structuredData.length > 0)
    add('good', `It has structured data: ${structuredData.slice(0, 8).join(', ')}.`)
  if (validators?.etag || validators?.lastModified)
    add('good', 'An unchanged page need not be downloaded again.')
  if (personalData) add('warn', `It shows personal data (${personalData}), which is removed before storage.`)
  if (preflight.pager) findings.push(pagerFinding(preflight.pager))
  findings.push(...preflight.forms.map(formFinding))
  if (apis[0]) add('neutral', 'An API may serve you better than a crawl:', apis[0])
  if (feeds[0]) add('neutral', 'It has a feed:', feeds[0])
  if (sitemaps[0]) add('neutral', 'It has a sitemap:', sitemaps[0])
  if (termsUrl) add('neutral', 'Read its terms first:', termsUrl)
  return findings
}
