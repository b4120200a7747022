import type { PackedObservation } from '../../core/jobs/change.ts'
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
  url: string,
  at: number,
): Promise<PackedObservation | null> {
  const page = await loadPageSeen(crawler.store.database, { url, variant: options.variant, at })
  if (!page || (page.redaction ?? REDACTION_VERSION) !== REDACTION_VERSION) return null
  const read = await crawler.reader.reread(page, { ...options.rules, follow: false }, job.id)
  if (read.kind === 'failed') return null
  return { records: toJson(read.reading.records ?? []), basis: basisOf(options, read.reading, page.bodyHash) }
}
