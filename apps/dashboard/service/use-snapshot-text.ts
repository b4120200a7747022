import type { UseQueryResult } from '@tanstack/react-query'
import { api } from './client.ts'
import { useLoad } from './queries.ts'

async function snapshotText(id: string, signal: AbortSignal): Promise<string> {
  const response = await api().raw('getSnapshotBody', { path: { id }, signal })
  const charset = /charset=([\w-]+)/i.exec(response.headers.get('content-type') ?? '')?.[1]
  if (!charset) throw new Error('This version of the page is not text, so it cannot be shown.')
  return new TextDecoder(charset).decode(await response.arrayBuffer())
}

export function useSnapshotText(id: string | undefined): UseQueryResult<string> {
  return useLoad(['snapshot text', id], (signal) => snapshotText(id ?? '', signal), {
    isFixed: true,
    enabled: id !== undefined,
  })
}
