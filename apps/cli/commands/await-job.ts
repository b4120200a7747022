import { TreadlightError, type Client, type Job } from '../../client/index.ts'
import { EXIT } from '../exit-codes.ts'
import { progressBar } from '../output/progress.ts'

/** Under npx, one Ctrl-C arrives twice: from the terminal and from npm. */
const ECHO_MS = 500

/** The first signal asks for a clean stop, and a second one exits at once. */
export function interruption(): AbortSignal {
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

/** Shows the job's progress until it ends. `signal` cancels it. */
export async function awaitJob(client: Client, id: string, signal: AbortSignal): Promise<Job> {
  const bar = progressBar(process.stderr, process.env.TERM)
  try {
    return await client.waitForJob(id, { signal, onPoll: (job) => bar.show(job) }).finally(() => bar.clear())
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
