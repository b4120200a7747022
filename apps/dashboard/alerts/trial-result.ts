import type { AlertCondition, AlertTrialResult } from '../../client/index.ts'
import { api } from '../service/client.ts'

const MATCHES_AT_A_TIME = 10
/** Each call reads up to 20,000 changes. */
const CALLS_AT_A_TIME = 5

/** The slices of one trial as one. */
export function joined(slices: AlertTrialResult[]): AlertTrialResult {
  return {
    items: slices.flatMap(({ items }) => items),
    checked: slices.reduce((sum, { checked }) => sum + checked, 0),
    checkedBackTo: slices.findLast(({ checkedBackTo }) => checkedBackTo)?.checkedBackTo ?? null,
    nextCursor: slices.at(-1)?.nextCursor ?? null,
  }
}

/** Goes on past empty slices, until it has enough to show or has looked for long enough. */
export async function lookBack(
  series: string,
  when: AlertCondition[],
  from: string | undefined,
  signal: AbortSignal,
): Promise<AlertTrialResult> {
  const slices: AlertTrialResult[] = []
  let query = { cursor: from, limit: MATCHES_AT_A_TIME }
  while (slices.length < CALLS_AT_A_TIME && query.limit > 0) {
    const slice = await api().call('testAlert', { path: { series }, query, body: { when }, signal })
    slices.push(slice)
    if (slice.nextCursor === null) break
    query = { cursor: slice.nextCursor, limit: query.limit - slice.items.length }
  }
  return joined(slices)
}
