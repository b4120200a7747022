import { toMarkdown } from 'mdast-util-to-markdown'
import type { Client, Page, ScrapeRequest } from '../../client/index.ts'
import { withService, type ServiceFlags } from '../connect.ts'
import { EXIT } from '../exit-codes.ts'
import { printable } from '../output/columns.ts'
import { checkWritable, write } from '../output/destination.ts'
import { awaitJob, interruption } from './await-job.ts'
import { checkedUrl, jobRequestOf, type RequestFlags } from './crawl-request.ts'

export interface ScrapeFlags extends RequestFlags, ServiceFlags {
  out?: string
  json?: true
}

/** Until then the job's id is not known, so Ctrl-C cannot cancel it. */
const FIRST_WAIT_SECONDS = 2

async function pageOf(client: Client, body: ScrapeRequest, signal: AbortSignal): Promise<Page> {
  const answer = await client.call('scrape', { body, query: { wait: FIRST_WAIT_SECONDS } })
  if ('jobId' in answer) return answer
  const { id } = await awaitJob(client, answer.id, signal)
  const { items } = await client.call('listPages', { path: { id } })
  return Object.assign({ jobId: id }, items[0])
}

/** Null where the page gave nothing to print. */
function textOf({ records }: Page, isArticle: boolean): string | null {
  if (records.every((record) => Object.values(record).every((value) => value === null))) return null
  if (!isArticle) return records.map((record) => `${JSON.stringify(record)}\n`).join('')
  const { title, markdown } = records[0] ?? {}
  if (typeof markdown !== 'string') return null
  if (typeof title !== 'string') return `${markdown}\n`
  return `${toMarkdown({ type: 'heading', depth: 1, children: [{ type: 'text', value: title }] })}\n${markdown}\n`
}

function exitCodeOf({ outcome, reason }: Page, hasText: boolean): number {
  if (reason?.code === 'cancelled') return EXIT.cancelled
  if (outcome === 'skipped' || reason?.code === 'wall') return EXIT.blocked
  return hasText ? EXIT.completed : EXIT.failed
}

export async function scrape(typedUrl: string, flags: ScrapeFlags): Promise<number> {
  const isArticle = !flags.preset && !flags.field && !flags.each
  const url = checkedUrl(typedUrl)
  const { urls: _urls, ...options } = await jobRequestOf(
    [url],
    isArticle ? { ...flags, preset: 'article' } : flags,
  )
  const path = flags.out === '-' ? undefined : flags.out
  if (path !== undefined) checkWritable(path)
  const signal = interruption()
  return withService(flags, 'worker', async (client) => {
    if (signal.aborted) return EXIT.interrupted
    const page = await pageOf(client, { ...options, url }, signal)
    const text = textOf(page, isArticle)
    const output = flags.json ? `${JSON.stringify(page)}\n` : text
    if (output !== null) await write([output], path)
    for (const { code, message } of [page.reason ?? [], page.warnings].flat())
      console.error(printable(`${code}: ${message}`))
    if (page.fromSnapshot) console.error(`Read from the snapshot of ${page.fetchedAt}.`)
    if (page.outcome === 'fetched' && text === null)
      console.error('Nothing could be read from the page. If scripts make its content, add --render.')
    return signal.aborted ? EXIT.interrupted : exitCodeOf(page, text !== null)
  })
}
