import type { Basis, PackedObservation } from '../../core/jobs/change.ts'
import { entryOf, requestKey } from '../../core/jobs/request.ts'
import type { Finding } from '../../core/jobs/task-commit.ts'
import { keyOf } from '../../core/keys.ts'
import { givesList, keyRulesOf } from '../../core/reading/extract/fields.ts'
import { NO_RULES } from '../../core/records/rules.ts'
import type { Sighting } from '../../core/records/sighting.ts'
import { isStartUrl } from '../handlers/found-urls.ts'
import { rereadSnapshot } from './reread.ts'
import type { PageFetch } from './page-fetch.ts'

export interface Seen {
  now: PackedObservation
  /** The page's last records as today's rules read them, if that is known. */
  before: string | null
  canonical: string | null
}

function sightingOf({ context, run, url, pageKey, at, baseline }: PageFetch, seen: Seen | null): Sighting {
  const { recordRules, rules } = context.options
  const { key, keyScope } = keyRulesOf(rules.extract)
  const hasFields = !seen || 'fields' in seen.now.basis
  return {
    url,
    pageKey,
    at,
    jobId: context.job.id,
    runStartedAt: run.createdAt,
    // What a retry of the first run finds is no newer than what that run found.
    isInitial: baseline.runs <= Number(run.kind === 'retry'),
    rules: hasFields ? recordRules : NO_RULES,
    key,
    isKeyPerPage: keyScope === 'page',
    isListing: givesList(rules.extract),
    canonical: isStartUrl(context) ? null : (seen?.canonical ?? null),
    records: seen?.now.records ?? null,
    before: seen?.before ?? null,
  }
}

async function merge(
  { context, baseline, seriesHost }: PageFetch,
  sighting: Sighting,
): Promise<Finding['writes']> {
  const { lookups, reader } = context.crawler
  const seriesHostId = seriesHost.id
  const hasRecords = (sighting.records ?? '[]') !== '[]'
  if (!baseline.page && !hasRecords) return null
  // On a page that is new, only a key or a canonical URL can lead to a record that is known.
  if (!baseline.page && !sighting.key && !sighting.canonical)
    return reader.compare('mergeSighting', { seriesHostId, stored: null, sighting }, context.job.id)

  const ids = await reader.compare('candidateIds', { seriesHostId, sightings: [sighting] }, context.job.id)
  const stored = await lookups.workingSet({
    seriesHostId,
    urlKeys: [requestKey(sighting)],
    ids,
    rules: sighting.rules,
    isByIdOnly: sighting.isDelta,
    bytes: (baseline.version?.bytes ?? 0) + (sighting.records?.length ?? 0),
  })
  const rereads = await Promise.all(
    (stored.readElsewhere ?? []).map(({ url, urlKey, at }) =>
      rereadSnapshot(context, { url, pageKey: urlKey }, at),
    ),
  )
  const elsewhere = rereads.flatMap((reread) => reread?.records ?? [])
  return reader.compare(
    'mergeSighting',
    {
      seriesHostId,
      stored: stored.rows,
      sighting: { elsewhere, ...sighting },
    },
    context.job.id,
  )
}

/** What a page means for its series' records. `seen` is null if the page is gone. */
export async function compareRecords(
  pageFetch: PageFetch,
  seen: Seen | null,
): Promise<Pick<Finding, 'page' | 'writes'>> {
  const sighting = sightingOf(pageFetch, seen)
  if (!seen) return { writes: await merge(pageFetch, sighting) }
  const { rules, canonical, isListing } = sighting
  const digestOf = ({ digest }: Basis): string => keyOf(JSON.stringify([digest, rules, canonical]))
  const digest = digestOf(seen.now.basis)
  const entryKey = entryOf(pageFetch.context.request) ?? null
  // The further pages of a listing share its meta, while the meta of a single thing is that thing's alone.
  const metaKey = isListing ? entryKey : requestKey(sighting)
  const page = { entryKey, metaKey, reach: pageFetch.run.reach, rules, digest }
  const { version, page: known } = pageFetch.baseline
  if (digest === known?.digest) return { page }
  const isDelta =
    isListing && seen.before !== null && version !== null && digestOf(version.basis) === known?.digest
  const writes = await merge(pageFetch, { isDelta, ...sighting })
  return { page: writes?.isProvisional ? { ...page, digest: null } : page, writes }
}
