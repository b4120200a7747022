import { useMutation } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { JobRequest } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { useLoad } from '../service/queries.ts'
import { useSnapshotText } from '../service/use-snapshot-text.ts'
import { Failure } from '../ui/failure.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { Time } from '../ui/time.tsx'
import { withoutCalls } from '../words/reasons.ts'

/** A job like any other, so that the sample passes the gate and shows in the request log. */
async function fetchSample(url: string, options: Partial<JobRequest>): Promise<void> {
  const { purpose, render, headers, redactSelectors } = options
  const limits = { maxAttempts: 2, maxDurationSeconds: 90 }
  const { id } = await api().createJob({
    name: 'Sample page',
    urls: [url],
    purpose,
    render,
    headers,
    redactSelectors,
    ...limits,
  })
  await api().waitForJob(id, { maxOutageMs: 10_000 })
  const [page] = (await api().call('listPages', { path: { id } })).items
  if (page?.reason) throw new Error(`The sample was not fetched. ${withoutCalls(page.reason.message)}`)
  if (!page?.snapshotId) throw new Error('The site asks that no copy be kept. Paste the page’s HTML instead.')
}

interface Props {
  url: string
  options: Partial<JobRequest>
  children: (html: string) => ReactNode
}

/** The URL's latest snapshot, and an offer to fetch one. */
export function StoredSample({ url, options, children }: Props): ReactNode {
  const latest = useLoad(['latest snapshot', url], (signal) =>
    api().call('listSnapshots', { query: { url, limit: 1 }, signal }),
  )
  const snapshot = latest.data?.items[0]
  const text = useSnapshotText(snapshot?.id)
  const fetching = useMutation({
    mutationFn: () => fetchSample(url, options),
    onSuccess: () => latest.refetch(),
  })
  const verb = snapshot ? 'Fetch it again' : 'Fetch a sample page'
  return (
    <Loaded query={latest}>
      {() => (
        <>
          {snapshot && <Loaded query={text}>{children}</Loaded>}
          <div className="row apart">
            <p className="quiet">
              {snapshot ? (
                <>
                  From the snapshot fetched <Time at={snapshot.lastSeenAt} />.
                </>
              ) : (
                'There is no snapshot of this page yet. A one-page job can fetch it.'
              )}
            </p>
            <button
              type="button"
              className="button"
              aria-disabled={fetching.isPending}
              onClick={() => fetching.isPending || fetching.mutate()}
            >
              {fetching.isPending ? 'Fetching…' : verb}
            </button>
          </div>
          <Failure error={fetching.error} />
        </>
      )}
    </Loaded>
  )
}
