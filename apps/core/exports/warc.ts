import { hash, randomUUID } from 'node:crypto'
import { promisify } from 'node:util'
import { gzip } from 'node:zlib'
import { VERSION } from '../package-root.ts'
import type { Db } from '../store/db/database.ts'
import type { ExportedPage } from '../store/queries/exported-pages.ts'
import type { JobView } from '../store/queries/jobs.ts'
import { contentTypeOf, findSnapshot, type SnapshotWithBody } from '../store/queries/snapshots.ts'

type Fields = Record<string, string | number>

const compress = promisify(gzip)

/** These describe the bytes as they travelled, and the stored bytes are decoded. */
const TRANSPORT_HEADERS = new Set(['content-type', 'content-length', 'content-encoding', 'transfer-encoding'])

const DESCRIPTION =
  'Bodies are as stored: decompressed, and with personal data removed where a record has Treadlight-Redacted. ' +
  'HTTP headers are rebuilt from the few that were kept, and a page confirmed by a 304 appears as a 200.'

function lines(fields: Fields): string {
  return Object.entries(fields)
    .map(([name, value]) => `${name}: ${String(value).replaceAll(/\p{Cc}+/gu, ' ')}\r\n`)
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

function responseRecord(page: ExportedPage, body: SnapshotWithBody): Promise<Buffer> {
  const payload = body.bytes
  const headers = lines({
    'Content-Type': contentTypeOf(body),
    'Content-Length': payload.length,
    ...Object.fromEntries(Object.entries(body.headers).filter(([name]) => !TRANSPORT_HEADERS.has(name))),
  })
  const fields = {
    'WARC-Target-URI': body.url,
    'WARC-Payload-Digest': digestOf(payload),
    'Content-Type': 'application/http; msgtype=response',
    ...(body.url !== page.url && { 'Treadlight-Page-URL': page.url }),
    ...(body.redaction !== null && { 'Treadlight-Redacted': 'true' }),
  }
  const block = Buffer.concat([Buffer.from(`HTTP/1.1 200 OK\r\n${headers}\r\n`), payload])
  return record('response', new Date(page.fetchedAt ?? body.firstSeenAt), fields, block)
}

/** One body is in memory at a time. */
export async function* warcRecords(
  db: Db,
  job: JobView,
  batches: AsyncIterable<ExportedPage[]>,
): AsyncGenerator<Buffer> {
  yield await infoRecord(job)
  for await (const pages of batches) {
    for (const page of pages) {
      const body = page.snapshotId === null ? undefined : await findSnapshot(db, page.snapshotId)
      if (body) yield await responseRecord(page, body)
    }
  }
}
