import { withCarried } from '../../core/jobs/carried.ts'
import type { PackedObservation } from '../../core/jobs/change.ts'
import { requestKey, type RequestIdentity } from '../../core/jobs/request.ts'
import type { FieldRecord } from '../../core/reading/extract/rules.ts'
import { bodySizeSeen } from '../../core/store/bodies/bodies.ts'
import { loadPageSeen } from '../../core/store/bodies/snapshots.ts'
import { toJson } from '../../core/store/db/rows.ts'
import { carriesTooMuch } from '../../core/reading/size.ts'
import { basisOf } from '../handlers/page-content.ts'
import type { RequestContext } from '../pipeline/context.ts'

/**
 * What today's rules read from a URL as it was at `at`. Null without a snapshot in the job's variant.
 * It is redacted by today's rules too, unless `redaction` names an earlier version.
 */
export async function rereadSnapshot(
  { crawler, job, options }: RequestContext,
  request: RequestIdentity,
  at: number,
  carried?: FieldRecord,
  redaction?: number,
): Promise<PackedObservation | null> {
  const { database } = crawler.store
  const { variant } = options
  const size = await bodySizeSeen(database, requestKey(request), variant, at)
  if (size === null) return null
  return crawler.memory.withStoredBody(job.id, size, async () => {
    const page = await loadPageSeen(database, { ...request, variant, at })
    if (!page) return null
    const read = await crawler.reader.reread(page, { ...options.rules, follow: false, redaction }, job.id)
    if (read.kind === 'failed' || carriesTooMuch(read.reading.records, carried)) return null
    const reading = withCarried(read.reading, carried)
    return { records: toJson(reading.records ?? []), basis: basisOf(options, reading, page.bodyHash) }
  })
}
