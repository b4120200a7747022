import type { JobRequest, Purpose, ScheduledJob, StartUrl } from '../../client/index.ts'
import { asLine, pastedUrls } from './pasted-urls.ts'
import { extractOf, rulesDraftOf, rulesProblem, wordsIn, type RulesDraft } from '../rules/rules-draft.ts'

/** A job as its form holds it. */
export interface JobDraft extends RulesDraft {
  name: string
  urls: string
  /** A stored schedule's entries by URL, so that an edit keeps their meta, inputs and forms. */
  entries: Map<string, StartUrl[]>
  follow: boolean
  sitemaps: boolean
  only: string
  except: string
  maxPages: string
  delaySeconds: string
  purpose: Purpose
  render: boolean
  snapshots: boolean
  /** Any other options of a job, as JSON. They win over the controls. */
  others: string
}

/** As they were written. */
export function urlsIn(text: string): string[] {
  return pastedUrls(text).urls.map((entry) => entry.text)
}

export function freshJob(): JobDraft {
  return {
    ...rulesDraftOf({ preset: 'product' }),
    name: '',
    urls: '',
    entries: new Map(),
    follow: false,
    sitemaps: false,
    only: '',
    except: '',
    maxPages: '',
    delaySeconds: '',
    purpose: 'analysis',
    render: false,
    snapshots: true,
    others: '',
  }
}

export function jobDraftOf(job: ScheduledJob): JobDraft {
  const {
    name,
    urls,
    extract,
    follow,
    sitemaps,
    render,
    include,
    exclude,
    maxPages,
    delayMs,
    purpose,
    snapshots,
    ...rest
  } = job
  // A checkbox cannot hold a list of selectors, and the like.
  const detailed = Object.entries({ follow, sitemaps, render }).filter(
    ([, value]) => typeof value === 'object',
  )
  const entries = new Map<string, StartUrl[]>()
  for (const entry of urls) entries.set(entry.url, [...(entries.get(entry.url) ?? []), entry])
  return {
    ...rulesDraftOf(extract),
    name: name ?? '',
    urls: Array.from(entries.keys(), asLine).join('\n'),
    entries,
    follow: follow !== false,
    sitemaps: sitemaps !== false,
    only: include.join(' '),
    except: exclude.join(' '),
    maxPages: String(maxPages ?? ''),
    delaySeconds: delayMs === undefined ? '' : String(delayMs / 1000),
    purpose,
    render: render !== false,
    snapshots,
    others: JSON.stringify({ ...Object.fromEntries(detailed), ...rest }, null, 2),
  }
}

function othersIn(text: string): Partial<JobRequest> {
  try {
    const others: unknown = JSON.parse(text.trim() || '{}')
    if (typeof others === 'object' && others !== null && !Array.isArray(others)) return others
  } catch (error) {
    throw new Error(`The other options are not valid JSON. ${(error as Error).message}`, { cause: error })
  }
  throw new Error('The other options must be a JSON object, such as { "maxDepth": 2 }.')
}

/** Everything but the URLs, name and rules. Defaults are left out, which keeps the curl command short. */
export function optionsOf(draft: JobDraft): Partial<JobRequest> {
  return {
    follow: draft.follow || undefined,
    sitemaps: draft.sitemaps || undefined,
    render: draft.render || undefined,
    include: wordsIn(draft.only),
    exclude: wordsIn(draft.except),
    maxPages: draft.maxPages ? Number(draft.maxPages) : undefined,
    delayMs: draft.delaySeconds ? Math.round(Number(draft.delaySeconds) * 1000) : undefined,
    purpose: draft.purpose === 'analysis' ? undefined : draft.purpose,
    snapshots: draft.snapshots ? undefined : false,
    ...othersIn(draft.others),
  }
}

export function suggestedName({ urls, reads }: JobDraft): string {
  const [first = ''] = urlsIn(urls)
  const host = first.replace(/^\w+:\/\//, '').replace(/^([^/@]*@)?(www\.)?([^/?#]*).*/, '$3')
  const what = {
    product: 'Prices',
    jobPosting: 'Postings',
    article: 'Articles',
    fields: 'Fields',
    pages: 'Pages',
  }[reads]
  return host && `${what} at ${host}`
}

/** For a sample page. Options that cannot be read yet are reported when the form is sent. */
export function sampleOptionsOf(draft: JobDraft): Partial<JobRequest> {
  try {
    return optionsOf(draft)
  } catch {
    return optionsOf({ ...draft, others: '' })
  }
}

/** A name also names a series. Jobs that merely share a suggested one must not be compared with each other. */
function seriesOf(draft: JobDraft): string {
  const identity = JSON.stringify([urlsIn(draft.urls).toSorted(), draft.follow, extractOf(draft)])
  let hash = 0
  for (const character of identity) hash = (Math.imul(hash, 31) + character.codePointAt(0)!) >>> 0
  return `${suggestedName(draft)} (${hash.toString(36)})`
}

/** Throws a sentence for the user where the draft cannot be a request. */
export function jobRequestOf(draft: JobDraft): JobRequest {
  const pasted = pastedUrls(draft.urls)
  const urls = pasted.urls.flatMap(({ text: url, meta }) =>
    (draft.entries.get(url) ?? [{ url }])
      .map((entry) => (meta === undefined ? entry : { ...entry, meta }))
      .map((entry) => (Object.keys(entry).length === 1 ? url : entry)),
  )
  const problem = pasted.problem ?? (urls.length === 0 ? 'Paste at least one URL.' : rulesProblem(draft))
  if (problem) throw new Error(problem)
  return {
    name: draft.name.trim() || suggestedName(draft),
    series: draft.name.trim() ? undefined : seriesOf(draft),
    urls,
    extract: extractOf(draft),
    ...optionsOf(draft),
  }
}
