import { checkedAlerts } from '../alerts/check.ts'
import { canonicalJson, keyOf } from '../keys.ts'
import { checkedSecret } from '../outbox/signature.ts'
import { extractProblem } from '../reading/extract/check.ts'
import type { ExtractRules } from '../reading/extract/rules.ts'
import { selectorProblem } from '../reading/html/select.ts'
import { tidyStartUrl } from '../reading/urls.ts'
import { RequestError } from '../request-error.ts'
import type { Settings } from '../settings.ts'
import {
  MAX_URLS,
  WEBHOOK_TYPES,
  type JobInput,
  type JobSpec,
  type RenderOptions,
  type StartUrl,
  type WebhookType,
} from './spec.ts'

export const JOB_DEFAULTS = { timeoutMs: 30_000, maxAttempts: 4, maxBodyBytes: 10 * 1024 * 1024 }

/** A request for a job whose types and ranges are right, but whose text is still as it was typed. */
export interface JobRequest extends Partial<Omit<JobSpec, 'headers' | 'render' | 'webhook'>> {
  urls: (string | StartUrl)[]
  name?: string | null
  series?: string
  headers?: Record<string, string>
  render?: boolean | RenderOptions
  /** Only the edit of a schedule may leave the secret out. */
  webhook?: { url: string; secret?: string; events?: WebhookType[] }
}

type Renderer = Pick<Settings, 'chromiumPath' | 'redisUrl'>

function refuse(message: string): never {
  throw new RequestError('invalid', /[.?]$/.test(message) ? message : `${message}.`)
}

/** A URL as someone typed it, in the form under which it is stored. The error never repeats a password. */
export function checkedUrl(field: string, typed: string, keepsRoute: boolean = false): string {
  const tidied = tidyStartUrl(typed, keepsRoute)
  if ('url' in tidied) return tidied.url
  const quoted = typed.includes('@') ? '' : ` (${JSON.stringify(typed.trim().slice(0, 100))})`
  return refuse(`${field}${quoted} is not a usable URL: ${tidied.problem}`)
}

export function checkedExtract(extract: ExtractRules): ExtractRules {
  const problem = extractProblem(extract)
  if (problem) refuse(problem)
  checkedPatterns('extract.include', extract.include)
  return extract
}

/** A pattern that starts with anything else could never match, and the job would quietly find nothing. */
export function checkPattern(field: string, pattern: string): void {
  if (pattern.startsWith('/') || pattern.startsWith('*')) return
  refuse(
    `${field} must start with / or *. It is a pattern on the path, as in robots.txt: "/shop/" or "*.pdf$"`,
  )
}

function checkedPatterns(field: string, patterns: string[] = []): string[] {
  for (const [index, pattern] of patterns.entries()) checkPattern(`${field}[${index}]`, pattern)
  return patterns
}

function checkedSelector(field: string, selector: string): string {
  const problem = selectorProblem(selector)
  return problem ? refuse(`${field} is not a usable CSS selector: ${problem}`) : selector
}

function checkedList(field: string, list: string[], check: typeof checkedUrl): string[] {
  return [...new Set(list.map((entry, index) => check(`${field}[${index}]`, entry)))]
}

function flagOrList(field: string, value: JobSpec['follow'], check: typeof checkedUrl): JobSpec['follow'] {
  return Array.isArray(value) ? value.length > 0 && checkedList(field, value, check) : value
}

function isBlank(entry: string | StartUrl): boolean {
  return (typeof entry === 'string' ? entry : entry.url).trim() === ''
}

/** Tidies a list of URLs and drops blank entries. A repeated URL keeps its first place and its first `meta`. */
export function distinctUrls(
  field: string,
  entries: JobRequest['urls'],
  keepsRoutes: boolean = false,
): StartUrl[] {
  const distinct = new Map<string, StartUrl>()
  for (const [index, entry] of entries.entries()) {
    if (isBlank(entry)) continue
    const { url: typed, meta } = typeof entry === 'string' ? { url: entry, meta: undefined } : entry
    const url = checkedUrl(`${field}[${index}]`, typed, keepsRoutes)
    if (distinct.get(url)?.meta === undefined) distinct.set(url, meta === undefined ? { url } : { url, meta })
  }
  return [...distinct.values()]
}

function startUrlsOf(entries: JobRequest['urls'], spec: JobSpec): StartUrl[] {
  const given = entries.reduce((sum, entry) => sum + Number(!isBlank(entry)), 0)
  if (given === 0) refuse('urls has only blank entries. Give at least one URL')
  if (given > MAX_URLS) {
    refuse(`urls has ${given.toLocaleString('en-US')} entries; the limit is 100,000. Split them over jobs`)
  }
  return distinctUrls('urls', entries, spec.render !== false)
}

function headersOf(given: Record<string, string> = {}): JobSpec['headers'] {
  const headers: JobSpec['headers'] = {}
  for (const [typed, value] of Object.entries(given)) {
    const field = `headers.${typed.slice(0, 80)}`
    const name = typed.trim().toLowerCase()
    if (name !== 'accept' && name !== 'accept-language') {
      refuse(
        `${field} cannot be set, only Accept and Accept-Language. Treadlight never logs in or hides its name`,
      )
    }
    if (headers[name] !== undefined) refuse(`${field} is given twice. Keep one`)
    if (!/^[\t -~]+$/.test(value.trim())) refuse(`${field} must be one line of ASCII text`)
    headers[name] = value.trim()
  }
  return headers
}

function renderOf(render: JobRequest['render'], { chromiumPath, redisUrl }: Renderer): JobSpec['render'] {
  if (!render) return false
  // With Redis the workers may be other machines, whose browsers this process knows nothing of.
  if (chromiumPath === undefined && redisUrl === undefined) {
    refuse(
      'render needs Chromium. Install it on PATH or set TREADLIGHT_CHROMIUM_PATH, then restart the service',
    )
  }
  if (render === true) return {}
  if (render.waitFor !== undefined) checkedSelector('render.waitFor', render.waitFor)
  checkedPatterns('render.allowPost', render.allowPost)
  return render
}

function webhookOf(webhook: JobRequest['webhook']): JobSpec['webhook'] {
  if (!webhook) return undefined
  if (webhook.secret !== undefined) checkedSecret('webhook.secret', webhook.secret)
  return {
    url: checkedUrl('webhook.url', webhook.url),
    events: [...new Set(webhook.events ?? WEBHOOK_TYPES)],
  }
}

function specOf(request: JobRequest, renderer: Renderer): JobSpec {
  const legalBasis = request.legalBasis?.trim() || undefined
  if (request.personalData === 'keep' && !legalBasis) {
    refuse('legalBasis is required when personalData is "keep". State in words why the data may be kept')
  }
  return {
    follow: flagOrList('follow', request.follow ?? false, checkedSelector),
    sitemaps: flagOrList('sitemaps', request.sitemaps ?? false, checkedUrl),
    scope: request.scope ?? 'host',
    include: checkedPatterns('include', request.include),
    exclude: checkedPatterns('exclude', request.exclude),
    maxPages: request.maxPages,
    maxDepth: request.maxDepth,
    maxDurationSeconds: request.maxDurationSeconds,
    maxPagesPerHost: request.maxPagesPerHost,
    delayMs: request.delayMs,
    timeoutMs: request.timeoutMs ?? JOB_DEFAULTS.timeoutMs,
    maxAttempts: request.maxAttempts ?? JOB_DEFAULTS.maxAttempts,
    maxBodyBytes: request.maxBodyBytes ?? JOB_DEFAULTS.maxBodyBytes,
    headers: headersOf(request.headers),
    extract: request.extract && checkedExtract(request.extract),
    personalData: request.personalData ?? 'redact',
    legalBasis,
    redactSelectors: checkedList('redactSelectors', request.redactSelectors ?? [], checkedSelector),
    snapshots: request.snapshots ?? true,
    purpose: request.purpose ?? 'analysis',
    render: renderOf(request.render, renderer),
    webhook: webhookOf(request.webhook),
    alerts: checkedAlerts(request.alerts, request.extract),
  }
}

/** The same URLs in any order, with the same links and rules, are one series. Stored: never change it. */
function derivedSeries(urls: StartUrl[], { follow, extract }: JobSpec): string {
  const sorted = urls.map(({ url }) => url).toSorted()
  return keyOf(sorted.join('\n'), canonicalJson({ follow, extract }))
}

export function jobInputOf(request: JobRequest, renderer: Renderer): JobInput {
  const spec = specOf(request, renderer)
  const urls = startUrlsOf(request.urls, spec)
  const name = request.name?.trim() || null
  return {
    name,
    series: request.series?.trim() || name || derivedSeries(urls, spec),
    urls,
    spec,
    webhookSecret: request.webhook?.secret?.trim() ?? null,
  }
}
