import { sortAnswer, wallIn } from '../pipeline/classify.ts'
import { PAGE_ACCEPT, type Assignment, type Errand, type Result } from './handler.ts'

export const REFUSALS_BEFORE_PROBE = 5
const PROBE_BYTES = 256 * 1024

/** Asks once for a URL that the host has served, to tell closed pages from a closed door. */
export function probeErrand(assignment: Assignment): Errand | Result {
  const { memory } = assignment.host
  const refusals = memory.refusals ?? 0
  if (refusals < REFUSALS_BEFORE_PROBE) return { effects: [] }
  return {
    kind: 'probe',
    headers: { accept: PAGE_ACCEPT, ...assignment.plan.spec.headers },
    maxBytes: PROBE_BYTES,
    truncate: true,
    async read(outcome): Promise<Result> {
      const answer = await sortAnswer(assignment, outcome)
      if (answer.kind === 'wall') return { effects: [], wall: answer.evidence }
      if (outcome.status === 403) {
        return {
          effects: [],
          wall: `It refused ${refusals} pages in a row with 403, and then one that it had served before.`,
        }
      }
      const wall = answer.kind === 'content' ? wallIn(answer.response) : null
      if (wall) return { effects: [], wall }
      // A failure settles nothing, so the next 403 asks again.
      if (answer.kind !== 'retry' && !(answer.kind === 'failed' && answer.isExhausted))
        memory.refusals = undefined
      return { effects: [] }
    },
  }
}
