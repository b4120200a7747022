import type { UseQueryResult } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { isRequestError } from '../service/client.ts'
import { errorWords } from '../words/errors.ts'
import { Notice } from './notice.tsx'

interface Props<Data> {
  query: UseQueryResult<Data>
  children: (data: Data) => ReactNode
}

/** While the service is unreachable, what was last loaded stays on the screen under a notice. */
export function Loaded<Data>({ query, children }: Props<Data>): ReactNode {
  const { data, error } = query
  const isRefused = isRequestError(error)
  const again = (
    <button type="button" className="button" onClick={() => void query.refetch()}>
      Try again
    </button>
  )
  return (
    <>
      {error && (
        <Notice tone="bad" isAlert action={!isRefused && again}>
          {errorWords(error)}
        </Notice>
      )}
      {data !== undefined && !isRefused && children(data)}
      {data === undefined && !error && (
        <p className="loading" role="status">
          Loading…
        </p>
      )}
    </>
  )
}
