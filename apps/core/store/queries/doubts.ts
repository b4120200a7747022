import type { Reason } from '../../jobs/outcomes.ts'
import { fieldRulesOf } from '../../jobs/site-options.ts'
import { emptyFields } from '../../jobs/unfound-fields.ts'
import { figure } from '../../words.ts'
import type { Db } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { findGaps } from '../runs/gaps.ts'

type Doubt = Reason<string>

/** Why a job's list of changes, or of missing pages, may lack something. */
export type Doubts = Record<'changes' | 'missing', Doubt[]>

const SENTENCES = {
  running: 'The job has not ended.',
  retry: 'A retry looks only at the pages that an earlier job missed.',
  reextract: 'Stored pages were read again, and compared with nothing.',
  first_run: 'This is the first run that fetched anything, so there was nothing to compare it with.',
  no_earlier_run: 'There is no earlier run to compare its pages with.',
  all_new: 'None of its pages had been fetched before.',
  nothing_fetched: 'No page was fetched.',
  not_compared: 'Some pages were last read with other options, and could not be compared in full.',
}

function doubtIf(code: keyof typeof SENTENCES, isSo: boolean): Doubt[] {
  return isSo ? [{ code, message: SENTENCES[code] }] : []
}

/** The first of each code. */
function oneOfEach(doubts: Doubt[]): Doubt[] {
  return doubts.filter(({ code }, index) => doubts.findIndex((other) => other.code === code) === index)
}

async function gapDoubts(db: Db, job: Row<'Job'>): Promise<Doubt[]> {
  // A job of format 1 has no gaps stored.
  if (job.settledHost === null) return oneOfEach([...(await findGaps(db, job)).values()])
  const { rows } = await db.query<{ host: string; gap: Doubt; others: number }>(
    `select distinct on (gap->>'code') host, gap, (count(*) over (partition by gap->>'code'))::int - 1 as others
     from job_hosts where job_id = $1 and gap is not null order by gap->>'code', host`,
    [job.id],
  )
  return rows.map(({ host, gap: { code, message }, others }) => ({
    code,
    message: `${host}${others > 0 ? ` and ${figure(others)} more` : ''}: ${message}`,
  }))
}

function healthDoubts({ warnings, health, spec }: Row<'Job'>): Doubt[] {
  const warned = warnings ?? []
  const empty = emptyFields(health, fieldRulesOf(spec))
    .filter((name) => !warned.some(({ field }) => field === name))
    .map((name) => ({ code: 'field_not_found', message: `"${name}" was found in no record.` }))
  return [...oneOfEach(warned.map(({ code, message }) => ({ code, message }))), ...empty]
}

async function hasEarlierRun({ prisma }: Db, { id, series }: Row<'Job'>): Promise<boolean> {
  const where = { series, id: { lt: id }, kind: 'crawl', fetched: { gt: 0 }, deletedAt: null }
  return (await prisma.job.findFirst({ where, select: { id: true } })) !== null
}

async function hasUncomparedPage(db: Db, { id }: Row<'Job'>): Promise<boolean> {
  const { rows } = await db.query(
    `select from pages where job_id = $1 and warnings::text like '%"not_compared"%' and diff is null limit 1`,
    [id],
  )
  return rows.length > 0
}

export async function jobDoubts(db: Db, job: Row<'Job'>): Promise<Doubts> {
  const ofWholeJob = [
    ...doubtIf('running', job.finishedAt === null),
    ...(job.kind === 'crawl' ? [] : doubtIf(job.kind, true)),
  ]
  if (ofWholeJob.length > 0) return { changes: ofWholeJob, missing: ofWholeJob }
  const gaps = await gapDoubts(db, job)
  const hasEarlier = await hasEarlierRun(db, job)
  const isAllNew = job.new > 0 && job.changed + job.unchanged + job.gone === 0
  return {
    changes: [
      ...doubtIf(hasEarlier ? 'all_new' : 'first_run', isAllNew),
      ...doubtIf('nothing_fetched', job.fetched === 0),
      ...gaps,
      ...healthDoubts(job),
      ...doubtIf('not_compared', await hasUncomparedPage(db, job)),
    ],
    missing: [...doubtIf('no_earlier_run', !hasEarlier), ...gaps],
  }
}
