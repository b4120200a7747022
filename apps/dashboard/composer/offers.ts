import type { JobRequest } from '../../client/index.ts'
import { sitesIn, type JobDraft } from './job-draft.ts'
import { pastedUrls, without } from './pasted-urls.ts'
import { isSame } from './same.ts'
import { pagingDraftOf } from './sources/paging-draft.ts'
import { searchWithForm } from './sources/search-draft.ts'
import { freshShop, type ShopDraft } from './sources/shop-draft.ts'
import type { FoundForm } from './sources/value-draft.ts'

/** Something that the check of a site found, and that one click puts into the form. */
export type Offer =
  | { kind: 'pager'; paginate: JobRequest['paginate'] }
  | { kind: 'form'; form: FoundForm }
  | { kind: 'scripts' }

export interface CheckedPage {
  host: string
  url: string
}

const isFor =
  (host: string) =>
  (shop: ShopDraft): boolean =>
    shop.host.trim() === host && !shop.paths.trim()

/** Among several sites it becomes a rule for this one, as the others are built in their own ways. */
function atSite(
  draft: JobDraft,
  host: string,
  options: Partial<Pick<JobDraft, 'paging' | 'scripts'>>,
): Partial<JobDraft> {
  const { shops } = draft
  const index = shops.findIndex(isFor(host))
  if (index !== -1) return { shops: shops.with(index, { ...shops[index]!, ...options }) }
  return sitesIn(draft).size === 1
    ? options
    : { shops: [...shops, { ...freshShop(host), ...options, startsClosed: true }] }
}

export function taken(offer: Offer, { host, url }: CheckedPage, draft: JobDraft): Partial<JobDraft> {
  if (offer.kind === 'pager') return atSite(draft, host, { paging: pagingDraftOf(offer.paginate) })
  if (offer.kind === 'scripts') return atSite(draft, host, { scripts: { ...draft.scripts, isOn: true } })
  const listed = pastedUrls(draft.urls).urls.filter((entry) => entry.url === url)
  const search = { ...searchWithForm(url, offer.form), meta: listed[0]?.meta }
  return { urls: without(draft.urls, listed), searches: [...draft.searches, search] }
}

export function isTaken(offer: Offer, { host, url }: CheckedPage, draft: JobDraft): boolean {
  const shop = draft.shops.find(isFor(host))
  if (offer.kind === 'pager') return isSame(shop?.paging ?? draft.paging, pagingDraftOf(offer.paginate))
  if (offer.kind === 'scripts') return (shop?.scripts ?? draft.scripts).isOn
  return draft.searches.some(
    (search) => search.url === url && search.steps.some(({ form }) => form === offer.form.form),
  )
}
