import { withCarried } from '../../core/jobs/carried.ts'
import type { PackedObservation } from '../../core/jobs/change.ts'
import type { RequestIdentity } from '../../core/jobs/request.ts'
import type { FieldRecord } from '../../core/reading/extract/rules.ts'
import { REDACTION_VERSION } from '../../core/reading/versions.ts'
import { loadPageSeen } from '../../core/store/bodies/snapshots.ts'
import { toJson } from '../../core/store/db/rows.ts'
import { basisOf } from '../handlers/page-content.ts'
import type { RequestContext } from '../pipeline/context.ts'

/**
 * What today's rules read from a URL as it was at `at`. Null without a snapshot in the job's variant, or where
 * another version of the redaction made it.
 */
export async function rereadSnapshot(
  { crawler, job, options }: RequestContext,
  request: RequestIdentity,
  at: number,
  carried?: FieldRecord,
): Promise<PackedObservation | null> {
  const page = await loadPageSeen(crawler.store.database, { ...request, variant: options.variant, at })
  if (!page || (page.redaction ?? REDACTION_VERSION) !== REDACTION_VERSION) return null
  const read = await crawler.reader.reread(page, { ...options.rules, follow: false }, job.id)
  if (read.kind === 'failed') return null
  const reading = withCarried(read.reading, carried)
  return { records: toJson(reading.records ?? []), basis: basisOf(options, reading, page.bodyHash) }
}
