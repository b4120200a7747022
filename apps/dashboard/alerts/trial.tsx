import { useInfiniteQuery } from '@tanstack/react-query'
import { useState, type ReactNode } from 'react'
import type { AlertCondition } from '../../client/index.ts'
import { ChangesTable } from '../changes/changes-table.tsx'
import { statusOf } from '../service/client.ts'
import { Failure } from '../ui/failure.tsx'
import { Notice } from '../ui/notice.tsx'
import { whenOf, type AlertDraft } from './alert-draft.ts'
import { joined, lookBack } from './trial-result.ts'
import { trialWords } from './trial-words.ts'

const REFUSALS: Record<number, string> = {
  400: 'It cannot be tried yet, since the past runs did not read its fields in this way.',
  404: 'There is no past to try it on yet.',
}

function Outcome({ series, when }: { series: string; when: AlertCondition[] }): ReactNode {
  const { data, error, isFetching, fetchNextPage } = useInfiniteQuery({
    queryKey: ['alert trial', series, when],
    queryFn: ({ pageParam, signal }) => lookBack(series, when, pageParam, signal),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ nextCursor }) => nextCursor,
    staleTime: 'static',
    gcTime: 0,
  })
  const refusal = REFUSALS[statusOf(error) ?? 0]
  if (refusal)
    return (
      <Notice tone="info" isAlert>
        {refusal}
      </Notice>
    )
  if (!data)
    return error ? (
      <Failure error={error} />
    ) : (
      <p className="quiet" role="status">
        Looking through the past…
      </p>
    )
  const result = joined(data.pages)
  const [title, reach] = trialWords(result)
  const further = (
    <button
      type="button"
      className="button"
      aria-disabled={isFetching}
      onClick={() => !isFetching && void fetchNextPage()}
    >
      {isFetching ? 'Looking…' : 'Look further back'}
    </button>
  )
  return (
    <>
      <Notice tone="info" title={title} action={result.nextCursor !== null && further} isAlert>
        {reach}
      </Notice>
      <Failure error={error} />
      {result.items.length > 0 && (
        <div className="inset">
          <ChangesTable series={series} changes={result.items} />
        </div>
      )}
    </>
  )
}

function triedOrFault(draft: AlertDraft): AlertCondition[] | Error {
  try {
    return whenOf(draft)
  } catch (error) {
    return error as Error
  }
}

/** Tries the conditions as they stand in the form. The outcome goes when they are edited, since it is no longer theirs. */
export function Trial({ series, draft }: { series: string; draft: AlertDraft }): ReactNode {
  const [tried, setTried] = useState<string>()
  const conditions = JSON.stringify(draft.conditions)
  if (draft.conditions.every(({ test }) => test === 'trouble'))
    return (
      <p className="quiet small">
        An alert on trouble cannot be tried on the past, since it is about runs and not records.
      </p>
    )
  const when = tried === conditions ? triedOrFault(draft) : undefined
  return (
    <>
      <div>
        <button type="button" className="button" onClick={() => setTried(when ? undefined : conditions)}>
          {when ? 'Close the trial' : 'Try it on the past'}
        </button>
      </div>
      {when instanceof Error ? <Failure error={when} /> : when && <Outcome series={series} when={when} />}
    </>
  )
}
