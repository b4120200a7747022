import { diffPage, type PageComparison } from '../jobs/change.ts'
import { MOST_RESULT_BYTES, sizeOf } from '../reading/size.ts'
import { mergeSighting } from './merge.ts'
import { replaySightings } from './replay.ts'
import { restateBaseline } from './restate.ts'
import { candidateIds } from './sighting.ts'

/** Each entry repeats its record's key. The diff is cut, since a page that failed would fail in every later run too. */
function diffWithinLimit(input: Parameters<typeof diffPage>[0]): PageComparison & { isDiffCut?: boolean } {
  const comparison = diffPage(input)
  let bytes = 0
  const end = comparison.diff.findIndex((entry) => (bytes += sizeOf(entry)) > MOST_RESULT_BYTES)
  return end === -1 ? comparison : { ...comparison, diff: comparison.diff.slice(0, end), isDiffCut: true }
}

/** The comparisons, which run in the reading threads since a page may have tens of thousands of records. */
export const COMPARISONS = {
  diffPage: diffWithinLimit,
  candidateIds,
  mergeSighting,
  replaySightings,
  restateBaseline,
}

export type Comparisons = typeof COMPARISONS
