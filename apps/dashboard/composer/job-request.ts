import type { JobRequest, ScheduledJob, StartUrl } from '../../client/index.ts'
import { alertsOf } from '../alerts/alert-draft.ts'
import { extractOf, linesIn, rulesProblem, wordsIn } from '../rules/rules-draft.ts'
import { FormError } from '../words/errors.ts'
import { delayMsOf, jobDraftOf, type JobDraft } from './job-draft.ts'
import { othersIn } from './other-options.ts'
import { pastedUrls, type PastedUrls } from './pasted-urls.ts'
import { isSame } from './same.ts'
import { followOf } from './sources/links-draft.ts'
import { paginateOf } from './sources/paging-draft.ts'
import { renderOf } from './sources/scripts-draft.ts'
import { entryOf, isSearch } from './sources/search-draft.ts'
import { overrideOf } from './sources/shop-draft.ts'
import { at, given, needed, numberIn } from './typed.ts'

export const RULES = { part: 'What to read' }
export const ALERTS = { part: 'Alerts' }

const some = <Item>(list: Item[]): Item[] | undefined => (list.length > 0 ? list : undefined)

function urlsProblem({ urls, bad, problem }: PastedUrls, searches: number): string | undefined {
  if (bad[0]) return `Correct or drop the lines that cannot be used. The first is line ${bad[0].line}.`
  return problem ?? (urls.length + searches === 0 ? 'Paste at least one URL.' : undefined)
}

/** The box's URLs come first, and then the searches. */
function entriesOf({ urls, searches, stored }: JobDraft): (string | StartUrl)[] {
  const pasted = pastedUrls(urls)
  const problem = urlsProblem(pasted, searches.length)
  if (problem) throw new FormError({ label: 'URLs' }, problem)
  const metas = new Map(stored?.urls.filter((entry) => !isSearch(entry)).map(({ url, meta }) => [url, meta]))
  return [
    ...pasted.urls.map(({ text, url, meta = metas.get(url) }) =>
      meta === undefined ? text : { url: text, meta },
    ),
    ...searches.map((search, index) => entryOf(search, `Search ${index + 1}`)),
  ]
}

function rulesOf({ rules }: JobDraft): JobRequest['extract'] {
  const problem = rulesProblem(rules)
  if (problem) throw new FormError(RULES, problem)
  return extractOf(rules)
}

/** An edit may leave the secret out, which keeps the stored one. */
function webhookOf({ webhookUrl, webhookSecret, stored }: JobDraft): JobRequest['webhook'] {
  if (!given(webhookUrl)) return undefined
  const secret = stored?.webhook ? given(webhookSecret) : needed(webhookSecret, { label: 'Webhook secret' })
  return { ...stored?.webhook, url: webhookUrl.trim(), secret: secret! }
}

/** Throws a FormError where the draft cannot be a request. Defaults are left out, which keeps the curl command short. */
export function jobRequestOf(draft: JobDraft): JobRequest {
  const { stored, sitemaps, rules } = draft
  const filled = stored && jobDraftOf(stored)

  /** Text cannot hold every value exactly, so an option whose controls were not touched is not made anew. */
  function option<Key extends keyof ScheduledJob & keyof JobRequest>(
    key: Key,
    controls: (keyof JobDraft)[],
    make: () => JobRequest[Key],
  ): JobRequest[Key] {
    const isUntouched = filled && controls.every((control) => isSame(draft[control], filled[control]))
    return isUntouched ? (stored[key] as JobRequest[Key]) : make()
  }

  const sitemapsOf = (): JobRequest['sitemaps'] =>
    sitemaps.isOn ? (linesIn(sitemaps.urls) ?? true) : undefined
  return {
    name: given(draft.name),
    urls: option('urls', ['urls', 'searches'], () => entriesOf(draft)),
    paginate: option('paginate', ['paging'], () => paginateOf(draft.paging) || undefined),
    follow: option('follow', ['links'], () => followOf(draft.links) || undefined),
    sitemaps: option('sitemaps', ['sitemaps'], sitemapsOf),
    include: option('include', ['only'], () => wordsIn(draft.only)),
    exclude: option('exclude', ['except'], () => wordsIn(draft.except)),
    extract: option('extract', ['rules'], () => rulesOf(draft)),
    overrides: some(
      draft.shops.map((shop, index) => overrideOf(shop, `Site ${index + 1}`, rules, stored?.extract)),
    ),
    alerts: option('alerts', ['alerts'], () => at(ALERTS, () => some(alertsOf(draft.alerts)))),
    maxPages: numberIn(draft.maxPages),
    delayMs: delayMsOf(draft),
    purpose: draft.purpose === 'analysis' ? undefined : draft.purpose,
    render: option('render', ['scripts'], () => renderOf(draft.scripts) || undefined),
    snapshots: draft.snapshots ? undefined : false,
    webhook: webhookOf(draft),
    ...othersIn(draft.others),
  }
}
