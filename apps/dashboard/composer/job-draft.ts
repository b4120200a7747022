import type { Purpose, ScheduledJob, StartUrl } from '../../client/index.ts'
import { siteOf } from '../../core/url-list/entries.ts'
import { alertDraftsOf, type AlertDraft } from '../alerts/alert-draft.ts'
import { rulesDraftOf, type RulesDraft } from '../rules/rules-draft.ts'
import type { SampleOptions } from '../rules/sample-calls.ts'
import { othersIn, othersTextOf } from './other-options.ts'
import { asLine, pastedUrls } from './pasted-urls.ts'
import { linksDraftOf, type LinksDraft } from './sources/links-draft.ts'
import { pagingDraftOf, type PagingDraft } from './sources/paging-draft.ts'
import { renderOf, scriptsDraftOf, type ScriptsDraft } from './sources/scripts-draft.ts'
import {
  firstSearchOf,
  firstUrlOf,
  isSearch,
  searchDraftOf,
  type SearchDraft,
} from './sources/search-draft.ts'
import { overrideOf, shopDraftOf, type ShopDraft } from './sources/shop-draft.ts'

/** A job as its form holds it, in plain JSON. */
export interface JobDraft {
  name: string
  urls: string
  searches: SearchDraft[]
  paging: PagingDraft
  links: LinksDraft
  sitemaps: { isOn: boolean; urls: string }
  only: string
  except: string
  rules: RulesDraft
  shops: ShopDraft[]
  alerts: AlertDraft[]
  maxPages: string
  delaySeconds: string
  purpose: Purpose
  scripts: ScriptsDraft
  snapshots: boolean
  webhookUrl: string
  webhookSecret: string
  /** The options that have no control, as JSON. */
  others: string
  /** What the form was filled from. What is not edited goes back exactly as it came. */
  stored?: ScheduledJob
}

function draftOf(job: Partial<ScheduledJob>): JobDraft {
  const {
    name,
    urls = [],
    paginate,
    follow,
    sitemaps,
    include = [],
    exclude = [],
    extract,
    overrides = [],
    ...more
  } = job
  const { alerts, maxPages, delayMs, purpose = 'analysis', render, snapshots = true, webhook, ...rest } = more
  return {
    name: name ?? '',
    urls: urls.flatMap((entry) => (isSearch(entry) ? [] : asLine(entry.url))).join('\n'),
    searches: urls.filter(isSearch).map(searchDraftOf),
    paging: pagingDraftOf(paginate),
    links: linksDraftOf(follow),
    sitemaps: { isOn: Boolean(sitemaps), urls: Array.isArray(sitemaps) ? sitemaps.join('\n') : '' },
    only: include.join(' '),
    except: exclude.join(' '),
    rules: rulesDraftOf(extract),
    shops: overrides.map((override) => shopDraftOf(override, extract)),
    alerts: alertDraftsOf(alerts),
    maxPages: String(maxPages ?? ''),
    delaySeconds: delayMs === undefined ? '' : String(delayMs / 1000),
    purpose,
    scripts: scriptsDraftOf(render),
    snapshots,
    webhookUrl: webhook?.url ?? '',
    webhookSecret: '',
    others: othersTextOf(rest),
  }
}

export function freshJob(): JobDraft {
  return draftOf({ extract: { preset: 'product' } })
}

export function jobDraftOf(stored: ScheduledJob): JobDraft {
  return { ...draftOf(stored), stored }
}

let last: { urls: string; searches: SearchDraft[]; sites: Map<string, string[]> } | undefined

/** The start URLs by host. The last answer is kept, as several parts of the form ask at each keystroke. */
export function sitesIn({ urls, searches }: Pick<JobDraft, 'urls' | 'searches'>): Map<string, string[]> {
  if (last?.urls === urls && last.searches === searches) return last.sites
  const sites = new Map<string, string[]>()
  const all = [...pastedUrls(urls).urls.map(({ url }) => url), ...searches.map(firstUrlOf)]
  for (const { host, url } of all.flatMap((text) => siteOf(text) ?? [])) {
    if (!sites.has(host)) sites.set(host, [])
    sites.get(host)!.push(url)
  }
  last = { urls, searches, sites }
  return sites
}

export function suggestedName(draft: JobDraft): string {
  const [host, ...others] = sitesIn(draft).keys()
  const what = {
    product: 'Prices',
    jobPosting: 'Postings',
    article: 'Articles',
    fields: 'Records',
    pages: 'Pages',
  }[draft.rules.reads]
  return host ? `${what} at ${host}${others.length > 0 ? ` and ${others.length} more` : ''}` : ''
}

function unlessUnfinished<Made>(make: () => Made): Made | undefined {
  try {
    return make()
  } catch {
    return undefined
  }
}

function firstSearches(searches: SearchDraft[]): Map<string, StartUrl> {
  const entries = searches.flatMap((search): [string, StartUrl][] => {
    const site = search.kind !== 'url' && siteOf(firstUrlOf(search))
    const first = site && unlessUnfinished(() => firstSearchOf(search))
    return first ? [[site.url, first]] : []
  })
  return new Map(entries.toReversed())
}

/** For a sample page. Options that cannot be read yet are reported when the form is sent. */
export function sampleOptionsOf(draft: JobDraft): SampleOptions {
  const { purpose, snapshots, scripts, shops, rules, others, stored } = draft
  return {
    urls: pastedUrls(draft.urls).urls.flatMap(({ url, meta }) => (meta ? { url, meta } : [])),
    isLive: true,
    searches: firstSearches(draft.searches),
    purpose,
    snapshots,
    delayMs: delayMsOf(draft),
    render: renderOf(scripts),
    overrides: shops.flatMap(
      (shop) => unlessUnfinished(() => overrideOf(shop, '', rules, stored?.extract)) ?? [],
    ),
    ...unlessUnfinished(() => othersIn(others)),
  }
}

export function delayMsOf({ delaySeconds }: JobDraft): number | undefined {
  return delaySeconds ? Math.round(Number(delaySeconds) * 1000) : undefined
}
