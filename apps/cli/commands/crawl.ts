import { statSync } from 'node:fs'
import type { Job } from '../../client/index.ts'
import { EXPORT_FORMATS } from '../../core/exports/formats.ts'
import { withService, type ServiceFlags } from '../connect.ts'
import { awaitJob, interruption } from './await-job.ts'
import { jobRequestOf, type RequestFlags } from './crawl-request.ts'
import { EXIT, UsageError } from '../exit-codes.ts'
import { dataOf } from '../output/job-data.ts'
import { summaryOf } from '../output/job-summary.ts'
import { outputOf, write, type OutputFlags } from '../output/destination.ts'

export type CrawlFlags = RequestFlags & OutputFlags & ServiceFlags

function checkApart(inputs: string[] = [], output: string | undefined): void {
  const written = output === undefined ? undefined : statSync(output, { throwIfNoEntry: false })
  for (const input of inputs) {
    const read = statSync(input, { throwIfNoEntry: false })
    if (written?.isFile() && read?.ino === written.ino && read.dev === written.dev) {
      throw new UsageError(`--out would overwrite the list of URLs in ${input}. Give it another name.`)
    }
  }
}

function exitCodeOf({ status }: Job): number {
  return status === 'queued' || status === 'running' || status === 'paused' ? EXIT.error : EXIT[status]
}

export async function crawl(typedUrls: string[], flags: CrawlFlags): Promise<number> {
  const output = outputOf(flags, EXPORT_FORMATS)
  const request = await jobRequestOf(typedUrls, flags)
  checkApart(flags.urls, output.path)
  const signal = interruption()
  return withService(flags, 'worker', async (client) => {
    if (signal.aborted) return EXIT.interrupted
    const { id } = await client.createJob(request)
    const job = await awaitJob(client, id, signal)
    const summary = await summaryOf(client, job)
    try {
      await write(dataOf(client, job, { format: output.format }), output.path)
    } finally {
      console.error(summary)
    }
    return signal.aborted ? EXIT.interrupted : exitCodeOf(job)
  })
}
