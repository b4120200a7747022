import type { Client, Job, LeftLink, Page } from '../../client/index.ts'
import { fieldNamesOf } from '../../core/jobs/site-options.ts'
import { printable } from './columns.ts'
import { offerLines } from './repair-offer.ts'

const MOST_REASONS = 8

function listed(counts: Record<string, number>): string {
  return Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(([name, count]) => `${count} ${name}`)
    .join(', ')
}

function headline({ id, status, counts }: Job): string {
  const { fetched, skipped, failed, changed, unchanged, gone } = counts
  const outcomes = listed({ fetched, skipped, failed }) || 'no pages'
  const isRecrawl = changed + unchanged + gone > 0
  const changes = isRecrawl ? ` (${listed({ new: counts.new, changed, unchanged, gone })})` : ''
  return `Job ${id} ${status}: ${outcomes}${changes}.`
}

async function omissions(client: Client, job: Job, outcome: 'skipped' | 'failed'): Promise<string[]> {
  if (job.counts[outcome] === 0 || job.status === 'cancelled') return []
  const byCode = new Map<string, { count: number; first: Page }>()
  for await (const page of client.pages(job.id, { outcome })) {
    const code = page.reason?.code ?? outcome
    const { count = 0, first = page } = byCode.get(code) ?? {}
    byCode.set(code, { count: count + 1, first })
  }
  return [...byCode].map(
    ([code, { count, first }]) => `  ${count} ${code}, such as ${first.url}: ${first.reason?.message}`,
  )
}

async function leftLinks(client: Client, { id, linksLeft }: Job): Promise<string[]> {
  const reasons = (Object.keys(linksLeft.reasons) as LeftLink['reason'][]).filter(
    (one) => linksLeft.reasons[one] > 0,
  )
  if (reasons.length === 0) return []
  const examples = await Promise.all(
    reasons.map(async (reason) => {
      const { items } = await client.call('listLeftLinks', { path: { id }, query: { reason, limit: 1 } })
      return `  ${linksLeft.reasons[reason]} ${reason}${items[0] ? `, such as ${items[0].url}` : ''}`
    }),
  )
  return [`Links left${linksLeft.isLowerBound ? ', at least' : ''}:`, ...examples]
}

/** Enough to meet each kind, without reading a long job's pages twice over. */
const PAGES_CHECKED = 500

async function pageWarnings(client: Client, job: Job): Promise<string[]> {
  const byCode = new Map<string, string>()
  let checked = 0
  for await (const { url, warnings } of client.pages(job.id, { outcome: 'fetched' })) {
    for (const { code, message } of warnings)
      byCode.set(code, byCode.get(code) ?? `  ${code}, such as ${url}: ${message}`)
    if (++checked === PAGES_CHECKED) break
  }
  return [...byCode.values()]
}

/** A mistyped selector gives nulls and no error, so it has to be pointed out. */
async function fieldWarnings(client: Client, job: Job): Promise<string[]> {
  if (fieldNamesOf(job.spec).length === 0 || job.counts.fetched === 0) return []
  const { fields, warnings } = await client.call('getJobHealth', { path: { id: job.id } })
  const lines = warnings.flatMap((one) => [`  ${one.message}`, ...offerLines(one)])
  if (Object.values(fields).every(({ filled }) => filled === 0))
    return [
      '  No field was found on any page.',
      ...(warnings.some((one) => 'suggestion' in one) ? lines : []),
    ]
  const neverFound = Object.keys(job.spec.extract?.fields ?? {})
    .filter((name) => fields[name]?.filled === 0 && !warnings.some(({ field }) => field === name))
    .map((name) => `  The field "${name}" was found on no page.`)
  return [...lines, ...neverFound]
}

/** How a job ended, and why any page or field is missing. */
export async function summaryOf(client: Client, job: Job): Promise<string> {
  const left = [...(await omissions(client, job, 'failed')), ...(await omissions(client, job, 'skipped'))]
  const lines = [
    headline(job),
    ...(job.reason
      ? [(job.reason.code === 'incomplete' ? 'The job is incomplete. ' : '') + job.reason.message]
      : []),
    ...left.slice(0, MOST_REASONS),
    ...(await pageWarnings(client, job)),
    ...(await fieldWarnings(client, job)),
    ...(await leftLinks(client, job)),
  ]
  return lines.map(printable).join('\n')
}
