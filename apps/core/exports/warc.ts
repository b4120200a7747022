import { hash, randomUUID } from 'node:crypto'
import { promisify } from 'node:util'
import { gzip } from 'node:zlib'
import { allOptions } from '../jobs/site-options.ts'
import { VERSION } from '../package-root.ts'
import { ROBOTS_TAG_LINE_BREAK } from '../politeness/robots-tag-lines.ts'
import { withoutFragment } from '../reading/urls.ts'
import { variantOf } from '../records/rules.ts'
import type { Db } from '../store/db/database.ts'
import type { ExportedPage } from '../store/queries/exported-pages.ts'
import type { JobView } from '../store/queries/jobs.ts'
import { contentTypeOf, findSnapshot, type SnapshotWithBody } from '../store/queries/snapshots.ts'

/** A list gives a line for each of its values. */
type Fields = Record<string, string | number | string[]>

const compress = promisify(gzip)

/** These describe the bytes as they travelled, and the stored bytes are decoded. */
const TRANSPORT_HEADERS = new Set(['content-type', 'content-length', 'content-encoding', 'transfer-encoding'])

const DESCRIPTION =
  'Bodies are as stored: decompressed, and with personal data removed where a record has Treadlight-Redacted. ' +
  'HTTP headers are rebuilt from the few that were kept, and a page confirmed by a 304 appears as a 200. ' +
  'A record with Treadlight-Rendered holds the document as the browser had it after its scripts ran. ' +
  'A record with Treadlight-Rebuilt is a 302 made for this file: it stands for all the hops from a URL to its page.'

function lines(fields: Fields): string {
  return Object.entries(fields)
    .flatMap(([name, values]) => [values].flat().map((value) => `${name}: ${value}`))
    .map((line) => `${line.replaceAll(/\p{Cc}+/gu, ' ')}\r\n`)
    .join('')
}

function digestOf(bytes: Uint8Array): string {
  return `sha256:${hash('sha256', bytes)}`
}

/** Each record is a gzip member of its own (WARC 1.1, annex D), so that an index can point into the file. */
function record(type: string, date: Date, fields: Fields, block: Buffer): Promise<Buffer> {
  const head = lines({
    'WARC-Type': type,
    'WARC-Record-ID': `<urn:uuid:${randomUUID()}>`,
    'WARC-Date': date.toISOString(),
    ...fields,
    'WARC-Block-Digest': digestOf(block),
    'Content-Length': block.length,
  })
  return compress(Buffer.concat([Buffer.from(`WARC/1.1\r\n${head}\r\n`), block, Buffer.from('\r\n\r\n')]))
}

function infoRecord(job: JobView): Promise<Buffer> {
  const info = lines({
    software: `Treadlight/${VERSION}`,
    format: 'WARC File Format 1.1',
    isPartOf: job.series,
    robots: 'obey',
    description: DESCRIPTION,
  })
  return record(
    'warcinfo',
    job.finishedAt ?? job.createdAt,
    { 'Content-Type': 'application/warc-fields' },
    Buffer.from(info),
  )
}

function keptHeaders({ headers }: SnapshotWithBody): Fields {
  return Object.fromEntries(
    Object.entries(headers)
      .filter(([name]) => !TRANSPORT_HEADERS.has(name))
      .map(([name, value]) => [name, name === 'x-robots-tag' ? value.split(ROBOTS_TAG_LINE_BREAK) : value]),
  )
}

function responseRecord(date: Date, fields: Fields, head: string, payload: Buffer): Promise<Buffer> {
  return record(
    'response',
    date,
    {
      ...fields,
      'WARC-Payload-Digest': digestOf(payload),
      'Content-Type': 'application/http; msgtype=response',
    },
    Buffer.concat([Buffer.from(`HTTP/1.1 ${head}\r\n`), payload]),
  )
}

function pageRecord(
  page: ExportedPage,
  body: SnapshotWithBody,
  date: Date,
  isRendered: boolean,
): Promise<Buffer> {
  const headers = lines({
    'Content-Type': contentTypeOf(body),
    'Content-Length': body.bytes.length,
    ...keptHeaders(body),
  })
  const fields = {
    'WARC-Target-URI': body.url,
    ...(body.url !== page.url && { 'Treadlight-Page-URL': page.url }),
    ...(body.redaction !== null && { 'Treadlight-Redacted': 'true' }),
    ...(isRendered && { 'Treadlight-Rendered': 'true' }),
  }
  return responseRecord(date, fields, `200 OK\r\n${headers}`, body.bytes)
}

/** A page with a key of its own may have come from a form or a POST, where a plain visit to its URL does not lead. */
function wasRedirected(page: ExportedPage, body: SnapshotWithBody): boolean {
  return body.addressKey === null && withoutFragment(page.url) !== withoutFragment(body.url)
}

/** Lets a replay tool find a page by the URL that was asked for. The site's own redirects are not stored. */
function redirectRecord(page: ExportedPage, body: SnapshotWithBody, date: Date): Promise<Buffer> {
  const headers = lines({ Location: body.url, 'Content-Length': 0 })
  const fields = { 'WARC-Target-URI': withoutFragment(page.url), 'Treadlight-Rebuilt': 'redirect' }
  return responseRecord(date, fields, `302 Found\r\n${headers}`, Buffer.alloc(0))
}

/** The variants in which the job's HTML has been through the browser. Its other files have not. */
function renderedVariants({ spec }: JobView): Set<string> {
  return new Set(allOptions(spec).map((options) => variantOf({ ...options, render: {} })))
}

/** One body is in memory at a time. */
export async function* warcRecords(
  db: Db,
  job: JobView,
  batches: AsyncIterable<ExportedPage[]>,
): AsyncGenerator<Buffer> {
  yield await infoRecord(job)
  const rendered = renderedVariants(job)
  for await (const pages of batches) {
    for (const page of pages) {
      const body = page.snapshotId === null ? undefined : await findSnapshot(db, page.snapshotId)
      if (!body) continue
      const date = new Date(page.fetchedAt ?? body.firstSeenAt)
      const isRendered = rendered.has(body.variant) && contentTypeOf(body).includes('html')
      if (wasRedirected(page, body)) yield await redirectRecord(page, body, date)
      yield await pageRecord(page, body, date, isRendered)
    }
  }
}
