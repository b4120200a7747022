import { statSync } from 'node:fs'
import { TreadlightError, type Client, type Job, type JobRequest } from '../../client/index.ts'
import { EXPORT_FORMATS } from '../../core/exports/formats.ts'
import { withService, type ServiceFlags } from '../connect.ts'
import { jobRequestOf, type RequestFlags } from './crawl-request.ts'
import { EXIT, UsageError } from '../exit-codes.ts'
import { dataOf } from '../output/job-data.ts'
import { summaryOf } from '../output/job-summary.ts'
import { outputOf, write, type OutputFlags } from '../output/destination.ts'
import { progressBar } from '../output/progress.ts'

export type CrawlFlags = RequestFlags & OutputFlags & ServiceFlags

/** Under npx, one Ctrl-C arrives twice: from the terminal and from npm. */
const ECHO_MS = 500

/** The first signal asks for a clean stop, and a second one exits at once. */
function interruption(): AbortSignal {
  const controller = new AbortController()
  let firstAt = Infinity
  function onSignal(): void {
    if (performance.now() - firstAt > ECHO_MS) process.exit(EXIT.interrupted)
    firstAt = Math.min(firstAt, performance.now())
    controller.abort()
  }
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, onSignal)
  return controller.signal
}

function checkApart(inputs: string[] = [], output: string | undefined): void {
  const written = output === undefined ? undefined : statSync(output, { throwIfNoEntry: false })
  for (const input of inputs) {
    const read = statSync(input, { throwIfNoEntry: false })
    if (written?.isFile() && read?.ino === written.ino && read.dev === written.dev) {
      throw new UsageError(`--out would overwrite the list of URLs in ${input}. Give it another name.`)
    }
  }
}

async function runJob(client: Client, request: JobRequest, signal: AbortSignal): Promise<Job> {
  const { id } = await client.createJob(request)
  const bar = progressBar(process.stderr, process.env.TERM)
  try {
    return await client
      .waitForJob(id, { signal, onProgress: (job) => bar.show(job) })
      .finally(() => bar.clear())
  } catch (error) {
    if (error instanceof TreadlightError && error.status !== 404) {
      console.error(`The job may still be running. Get its data with: treadlight export ${id}`)
    }
    if (!signal.aborted) throw error
    console.error('Cancelling the job. Press Ctrl-C again to exit at once.')
    await client.call('cancelJob', { path: { id } })
    return client.waitForJob(id, { maxOutageMs: 0 })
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
    const job = await runJob(client, request, signal)
    const summary = await summaryOf(client, job)
    try {
      await write(dataOf(client, job, { format: output.format }), output.path)
    } finally {
      console.error(summary)
    }
    return signal.aborted ? EXIT.interrupted : exitCodeOf(job)
  })
}
