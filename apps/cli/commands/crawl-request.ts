import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { buffer } from 'node:stream/consumers'
import type { ExtractRules, JobRequest, Purpose } from '../../client/index.ts'
import { tidyStartUrl } from '../../core/reading/urls.ts'
import { decodeText } from '../../core/text.ts'
import { printable } from '../output/columns.ts'
import { UsageError } from '../exit-codes.ts'
import { fieldsOf } from './field-flags.ts'

export interface RequestFlags {
  urls?: string[]
  urlColumn?: string
  name?: string
  preset?: ExtractRules['preset']
  variants?: true
  extra?: ExtractRules['extras']
  omit?: string[]
  field?: string[]
  each?: string
  key?: string
  keyScope?: ExtractRules['keyScope']
  extractFrom?: string[]
  locale?: string
  follow?: true | string[]
  job?: string
  paginate?: true | string
  pageParam?: string
  sitemaps?: true
  include?: string[]
  exclude?: string[]
  render?: true
  waitFor?: string
  maxPages?: number
  maxPagesPerHost?: number
  maxDepth?: number
  maxDuration?: number
  delayMs?: number
  maxAge?: number
  purpose?: Purpose
}

export function checkedUrl(typed: string): string {
  const tidied = tidyStartUrl(typed, true)
  if ('url' in tidied) return tidied.url
  const subject = typed.includes('@') ? 'An argument' : `"${typed.slice(0, 100)}"`
  throw new UsageError(`${subject} is not a usable URL: ${tidied.problem}.`)
}

/** "urls.txt" has the shape of a host name, and would be crawled as one. */
function argumentUrl(typed: string): string {
  if (
    typed === '-' ||
    /^[^/]+\.(?:txt|csv|tsv|xlsx?)$/i.test(typed) ||
    (existsSync(typed) && /^[./]/.test(typed))
  ) {
    throw new UsageError(`To read URLs from a file, write: --urls ${typed}`)
  }
  return checkedUrl(typed)
}

function extractOf({
  preset,
  variants,
  extra: extras,
  omit,
  field,
  each,
  key,
  keyScope,
  extractFrom,
  locale,
}: RequestFlags): ExtractRules | undefined {
  if (keyScope && !key) throw new UsageError('--key-scope needs --key, the field that it is about.')
  if ((variants || extras) && preset !== 'product')
    throw new UsageError('--variants and --extra need --preset product.')
  if (preset || field)
    return {
      preset,
      variants,
      extras,
      omit,
      fields: field && fieldsOf(field),
      each,
      key,
      keyScope,
      include: extractFrom,
      locale,
    }
  if (!(each ?? key ?? omit ?? extractFrom ?? locale)) return undefined
  throw new UsageError('--each, --key, --omit, --extract-from and --locale need --preset or --field.')
}

/** In `crawl --follow https://shop.example`, the URL is parsed as the optional selector. */
function splitFollow(follow: RequestFlags['follow']): { follow: JobRequest['follow']; strayUrls: string[] } {
  if (!Array.isArray(follow)) return { follow, strayUrls: [] }
  const strayUrls = follow.filter((value) => /^https?:\/\//i.test(value))
  const selectors = follow.filter((value) => !strayUrls.includes(value))
  return { follow: selectors.length === 0 || selectors, strayUrls }
}

async function urlsInFiles({ urls: paths, urlColumn }: RequestFlags): Promise<JobRequest['urls']> {
  if (!paths) return []
  const { readUrlFile } = await import('../url-file.ts')
  const lists: JobRequest['urls'][] = []
  for (const path of paths) {
    const { urls, notes } = await readUrlFile(path, urlColumn)
    for (const note of notes) console.error(printable(note))
    lists.push(urls)
  }
  return lists.flat()
}

function pagingOf({ paginate, pageParam }: RequestFlags): {
  paginate: JobRequest['paginate']
  strayUrls: string[]
} {
  const isUrl = typeof paginate === 'string' && /^https?:\/\//i.test(paginate)
  const link = typeof paginate === 'string' && !isUrl ? paginate : undefined
  if (link && pageParam)
    throw new UsageError('Give --paginate with a selector, or --page-param, but not both.')
  const how = link ? { link } : pageParam ? { param: pageParam } : undefined
  return { paginate: how ?? (paginate ? true : undefined), strayUrls: isUrl ? [paginate] : [] }
}

async function jobInFile(path: string | undefined): Promise<Partial<JobRequest>> {
  if (path === undefined) return {}
  let job: unknown
  try {
    job = JSON.parse(decodeText(path === '-' ? await buffer(process.stdin) : await readFile(path), 'utf-8'))
  } catch (error) {
    throw new UsageError(`--job ${path} cannot be read as JSON: ${(error as Error).message}`)
  }
  if (typeof job === 'object' && job !== null && !Array.isArray(job)) return job
  throw new UsageError(`--job ${path} must hold one JSON object, as POST /jobs takes it.`)
}

/** Flags go before what a --job file says, and URLs are added to its own. */
export async function jobRequestOf(typedUrls: string[], flags: RequestFlags): Promise<JobRequest> {
  const { follow, strayUrls } = splitFollow(flags.follow)
  const extract = extractOf(flags)
  const paging = pagingOf(flags)
  const saved = await jobInFile(flags.job)
  const given = [...typedUrls, ...strayUrls, ...paging.strayUrls].map(argumentUrl)
  const urls = [saved.urls ?? [], given, await urlsInFiles(flags)].flat()
  if (urls.length === 0) {
    const hint = Array.isArray(follow)
      ? ` What follows --follow is read as a selector: put URLs before it.`
      : ''
    throw new UsageError(`Give a URL to crawl, or --urls FILE.${hint}`)
  }
  const options = {
    name: flags.name,
    extract,
    follow,
    paginate: paging.paginate,
    sitemaps: flags.sitemaps,
    include: flags.include,
    exclude: flags.exclude,
    render: flags.waitFor ? { waitFor: flags.waitFor } : flags.render,
    maxPages: flags.maxPages,
    maxPagesPerHost: flags.maxPagesPerHost,
    maxDepth: flags.maxDepth,
    maxDurationSeconds: flags.maxDuration,
    delayMs: flags.delayMs,
    maxAgeSeconds: flags.maxAge,
    purpose: flags.purpose,
  }
  return {
    ...saved,
    ...Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)),
    urls,
  }
}
