import type { LeftReason, PageWarning } from '../jobs/outcomes.ts'
import type { ExtractRules, FieldRecord, FieldRule } from './extract/rules.ts'
import type { FoundPager, SearchForm } from './navigation/findings.ts'
import type { Subject } from './subject/subject.ts'

/** Where links are found, and the fields to read beside them. A string is a CSS selector. */
export type FollowRule =
  | string
  | { css?: string; json?: string; attr?: string; each?: string; carry?: Record<string, string | FieldRule> }

/** Everything in a job that affects how a body is read. */
export interface ReadingRules {
  follow: boolean | FollowRule[]
  /** The job's `include`: a link to an asset or document is kept only if this or a selector asks for it. */
  include: string[]
  extract?: ExtractRules
  redact: boolean
  /** An earlier version of the redaction to go by. Only for a reading that is compared and never stored. */
  redaction?: number
  /** Emptied whether or not `redact` is set. */
  redactSelectors: string[]
  /** Our name in `<meta name>` and `X-Robots-Tag`. */
  productToken: string
  /** What the source `input` reads: the inputs of the page's start entry, and the keys of its meta. */
  inputs?: Record<string, unknown>
  /** Asks for `Reading.labels`. */
  labelsLinks?: boolean
}

/** A response as it came, after content codings. */
export interface ReceivedPage {
  url: string
  status: number
  /** By lower-case name, with repeated headers joined by ", ". */
  headers: Record<string, string>
  bytes: Uint8Array
  /** Of its request. GET unless given. */
  method?: string
  /** Reading does not need these, but the next hop after a refresh does. */
  setCookies?: string[]
}

/** What is known of a body, whether or not its bytes are stored. */
export interface BodyFacts {
  /** SHA-256 of the bytes after redaction and before compression, in hex. */
  hash: string
  /** The same of the bytes as they came. Missing in what a format before 6 stored. */
  originalHash?: string
  size: number
  /** The encoding of those bytes; null where they are not text. */
  charset: string | null
  /** The response headers that affect how it is read. */
  headers: Record<string, string>
  /** The version of the redaction applied; null where personal data was kept. */
  redaction: number | null
  removed: RedactionCounts
}

export interface PackedBody {
  codec: 'br' | 'identity'
  bytes: Uint8Array
}

export interface RedactionCounts {
  emails: number
  phones: number
  persons: number
  selected: number
}

export const NOTHING_REMOVED: RedactionCounts = { emails: 0, phones: 0, persons: 0, selected: 0 }

/** What a page's markup says about its own use. */
export interface PageSignals {
  /** From robots meta tags and `X-Robots-Tag`, for all crawlers or for ours. */
  noindex: boolean
  noarchive: boolean
  /** `<meta name="tdm-reservation">`: true for 1, false for 0, null without one. */
  tdmReservation: boolean | null
  /** The page is little else than a sign-in form. */
  signInForm: boolean
  /** Its structured data says `isAccessibleForFree: false`. */
  paywalled: boolean
}

/** What one set of rules finds in one body. Plain JSON, stored so that a 304 needs no second read. */
export interface Reading {
  /** Null where `extract` does not apply to the URL. */
  records: FieldRecord[] | null
  /** Absolute, normalised and distinct, in the page's order. Empty for a `nofollow` page. */
  links: string[]
  /** By URL: why the page's other links are not to be followed. */
  left?: Record<string, LeftReason>
  /** By URL: the fields that `carry` read beside a link. */
  carried?: Record<string, FieldRecord>
  /** By URL: a short digest of the text of the row that a link stands in. */
  labels?: Record<string, string>
  /** It has links that the rules would follow, but says `nofollow`. */
  isNofollow: boolean
  signals: PageSignals
  /** Where `records` is null: `FINGERPRINT_TAG` and a digest of what a reader sees of the body. */
  fingerprint: string | null
  /** Null for anything but a web page. */
  subject: Subject | null
  /** Its `rel=canonical` URL, absolute and normalised. */
  canonical: string | null
  /** What could not be read of the body. */
  warnings?: PageWarning[]
}

export type ReadFailure = { kind: 'failed'; code: 'too_complex' | 'bad_response'; message: string }

export type ReadOutcome =
  | { kind: 'read'; facts: BodyFacts; packed: PackedBody | null; reading: Reading }
  | { kind: 'wall'; evidence: string }
  /** A browser would leave it for this URL at once: nothing more was read. */
  | { kind: 'refresh'; location: string }
  /** Not a 2xx and no wall: nothing more was read. */
  | { kind: 'error_page' }
  | ReadFailure

export interface StoredPage {
  url: string
  packed: PackedBody
  charset: string | null
  headers: Record<string, string>
  /** As in `BodyFacts`. */
  redaction: number | null
}

/** What one page advertises, for a preflight. */
export interface Survey {
  feeds: string[]
  apis: string[]
  sitemaps: string[]
  termsUrl: string | null
  /** schema.org types. */
  structuredData: string[]
  /** What a job that redacts would remove. */
  personalData: RedactionCounts
  signals: PageSignals
  /** The page has scripts and next to no text of its own. */
  needsScripts: boolean
  pager: FoundPager | null
  forms: SearchForm[]
}

export type SurveyOutcome = { kind: 'surveyed'; survey: Survey } | Exclude<ReadOutcome, { kind: 'read' }>

/**
 * `isRefresh`: an earlier release stored a page that only leads on to another.
 * `isEdited`: another version of the redaction left something in it that this one has removed.
 */
export type RereadOutcome =
  { kind: 'read'; reading: Reading; isRefresh: boolean; isEdited?: true } | ReadFailure

export interface ExtractInput {
  /** HTML, XML, JSON, CSV or plain text. */
  html: string
  url: string
  extract: ExtractRules
  inputs?: ReadingRules['inputs']
  /** True unless given. */
  redact?: boolean
  redactSelectors?: string[]
}

export interface SnapshotExtractInput extends Pick<ExtractInput, 'extract' | 'inputs' | 'redact'> {
  page: StoredPage
}

export type ExtractOutcome = { kind: 'read'; records: FieldRecord[]; warnings: PageWarning[] } | ReadFailure
