import { wallAt } from '../pipeline/classify.ts'
import type { Handler } from '../pipeline/handle.ts'
import { PAGE_ACCEPT, REFUSALS_BEFORE_PROBE } from './page.ts'

const PROBE_BYTES = 256 * 1024

/** After a run of 403s, asks once for a URL that the host has served. Another 403 means a wall. */
export const probeHandler: Handler = {
  resultWithoutRequest: ({ host }) =>
    (host.memory.refusals ?? 0) < REFUSALS_BEFORE_PROBE ? { effects: [] } : null,

  downloadOptions: ({ job }) => ({
    headers: { accept: PAGE_ACCEPT, ...job.spec.headers },
    maxBytes: PROBE_BYTES,
    truncate: true,
  }),

  handle(context, answer) {
    if (answer.kind === 'wall') return { effects: [] }
    if (answer.response.status === 403) {
      const evidence = `It refused ${context.host.memory.refusals} pages in a row with 403, and then one that it had served before.`
      return { effects: [], wall: wallAt(context, 403, evidence) }
    }
    // A failure proves nothing, so the next 403 probes again.
    const hasFailed = answer.kind === 'retry' || (answer.kind === 'failed' && answer.isExhausted)
    return { effects: [], memory: hasFailed ? undefined : { refusals: undefined } }
  },

  // A URL that may no longer be asked for is of no use to the next probe.
  giveUp: () => ({ effects: [], memory: { lastServedUrl: undefined } }),
}
