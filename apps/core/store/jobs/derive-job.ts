import {
  overridesOf,
  checkedExtract,
  type Renderer,
  type TypedOverride,
} from '../../jobs/check-site-options.ts'
import { hasEnded } from '../../jobs/outcomes.ts'
import { inputNamesOf } from '../../jobs/site-options.ts'
import { NO_HOST } from '../../jobs/task.ts'
import { canonicalJson, keyOf } from '../../keys.ts'
import type { ExtractRules } from '../../reading/extract/rules.ts'
import { RequestError } from '../../request-error.ts'
import { changeJob } from './change-job.ts'
import { admitSitemaps } from '../commit/admit.ts'
import { count, type LockedJob } from '../commit/job-update.ts'
import { lockJob } from '../commit/lock-jobs.ts'
import type { Store } from '../store.ts'
import { insertJob } from './create-job.ts'
import type { Db } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { madeEarlier, type Idempotency } from '../idempotency.ts'
import { isPageByKey } from './page-by-key.ts'
import { addStartPages } from './start-pages.ts'
import { undoneWork } from './undone-work.ts'

async function endedJob(db: Db, id: string): Promise<LockedJob & Pick<Row<'Job'>, 'webhookSecret'>> {
  const { job } = await lockJob(db, id)
  if (!hasEnded(job.status))
    throw new RequestError('conflict', `The job is ${job.status}. Wait for it to end, or cancel it.`)
  if (job.tasks > 0)
    throw new RequestError('conflict', 'The job is still being cancelled. Try again in a moment.')
  return {
    ...job,
    ...(await db.prisma.job.findUniqueOrThrow({ where: { id }, select: { webhookSecret: true } })),
  }
}

/** A new job in the same series, for all that an ended job has left undone. */
export function retryJob(store: Store, id: string, idempotency?: Idempotency): Promise<string> {
  return changeJob(store, async (db, now) => {
    const earlier = await madeEarlier(db, 'jobs', idempotency)
    if (earlier) return lockJob(db, earlier)
    const source = await endedJob(db, id)
    if (source.kind === 'reextract') {
      throw new RequestError(
        'conflict',
        'A re-extraction sends no requests. Retry the job that it was made from.',
      )
    }
    const undone = await undoneWork(db, source)
    if (!undone) {
      throw new RequestError(
        'conflict',
        'Nothing in this job failed, was blocked or was cancelled. To crawl it all again, post it again.',
      )
    }
    const { headersKey } = source
    const update = await insertJob(
      db,
      source,
      { kind: 'retry', sourceJobId: id, headersKey, idempotency },
      now,
    )
    await addStartPages(db, update, undone.pages, undone.entries)
    await admitSitemaps(db, update, undone.sitemaps)
    return update
  })
}

/** A new job that reads the snapshots of a job's fetched pages with other rules. It changes no baseline. */
export function reextractJob(
  store: Store,
  id: string,
  rules: { extract: ExtractRules; overrides?: TypedOverride[] },
  renderer: Renderer,
  idempotency?: Idempotency,
): Promise<string> {
  const extract = checkedExtract(rules.extract)
  return changeJob(store, async (db, now) => {
    const earlier = await madeEarlier(db, 'jobs', idempotency)
    if (earlier) return lockJob(db, earlier)
    const source = await endedJob(db, id)
    if (!source.spec.snapshots) {
      throw new RequestError(
        'conflict',
        'The job ran with "snapshots": false, so there is nothing to read. Post it again with the new rules.',
      )
    }
    const options = { ...source.spec, extract }
    // The job's own overrides are checked again, since they now lie over other rules.
    const overrides = overridesOf(
      rules.overrides ?? source.spec.overrides?.map((one) => ({ ...one, render: undefined })),
      options,
      renderer,
    )
    const input = {
      name: source.name,
      series: keyOf(source.series, canonicalJson(overrides ? [extract, overrides] : extract)),
      spec: { ...options, overrides, webhook: undefined },
      webhookSecret: null,
    }
    const update = await insertJob(db, input, { kind: 'reextract', sourceJobId: id, idempotency }, now)
    const { rows } = await db.query<Pick<Row<'Page'>, 'host'> & { pages: number }>(
      `WITH copied AS MATERIALIZED (
         SELECT nextval('pages_id_seq') AS new_id, *
         FROM (SELECT * FROM pages WHERE job_id = $1 AND outcome = 'fetched' ORDER BY id) source
       ), added AS (
         INSERT INTO pages (id, job_id, url, url_key, host, depth, meta, http_status, final_url, fetched_at, snapshot_id,
                            entry_key, lineage, page_number, paging_end)
         SELECT new_id, $2, url, url_key, host, depth, meta, http_status, final_url, fetched_at, snapshot_id,
                entry_key, lineage, page_number, paging_end
         FROM copied
       ), queued AS (
         INSERT INTO tasks (job_id, host, kind, rank, url, page_id, state)
         SELECT $2, $3, 'reextract', new_id, coalesce(final_url, url), new_id,
                json_build_object('source', url, 'snapshotId', snapshot_id, 'depth', depth,
                  'redirected', (SELECT json_build_object('warning', warning,
                                          'isAnother', change IS NULL AND records IS NULL)
                                 FROM json_array_elements(warnings) warning WHERE warning->>'code' = 'redirected' LIMIT 1),
                  'lineage', json_build_object(
                  'start', lineage->'start', 'inputs', lineage->'inputs', 'carried', lineage->'carried',
                  'meta', CASE WHEN $4 THEN coalesce(
                    meta, (SELECT meta FROM pages WHERE ${isPageByKey('$1', 'copied.entry_key')}), lineage->'meta') END))
         FROM copied
       )
       SELECT host, count(*)::int AS pages FROM copied GROUP BY host`,
      [id, update.job.id, NO_HOST, inputNamesOf(input.spec).size > 0],
    )
    for (const { host, pages } of rows) {
      count(update, host, 'pending', pages)
      count(update, host, 'admitted', pages)
      count(update, NO_HOST, 'tasks', pages)
    }
    return update
  })
}
