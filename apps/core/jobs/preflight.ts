import type { FoundPager, SearchForm } from '../reading/navigation/findings.ts'
import type { RedactionCounts } from '../reading/reading.ts'
import type { Reason } from './outcomes.ts'
import type { Purpose } from './spec.ts'

/** The result of checking one URL before a first job. */
export interface Preflight {
  url: string
  /** Where redirects led; null if no page was asked for. */
  finalUrl: string | null
  httpStatus: number | null
  /** Why a job would not get this page (a closed path, a login, a wall…); null if it would. */
  obstacle: Reason | null
  /** Null where robots.txt could not be read. */
  robots: {
    httpStatus: number | null
    allowed: boolean
    rule: { line: number; text: string } | null
    crawlDelayMs: number | null
  } | null
  /** The pause that a job would keep on this host. */
  pauseMs: number
  secondsPer1000Pages: number
  sitemaps: string[]
  feeds: string[]
  apis: string[]
  termsUrl: string | null
  /** The purposes that the site refuses for this URL. */
  reservedRights: { purpose: Purpose; message: string }[]
  /** The schema.org types on the page. */
  structuredData: string[]
  personalData: RedactionCounts | null
  validators: { etag: boolean; lastModified: boolean } | null
  /** The page looks empty without its scripts, so a job may need `render`. */
  needsScripts: boolean
  pager: FoundPager | null
  forms: SearchForm[]
}
