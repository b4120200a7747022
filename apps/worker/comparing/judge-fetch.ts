import { hasReadValues } from '../../core/jobs/carried.ts'
import type { Basis, PackedObservation } from '../../core/jobs/change.ts'
import { isOneOff } from '../../core/jobs/spec.ts'
import { submits } from '../../core/jobs/start-request.ts'
import { appliesTo } from '../../core/reading/extract/fields.ts'
import { addressOf, isFrontPage } from '../../core/reading/subject/address.ts'
import { judgePage, type Judgement } from '../../core/reading/subject/judge.ts'
import { SAME } from '../../core/reading/subject/judgement.ts'
import { isStartUrl } from '../handlers/found-urls.ts'
import type { Fetched, PageFetch } from './page-fetch.ts'

const OTHER_FORMAT = {
  kind: 'bad_response',
  message:
    'The answer is in another format than before, and has none of the fields. It may be an error sent as a success.',
} as const

const BOUNCED: Judgement = {
  kind: 'unsure',
  code: 'redirected',
  message:
    "The URL redirects to the site's front page. It may have gone, or the site may want a session: try cookies: true.",
}

function bounces(asked: string, landed: string): boolean {
  return asked !== landed && isFrontPage(addressOf(landed)) && !isFrontPage(addressOf(asked))
}

/** Such as a web page that comes as "Too many connections" in plain text. Only a web page has a subject. */
function isInOtherFormat(last: Basis, { subject }: Basis): boolean {
  return 'fields' in last && last.subject !== undefined && (last.subject === null) !== (subject === null)
}

/** Whether the page is the one asked for. `reread` is the baseline as today's code reads it, if other code read it. */
export function judgeFetch(
  { context, run, url, baseline }: PageFetch,
  ending: Fetched,
  reread: PackedObservation | null,
): Judgement | typeof OTHER_FORMAT {
  const { request, options } = context
  // Whoever scrapes a page once wants what is there now, whatever someone else found there before.
  const version = isOneOff(run.series) ? null : baseline.version
  const lastBasis = version ? (reread ?? version).basis : undefined
  const { extract } = options.rules
  const { lineage, hops, depth } = request.state
  const isOther = lastBasis && extract && isInOtherFormat(lastBasis, ending.basis)
  if (isOther && !hasReadValues(ending.records, extract, lineage?.carried)) return OTHER_FORMAT

  const now = { finalUrl: request.url, subject: ending.basis.subject ?? null }
  // Format 1 judged no page, so a redirect is not right for having been followed then.
  const isProof = version && (version.basis.reader !== undefined || version.finalUrl !== request.url)
  const last = isProof ? { finalUrl: version.finalUrl ?? url, subject: lastBasis?.subject ?? null } : null
  // A form is answered from wherever the site likes, and a further page need not have the URL of its row.
  const isAnswer = !depth && lineage?.start !== undefined && submits(lineage.start)
  const asked = isAnswer || !hops?.length ? request.url : url
  const judgement = judgePage(asked, now, last, ending.records ? extract : undefined)
  // A search that finds nothing may well say so in the words of a missing page.
  if (isAnswer && judgement.kind === 'not_found' && (extract?.each !== undefined || options.rules.follow))
    return SAME
  if (!isStartUrl(context)) {
    // No rules apply where it landed, so nothing else would show that this is not the page.
    const isUnchecked = judgement.kind === 'same' && !ending.records && (!extract || appliesTo(url, extract))
    return isUnchecked && bounces(asked, request.url) ? BOUNCED : judgement
  }

  // A crawl may well start at a URL that leads to a listing. Its links are wanted, though not its fields.
  const isWayIn = options.rules.follow !== false && !last && request.url !== url && !now.subject?.notice
  if (judgement.kind === 'not_found' && isWayIn)
    return {
      kind: 'another',
      message: `${judgement.message} Its links were followed, but no fields were read.`,
    }
  const doubt = version?.finalUrl === request.url && version.basis.doubt
  return judgement.kind === 'same' && doubt
    ? { kind: 'unsure', code: 'redirected', message: doubt }
    : judgement
}
