import type { JobRequest, Purpose, ScheduledJob } from '../../client/index.ts'
import { extractOf, rulesDraftOf, rulesProblem, wordsIn, type RulesDraft } from './rules-draft.ts'

/** A job as its form holds it. */
export interface JobDraft extends RulesDraft {
  name: string
  urls: string
  /** The `meta` of a stored schedule's URLs, so that an edit keeps it. */
  metas: Map<string, unknown>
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

/** One to a line, or as they come out of a spreadsheet's row or a list in code. A URL may hold a comma or a space. */
export function urlsIn(text: string): string[] {
  const pieces = text.split(/[\r\n\t]| (?=["']?https?:\/\/)|,(?=["']https?:\/\/)/i)
  const urls = pieces.map((piece) => {
    const bare = piece.trim().replace(/^\[(?=["']|$)|[,;]$/g, '')
    return /^["'<](.*)["'>]\]?$/.exec(bare)?.[1] ?? bare
  })
  return [...new Set(urls.filter((url) => url !== '' && url !== ']'))]
}

export function freshJob(): JobDraft {
  return {
    ...rulesDraftOf({ preset: 'product' }),
    name: '',
    urls: '',
    metas: new Map(),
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
  return {
    ...rulesDraftOf(extract),
    name: name ?? '',
    urls: urls.map(({ url }) => url).join('\n'),
    metas: new Map(urls.filter(({ meta }) => meta !== undefined).map(({ url, meta }) => [url, meta])),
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
  const [first = ''] = urlsIn(urls.slice(0, 5000))
  const host = first.replace(/^\w+:\/\//, '').replace(/^([^/@]*@)?(www\.)?([^/?#]*).*/, '$3')
  const what = { product: 'Prices', jobPosting: 'Postings', fields: 'Fields', pages: 'Pages' }[reads]
  return host && `${what} at ${host}`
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
  const urls = urlsIn(draft.urls).map((url) =>
    draft.metas.has(url) ? { url, meta: draft.metas.get(url) } : url,
  )
  const problem = urls.length === 0 ? 'Paste at least one URL.' : rulesProblem(draft)
  if (problem) throw new Error(problem)
  return {
    name: draft.name.trim() || suggestedName(draft),
    series: draft.name.trim() ? undefined : seriesOf(draft),
    urls,
    extract: extractOf(draft),
    ...optionsOf(draft),
  }
}
