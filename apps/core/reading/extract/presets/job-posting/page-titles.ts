import type { Page } from '../../page.ts'
import { foldSpaces } from '../../../html/text.ts'

/** What `<title>` and `og:title` say. */
export interface PageTitles {
  whole: string[]
  /** Their pieces between bars and dashes. */
  parts: string[]
  /** From a wording that says which name is which. */
  role: string | null
  company: string | null
  location: string | null
  /** Only a posting would be worded so. */
  isPosting: boolean
}

export const TITLE_SEPARATOR = / [-–—|·•»:]+ |: |\s?[|｜]\s?/
export const AT = '(?:at|@|bei|chez|bij|hos|presso|в компании)'

export const HIRING_TAG = /^(?:\[hiring\]|(?:now |we(?:.re| are) )?hiring ?[:!–-]) /i

const POSTING_WORDINGS = [
  /^(?:job )?application for (?<role>.+) at (?<company>.+)$/i,
  /^(?<company>.+?) (?:is )?hiring (?:an? |for )?(?<role>.+?)(?: in (?<location>(?:(?! in ).)+))?$/,
  /^(?<company>.+?) (?:sucht|recrute(?: pour des postes de)?|zoekt(?: een)?|söker) (?<role>.+?)(?: (?:in|à) (?<location>.+))?$/,
  /^(?<role>.+?) job (?:in (?<location>.+?) )?(?:at|with) (?<company>.+?)(?: in (?<place>.+))?$/i,
]
const ROLE_AT_COMPANY = new RegExp(
  `^(?<role>.+) (?:${AT} |@)(?<company>.+?)(?: in (?<location>\\p{Lu}.+))?$`,
  'u',
)

/** "Careers at Acme" names the site, and no role. */
const NO_ROLE = /^(?:careers?|jobs?|work(?:ing)?|vacancies|karriere)$/i

export function pageTitlesOf(page: Page): PageTitles {
  const written = [page.meta('og:title')[0] ?? '', page.title()]
  const whole = [
    ...new Set(written.map((text) => foldSpaces(text.slice(0, 300)).replace(HIRING_TAG, ''))),
  ].filter(Boolean)
  const parts = [...new Set(whole.flatMap((text) => text.split(TITLE_SEPARATOR)))].filter(Boolean)
  // A dash may be a part of the role, but a bar is not.
  const clauses = whole.flatMap((text) => text.split(/ ?[|｜] ?/))
  const match = (wordings: RegExp[]): Record<string, string | undefined> | undefined =>
    wordings
      .flatMap((wording) => clauses.map((clause) => wording.exec(clause)?.groups))
      .find(
        (groups) => groups && !/^we\b|^now$/i.test(groups.company ?? '') && !NO_ROLE.test(groups.role ?? ''),
      )
  const sure = match(POSTING_WORDINGS)
  const found = sure ?? match([ROLE_AT_COMPANY])
  const firstPart = (text: string | undefined): string | null => text?.split(TITLE_SEPARATOR)[0] ?? null
  return {
    whole,
    parts,
    role: found?.role ?? null,
    company: firstPart(found?.company),
    location: firstPart(found?.location ?? found?.place),
    isPosting: sure !== undefined,
  }
}
