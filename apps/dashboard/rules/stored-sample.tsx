import type { ReactNode } from 'react'
import type { Sample } from '../../client/index.ts'
import { Failure } from '../ui/failure.tsx'
import { Select, TextInput } from '../ui/fields.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { OutsideLink } from '../ui/outside-link.tsx'
import { Time } from '../ui/time.tsx'
import { whole } from '../words/numbers.ts'
import { clipped } from '../words/urls.ts'
import { OTHER_URL, type SamplePage } from './use-sample.ts'

const MOST_OFFERED = 500

export function UrlChoice({
  sample: { choice, url },
  urls,
}: {
  sample: SamplePage
  urls: string[]
}): ReactNode {
  const isOther = choice.draft.picked === OTHER_URL
  const offered = urls.slice(0, MOST_OFFERED).map((one) => [one, clipped(one, 120)])
  return (
    <div className="inputs">
      <Select
        label="Page to try"
        options={{ ...Object.fromEntries(offered), [OTHER_URL]: 'Another page…' }}
        hint={urls.length > MOST_OFFERED && `The first ${whole(MOST_OFFERED)} are offered.`}
        value={isOther ? OTHER_URL : url}
        onChange={(picked) => choice.set({ picked })}
      />
      {isOther && <TextInput label="Its address" isCode placeholder="https://" {...choice.bind('typed')} />}
    </div>
  )
}

function Origin({ found: { url, snapshot }, sample }: { found: Sample; sample: SamplePage }): ReactNode {
  if (!snapshot) {
    const kept = sample.options.snapshots === false ? ' A copy of the sample will be kept.' : ''
    return `This ${sample.isSearch ? 'search has not been sent' : 'page has not been fetched'} yet with these options.${kept}`
  }
  return (
    <>
      From the {sample.isSearch ? 'first search’s results' : 'copy'} fetched <Time at={snapshot.lastSeenAt} />
      {snapshot.url !== url && (
        <>
          , {sample.isSearch ? 'at' : 'after a redirect to'} <OutsideLink url={snapshot.url} />
        </>
      )}
      .
    </>
  )
}

interface Props {
  sample: SamplePage
  children: (snapshot: NonNullable<Sample['snapshot']>) => ReactNode
}

/** The URL's latest snapshot, and an offer to fetch one. */
export function StoredSample({ sample, children }: Props): ReactNode {
  const { url, lookup, fetching } = sample
  const verb = lookup.data?.snapshot ? 'Fetch it again' : 'Fetch a sample page'
  return (
    <Loaded query={lookup}>
      {(found) => (
        <>
          <div className="row apart">
            <p className="quiet">
              <Origin found={found} sample={sample} />
            </p>
            <button
              type="button"
              className="button"
              aria-disabled={fetching.isPending}
              onClick={({ detail: clicks }) => fetching.isPending || clicks > 1 || fetching.mutate(url)}
            >
              {fetching.isPending ? 'Fetching…' : verb}
            </button>
          </div>
          {fetching.variables === url && <Failure error={fetching.error} />}
          {found.snapshot && children(found.snapshot)}
        </>
      )}
    </Loaded>
  )
}
