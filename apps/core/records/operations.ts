import { diffPage } from '../jobs/change.ts'
import { mergeSighting } from './merge.ts'
import { replaySightings } from './replay.ts'
import { candidateIds } from './sighting.ts'

/** The comparisons, which run in the reading threads since a page may have tens of thousands of records. */
export const COMPARISONS = { diffPage, candidateIds, mergeSighting, replaySightings }

export type Comparisons = typeof COMPARISONS
