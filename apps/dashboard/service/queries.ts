import { MutationCache, QueryCache, QueryClient, useQuery, type UseQueryResult } from '@tanstack/react-query'
import { isRequestError, statusOf } from './client.ts'
import { askForKey } from './key.ts'

/** Between polls of something that is moving, and of something at rest. A hidden tab does not poll. */
export const BUSY_MS = 2000
export const CALM_MS = 20_000

function onError(error: Error): void {
  if (statusOf(error) === 401) askForKey()
}

export const queries = new QueryClient({
  queryCache: new QueryCache({ onError }),
  mutationCache: new MutationCache({ onError }),
  defaultOptions: {
    // The service may be on this very machine, so it may answer while the browser is offline.
    queries: { networkMode: 'always', retry: (failures, error) => failures < 1 && !isRequestError(error) },
    mutations: { networkMode: 'always' },
  },
})

export interface LoadOptions<Data> {
  /** Milliseconds until the next poll, or false for none. */
  poll?: (data: Data) => number | false
  /** For answers that are expensive to compute or never change: they are not reloaded automatically. */
  isFixed?: boolean
  enabled?: boolean
  /** Shows the last answer while the one for a new key loads. */
  keepsLast?: boolean
}

export function useLoad<Data>(
  queryKey: unknown[],
  load: (signal: AbortSignal) => Promise<Data>,
  { poll, isFixed = false, enabled = true, keepsLast = false }: LoadOptions<NoInfer<Data>> = {},
): UseQueryResult<Data> {
  return useQuery({
    queryKey,
    queryFn: ({ signal }) => load(signal),
    enabled,
    staleTime: isFixed ? Infinity : 0,
    placeholderData: keepsLast ? (last) => last : undefined,
    refetchInterval({ state: { data, error } }) {
      if (error) return isRequestError(error) || isFixed ? false : CALM_MS / 4
      return data !== undefined && poll ? poll(data) : false
    },
  })
}
