import { refuse } from '../request-error.ts'
import { figure } from '../words.ts'
import { checkCombinations, distinctEntries, type TypedEntry } from './check-entries.ts'
import { combinationAt, countCombinations } from './inputs.ts'
import { rendersAny } from './site-options.ts'
import { MAX_URLS, type JobInput, type StartUrl } from './spec.ts'
import { identityOf } from './start-request.ts'

export interface UrlChanges {
  add?: TypedEntry[]
  remove?: TypedEntry[]
}

type Entries = Pick<JobInput, 'urls' | 'spec'>

export interface ChangedUrls {
  urls: StartUrl[]
  added: number
  removed: number
}

/** What one call can post. Without it, repeated additions could grow a list that no edit can send back. */
const MOST_MEBIBYTES = 64

/**
 * Entries are tidied and merged as those of a new job are. One that is already listed keeps its place, and its `meta`
 * unless a new one is given. A URL alone in `remove` takes off every entry that has it.
 */
export function changedUrls({ urls: old, spec }: Entries, changes: UrlChanges): ChangedUrls {
  if (!changes.add && !changes.remove) refuse('Give add, remove or both, each as a list of URLs.')
  const add = distinctEntries('add', changes.add ?? [], rendersAny(spec))
  const remove = new Set(distinctEntries('remove', changes.remove ?? [], rendersAny(spec)).map(identityOf))
  const inBoth = add.find((entry) => remove.has(identityOf(entry)))
  if (inBoth) {
    refuse(`${inBoth.url.slice(0, 200)} is in both add and remove. To change its meta, only add it.`)
  }
  // A URL with placeholders is stored as it was typed.
  const typed = new Set(changes.remove?.flatMap((entry) => (typeof entry === 'string' ? entry.trim() : [])))
  const staying = old.filter(
    (entry) => !typed.has(entry.url) && !remove.has(entry.url) && !remove.has(identityOf(entry)),
  )
  const list = new Map(staying.map((entry) => [identityOf(entry), entry]))
  const kept = list.size
  for (const entry of add) list.set(identityOf(entry), { ...list.get(identityOf(entry)), ...entry })
  const urls = [...list.values()]
  if (urls.length === 0) {
    refuse(
      'remove would leave the schedule with no URL. Add one in the same call, or pause or delete the schedule.',
    )
  }
  if (urls.length > MAX_URLS) {
    const [count, limit] = [urls.length, MAX_URLS].map(figure)
    refuse(`add would give the schedule ${count} URLs; the limit is ${limit}. Split them over schedules.`)
  }
  if (add.length > 0 && Buffer.byteLength(JSON.stringify(urls)) > MOST_MEBIBYTES * 2 ** 20) {
    refuse(`add would take the URLs and their meta over ${MOST_MEBIBYTES} MiB. Split them over schedules.`)
  }
  checkCombinations('add', urls)
  return { urls, added: urls.length - kept, removed: old.length - kept }
}

/** An edit is compared combination by combination only up to these sizes, since it holds up the process meanwhile. */
const MOST_COMPARED = { combinations: 100_000, bytes: 32 * 2 ** 20 }

function canCompareInputs({ urls }: Entries): boolean {
  let [combinations, bytes] = [0, 0]
  for (const entry of urls.filter(({ inputs }) => inputs)) {
    combinations += countCombinations(entry)
    bytes += countCombinations(entry) * identityOf({ ...entry, inputs: undefined }).length
  }
  return combinations <= MOST_COMPARED.combinations && bytes <= MOST_COMPARED.bytes
}

function* identitiesIn({ urls, spec }: Entries, withInputs: boolean): Generator<string> {
  for (const entry of urls) {
    if (!entry.inputs) yield identityOf(entry)
    const length = entry.inputs && withInputs ? countCombinations(entry) : 0
    for (let index = 0; index < length; index++)
      yield identityOf(combinationAt(entry, index, rendersAny(spec)).start)
  }
  if (Array.isArray(spec.sitemaps)) yield* spec.sitemaps
}

/** The identities of the entries that have been taken off a list and are not on it again. */
export function droppedUrls(earlier: string[], old: Entries, now: Entries): string[] {
  const withInputs = canCompareInputs(old) && canCompareInputs(now)
  const staying = new Set(now.urls.flatMap((entry) => (entry.inputs ? identityOf(entry) : [])))
  const urls = old.urls.filter((entry) => !staying.has(identityOf(entry)))
  const dropped = new Set([...earlier, ...identitiesIn({ ...old, urls }, withInputs)])
  for (const identity of identitiesIn(now, withInputs)) {
    if (dropped.size === 0) break
    dropped.delete(identity)
  }
  return [...dropped]
}
