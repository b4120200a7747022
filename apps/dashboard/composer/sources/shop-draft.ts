import { v4 as uuid } from 'uuid'
import type { ExtractRules, Override } from '../../../client/index.ts'
import { wordsIn, type RulesDraft } from '../../rules/rules-draft.ts'
import { FormError } from '../../words/errors.ts'
import { isSame } from '../same.ts'
import { at, given } from '../typed.ts'
import { followOf, linksDraftOf, linksWords, type LinksDraft } from './links-draft.ts'
import { paginateOf, pagingDraftOf, pagingWords, type PagingDraft } from './paging-draft.ts'
import { renderOf, scriptsDraftOf, type ScriptsDraft } from './scripts-draft.ts'
import { ownExtractOf, ownRulesOf, type OwnRules } from './shop-rules.ts'

/** An override. Null means "as at the other sites". */
export interface ShopDraft {
  id: string
  host: string
  paths: string
  rules: OwnRules
  paging: PagingDraft | null
  links: LinksDraft | null
  scripts: ScriptsDraft | null
  /** It was made by a click in the check of a site, and is complete. */
  startsClosed?: boolean
  stored?: Override
}

export function freshShop(host = ''): ShopDraft {
  return { id: uuid(), host, paths: '', rules: {}, paging: null, links: null, scripts: null }
}

export function shopDraftOf(stored: Override, job: ExtractRules | undefined): ShopDraft {
  const { host = '', include = [], extract, paginate, follow, render } = stored
  return {
    ...freshShop(host),
    paths: include.join(' '),
    rules: ownRulesOf(job, extract),
    paging: paginate === undefined ? null : pagingDraftOf(paginate),
    links: follow === undefined ? null : linksDraftOf(follow),
    scripts: render === undefined ? null : scriptsDraftOf(render),
    stored,
  }
}

/** `storedRules` are the job's, as they were when the form was filled in. */
export function overrideOf(
  draft: ShopDraft,
  part: string,
  job: RulesDraft,
  storedRules?: ExtractRules,
): Override {
  const { host, paths, rules, paging, links, scripts, stored } = draft
  const filled = stored && shopDraftOf(stored, storedRules)
  if (stored && isSame(draft, filled)) return stored
  if (!given(host) && !given(paths))
    throw new FormError({ label: 'Site', part }, 'Say which site these rules are for, or which paths.')
  return at({ part }, () => ({
    ...stored,
    host: given(host),
    include: wordsIn(paths),
    extract: isSame(rules, filled?.rules) ? stored?.extract : ownExtractOf(job, rules),
    paginate: paging ? paginateOf(paging, part) : undefined,
    follow: links ? followOf(links, part) : undefined,
    render: scripts ? renderOf(scripts) : undefined,
  }))
}

export function shopWords({ host, paths, rules, paging, links, scripts, stored }: ShopDraft): string {
  const { fields = [], ...others } = rules
  const own = [
    ...fields.map(({ name }) => name),
    Object.keys(others).some((key) => key !== 'examples') && 'how to read it',
    paging && (pagingWords(paging) ? 'next page' : 'no next page'),
    links && (linksWords(links) ? 'links' : 'no links'),
    scripts && (scripts.isOn ? 'scripts' : 'no scripts'),
    stored?.redactSelectors && 'parts to blank out',
  ].filter(Boolean)
  return [`${host} ${paths}`.trim(), own.join(', ')].filter(Boolean).join(': ')
}
