import { refuse } from '../request-error.ts'
import { distinctUrls } from './job-input.ts'
import { MAX_URLS, type JobSpec, type StartUrl } from './spec.ts'

type TypedUrls = (string | StartUrl)[]

export interface UrlChanges {
  add: StartUrl[]
  remove: Set<string>
}

export interface ChangedUrls {
  urls: StartUrl[]
  added: number
  removed: number
}

/** What one call can post. Without it, repeated additions could grow a list that no edit can send back. */
const MOST_MEBIBYTES = 64

/** URLs are tidied and merged as those of a new job are. */
export function urlChangesOf(request: { add?: TypedUrls; remove?: TypedUrls }): UrlChanges {
  if (!request.add && !request.remove) refuse('Give add, remove or both, each as a list of URLs.')
  const add = distinctUrls('add', request.add ?? [])
  const remove = new Set(distinctUrls('remove', request.remove ?? []).map(({ url }) => url))
  const inBoth = add.find(({ url }) => remove.has(url))
  if (inBoth) {
    refuse(`${inBoth.url.slice(0, 200)} is in both add and remove. To change its meta, only add it.`)
  }
  return { add, remove }
}

/** A URL that is already listed keeps its place, and its `meta` unless a new one is given. */
export function changedUrls(old: StartUrl[], { add, remove }: UrlChanges): ChangedUrls {
  const list = new Map(old.filter(({ url }) => !remove.has(url)).map((entry) => [entry.url, entry]))
  const kept = list.size
  for (const entry of add) list.set(entry.url, { ...list.get(entry.url), ...entry })
  const urls = [...list.values()]
  if (urls.length === 0) {
    refuse(
      'remove would leave the schedule with no URL. Add one in the same call, or pause or delete the schedule.',
    )
  }
  if (urls.length > MAX_URLS) {
    const [count, limit] = [urls.length, MAX_URLS].map((figure) => figure.toLocaleString('en-US'))
    refuse(`add would give the schedule ${count} URLs; the limit is ${limit}. Split them over schedules.`)
  }
  if (add.length > 0 && Buffer.byteLength(JSON.stringify(urls)) > MOST_MEBIBYTES * 2 ** 20) {
    refuse(`add would take the URLs and their meta over ${MOST_MEBIBYTES} MiB. Split them over schedules.`)
  }
  return { urls, added: urls.length - kept, removed: old.length - kept }
}

interface Entries {
  urls: StartUrl[]
  spec: Pick<JobSpec, 'sitemaps'>
}

function entriesOf({ urls, spec: { sitemaps } }: Entries): string[] {
  return [...urls.map(({ url }) => url), ...(Array.isArray(sitemaps) ? sitemaps : [])]
}

/** The URLs that have been taken off a list and are not on it again. */
export function droppedUrls(earlier: string[], old: Entries, now: Entries): string[] {
  const dropped = new Set([...earlier, ...entriesOf(old)])
  for (const url of entriesOf(now)) dropped.delete(url)
  return [...dropped]
}
