import { requestKey } from '../jobs/request.ts'
import { addVersion, applySighting } from './merge.ts'
import type { Sighting } from './sighting.ts'
import {
  openWorkingSet,
  writesOf,
  type KnownRecord,
  type RecordWrites,
  type WorkingSet,
} from './working-set.ts'

/** A past run that came to the host. */
export interface PastRun {
  jobId: string
  startedAt: number
  finishedAt: number
  isComplete: boolean
}

export interface Replay {
  seriesHostId: string
  stored: string
  /** Oldest first. */
  sightings: (Sighting & { lastSeenAt: number })[]
  /** Oldest first. */
  runs: PastRun[]
  /** Nothing follows, so every record that is still missing can be judged. */
  isLast: boolean
}

/** Marks a missing record as gone, if that was known before `time`. */
function markGone(set: WorkingSet, record: KnownRecord, runs: PastRun[], time: number): void {
  const since = record.missingSince
  if (since === null) return
  const isPageGone = record.missing === 'page_gone'
  const run = runs.find(
    (one) => one.finishedAt >= since && (isPageGone ? one.startedAt <= since : one.isComplete),
  )
  const at = run?.finishedAt ?? (isPageGone ? since : Infinity)
  if (at >= time) return
  const pageUrl = set.pages.get(record.urlKey)?.url ?? ''
  const previousSeenAt = record.lastSeenAt
  addVersion(set, record, {
    at,
    jobId: run?.jobId ?? null,
    pageUrl,
    previousSeenAt,
    state: 'gone',
    kind: 'gone',
  })
}

/** Turns stored page versions into records, as if their runs had kept records. */
export function replaySightings({
  seriesHostId,
  stored,
  sightings,
  runs,
  isLast,
}: Replay): RecordWrites | null {
  const set = openWorkingSet(seriesHostId, stored)
  const markAllGone = (time: number): void => {
    for (const record of set.records.values()) markGone(set, record, runs, time)
  }
  let lastJob: string | null | undefined
  for (const sighting of sightings) {
    if (sighting.records !== null) {
      if (sighting.jobId === null || sighting.jobId !== lastJob) markAllGone(sighting.at)
      lastJob = sighting.jobId
    }
    applySighting(set, sighting)
    const page = set.pages.get(requestKey(sighting))
    if (page) page.lastSeenAt = sighting.lastSeenAt
  }
  if (isLast) markAllGone(Infinity)
  return writesOf(set)
}
