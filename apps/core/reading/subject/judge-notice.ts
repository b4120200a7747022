import { type Address, allWords, isSearch } from './address.ts'
import { countShared, shortHash, splitHashes } from './hashes.ts'
import { type Evidence, type Judgement, SAME } from './judgement.ts'
import { isSingleItem, type Notice, type NoticeKind, type Subject } from './subject.ts'

const VERDICTS: Record<NoticeKind, Judgement> = {
  not_found: {
    kind: 'not_found',
    message: 'The page says that it was not found or is no longer available, though its status says success.',
  },
  closed: { kind: 'not_found', message: 'The page says that the posting has closed.' },
  maintenance: {
    kind: 'maintenance',
    message: 'The site shows a maintenance notice or a waiting room in place of the page.',
  },
  consent: {
    kind: 'consent_required',
    message: 'The site asks for consent to cookies in place of the page, and Treadlight never gives it.',
  },
}

const MAYBE_GONE: Judgement = {
  kind: 'unsure',
  code: 'maybe_gone',
  message: 'The page has a notice that it may be closed or no longer available.',
}

/** The words of the URLs at which sites keep such notices. */
const NOTICE_ADDRESS: Record<NoticeKind, RegExp> = {
  not_found: /\b(?:404|410|(?:page ?)?not ?found|error(?:404|page)?)\b/,
  closed: /\b(?:expired|closed|filled)\b/,
  maintenance: /\b(?:maintenance|wartung\w*|mantenimiento|manutencao|manutenzione|onderhoud|offline|503)\b/,
  consent: /\b(?:\w*consent\w*|cookie\w*|privacy\w*|gdpr|datenschutz\w*|zustimmung|einwilligung)\b/,
}

function isNoticeAddress(kind: NoticeKind, address: Address): boolean {
  const subdomain = address.host.split('.').slice(0, -2)
  return NOTICE_ADDRESS[kind].test([...subdomain, ...allWords(address)].join(' '))
}

/** A page at /errors/page-not-found or /cookie-settings is about that, and is what its URL promised. */
function wasAskedFor({ kind }: Notice, now: Subject, asked: Address): boolean {
  if (kind === 'closed') return false
  if (kind === 'consent') return NOTICE_ADDRESS.consent.test(asked.segments.at(-1) ?? '')
  const words = allWords(asked)
  const name = splitHashes(now.name)
  const isNamedInUrl = countShared(new Set(words.map(shortHash)), name) * 2 > name.size
  // The name may be a withdrawn product's own, which its URL has too.
  return isNamedInUrl && (kind === 'maintenance' || isNoticeAddress(kind, asked))
}

function isBorneOut({ kind }: Notice, { asked, landed, hasMoved, now, last, likeness }: Evidence): boolean {
  if (hasMoved && isNoticeAddress(kind, landed) && !isNoticeAddress(kind, asked)) return true
  return isSingleItem(last?.subject) && !isSingleItem(now) && likeness === 'different'
}

export function judgeNotice(evidence: Evidence): Judgement {
  const { now, asked, hasMoved, last } = evidence
  if (!now?.notice) return SAME
  const { notice } = now
  if (!hasMoved && wasAskedFor(notice, now, asked)) return SAME
  // "Product not found" is also how some searches say that they have no results.
  if (notice.kind === 'not_found' && !hasMoved && isSearch(asked) && !isSingleItem(last?.subject)) return SAME
  if (notice.strength === 'sure' || isBorneOut(notice, evidence)) return VERDICTS[notice.kind]
  return notice.strength === 'likely' ? MAYBE_GONE : SAME
}
