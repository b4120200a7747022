import { v7 as uuid } from 'uuid'
import type { JobInput, JobKind } from '../../jobs/spec.ts'
import { checkAlertChannels } from '../alerts/channels.ts'
import { expectAlerts } from '../alerts/pending.ts'
import { changeJob } from './change-job.ts'
import { type JobUpdate } from '../commit/job-update.ts'
import { lockJob, lockJobRows } from '../commit/lock-jobs.ts'
import type { Store } from '../store.ts'
import type { Db } from '../db/database.ts'
import { jsonValue } from '../db/rows.ts'
import { madeEarlier, type Idempotency } from '../idempotency.ts'
import { noteSeries } from '../records/series.ts'
import { deferLongList } from './long-lists.ts'
import { addStartUrls } from './start-pages.ts'

export interface JobOrigin {
  kind?: JobKind
  isScrape?: boolean
  sourceJobId?: string
  scheduleId?: string
  headersKey?: string | null
  idempotency?: Idempotency
}

/** Inserts a job with no pages yet. */
export async function insertJob(
  db: Db,
  input: Omit<JobInput, 'urls'> & Partial<JobInput>,
  origin: JobOrigin,
  now: number,
): Promise<JobUpdate> {
  const id = uuid()
  const { name, series, urls, webhookSecret } = input
  const spec = urls?.some(({ steps }) => steps) ? { ...input.spec, cookies: true } : input.spec
  const { idempotency, ...source } = origin
  await db.prisma.job.create({
    data: {
      id,
      name,
      series,
      spec: jsonValue(spec),
      webhookSecret,
      ...source,
      idempotencyKey: idempotency?.key,
      requestHash: idempotency?.requestHash,
      createdAt: new Date(now),
    },
    select: { id: true },
  })
  if (origin.kind !== 'reextract') await noteSeries(db, series, spec)
  await expectAlerts(db, id, spec, origin.kind)
  return (await lockJobRows(db, [id])).get(id)!
}

export function createJob(
  store: Store,
  input: JobInput,
  origin: Pick<JobOrigin, 'idempotency' | 'isScrape'> = {},
): Promise<string> {
  return changeJob(store, async (db, now) => {
    const earlier = await madeEarlier(db, 'jobs', origin.idempotency)
    if (earlier) return lockJob(db, earlier)
    await checkAlertChannels(db, input.spec)
    const update = await insertJob(db, input, origin, now)
    await addStartUrls(db, update, deferLongList(update, input.urls))
    return update
  })
}
