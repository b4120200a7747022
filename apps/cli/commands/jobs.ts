import type { Job, JobStatus } from '../../client/index.ts'
import { inColumns } from '../output/columns.ts'
import { withService, type ServiceFlags } from '../connect.ts'
import { EXIT } from '../exit-codes.ts'
import { write } from '../output/destination.ts'

export interface JobsFlags extends ServiceFlags {
  status?: JobStatus
  series?: string
  host?: string
  from?: string
  to?: string
  scrapes?: true
  limit: number
  json?: true
}

const HEADINGS = ['ID', 'CREATED (UTC)', 'STATUS', 'FETCHED', 'SKIPPED', 'FAILED', 'PENDING', 'NAME']

function rowOf({ id, createdAt, status, counts, name }: Job): string[] {
  const numbers = [counts.fetched, counts.skipped, counts.failed, counts.pending].map(String)
  return [id, createdAt.slice(0, 16).replace('T', ' '), status, ...numbers, name ?? '']
}

export function listJobs(flags: JobsFlags): Promise<number> {
  const { status, series, host, from, to, limit } = flags
  return withService(flags, 'stored data', async (client) => {
    const jobs: Job[] = []
    for await (const job of client.iterate('listJobs', {
      query: {
        status,
        series,
        host,
        from,
        to,
        scrapes: flags.scrapes && 'only',
        limit: Math.min(limit, 1000),
      },
    })) {
      if (jobs.push(job) === limit) break
    }
    if (jobs.length === 0) {
      console.error('There are no such jobs.')
      return EXIT.completed
    }
    const lines = flags.json
      ? jobs.map((job) => JSON.stringify(job))
      : inColumns([HEADINGS, ...jobs.map(rowOf)])
    await write(lines.map((line) => `${line}\n`))
    return EXIT.completed
  })
}
