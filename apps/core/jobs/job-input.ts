import { checkedAlerts } from '../alerts/check.ts'
import { canonicalJson, keyOf } from '../keys.ts'
import { checkedSecret } from '../outbox/signature.ts'
import { startEntriesOf, type TypedEntry } from './check-entries.ts'
import {
  overridesOf,
  siteOptionsOf,
  type Renderer,
  type TypedOverride,
  type TypedSiteOptions,
} from './check-site-options.ts'
import { checkedPatterns, checkedUrl, flagOrList, refuse } from './checks.ts'
import { fieldRulesOf, inputNamesOf, rendersAny } from './site-options.ts'
import {
  WEBHOOK_TYPES,
  type JobInput,
  type JobSpec,
  type SiteOptions,
  type StartUrl,
  type WebhookType,
} from './spec.ts'
import { identityOf } from './start-request.ts'

export const JOB_DEFAULTS = { timeoutMs: 30_000, maxAttempts: 4, maxBodyBytes: 10 * 1024 * 1024 }

/** A request for a job whose types and ranges are right, but whose text is still as it was typed. */
export interface JobRequest
  extends Partial<Omit<JobSpec, 'headers' | 'webhook' | 'overrides' | keyof SiteOptions>>, TypedSiteOptions {
  urls: TypedEntry[]
  name?: string | null
  series?: string
  headers?: Record<string, string>
  overrides?: TypedOverride[]
  /** Only the edit of a schedule may leave the secret out. */
  webhook?: { url: string; secret?: string; events?: WebhookType[] }
}

export function headersOf(given: Record<string, string> = {}): JobSpec['headers'] {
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
  const options = siteOptionsOf(request, renderer)
  const overrides = overridesOf(request.overrides, options, renderer)
  return {
    ...options,
    overrides,
    cookies: request.cookies || undefined,
    sitemaps: flagOrList('sitemaps', request.sitemaps ?? false, checkedUrl),
    scope: request.scope ?? 'host',
    include: checkedPatterns('include', request.include),
    exclude: checkedPatterns('exclude', request.exclude),
    maxPages: request.maxPages,
    maxDepth: request.maxDepth,
    maxDurationSeconds: request.maxDurationSeconds,
    maxPagesPerHost: request.maxPagesPerHost,
    delayMs: request.delayMs,
    maxAgeSeconds: request.maxAgeSeconds,
    timeoutMs: request.timeoutMs ?? JOB_DEFAULTS.timeoutMs,
    maxAttempts: request.maxAttempts ?? JOB_DEFAULTS.maxAttempts,
    maxBodyBytes: request.maxBodyBytes ?? JOB_DEFAULTS.maxBodyBytes,
    headers: headersOf(request.headers),
    personalData: request.personalData ?? 'redact',
    legalBasis,
    snapshots: request.snapshots ?? true,
    purpose: request.purpose ?? 'analysis',
    webhook: webhookOf(request.webhook),
    alerts: checkedAlerts(request.alerts, fieldRulesOf({ ...options, overrides })),
  }
}

/** The same URLs in any order, with the same links and rules, are one series. Stored: never change it. */
function derivedSeries(urls: StartUrl[], { follow, extract, paginate, overrides }: JobSpec): string {
  return keyOf(
    urls.map(identityOf).toSorted().join('\n'),
    canonicalJson({ follow, extract, paginate, overrides }),
  )
}

/** A rule whose input no entry has would be empty on every page. */
function checkInputsRead(urls: StartUrl[], spec: JobSpec): void {
  for (const name of inputNamesOf(spec)) {
    if (urls.some(({ inputs, meta }) => name in Object(inputs) || name in Object(meta))) continue
    refuse(
      `A rule reads the input ${JSON.stringify(name)}, but no entry of urls has that in its inputs or its meta`,
    )
  }
}

export function jobInputOf(request: JobRequest, renderer: Renderer): JobInput {
  const spec = specOf(request, renderer)
  const urls = startEntriesOf(request.urls, rendersAny(spec))
  checkInputsRead(urls, spec)
  const name = request.name?.trim() || null
  return {
    name,
    series: request.series?.trim() || name || derivedSeries(urls, spec),
    urls,
    spec,
    webhookSecret: request.webhook?.secret?.trim() ?? null,
  }
}
