import type { UseQueryResult } from '@tanstack/react-query'
import type { Channel } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { CALM_MS, queries, useLoad } from '../service/queries.ts'

async function allChannels(signal: AbortSignal): Promise<Channel[]> {
  const channels: Channel[] = []
  for await (const channel of api().iterate('listChannels', { signal })) channels.push(channel)
  return channels
}

export function useChannels(): UseQueryResult<Channel[]> {
  return useLoad(['channels'], allChannels, { poll: () => CALM_MS })
}

export function reloadChannels(): Promise<void> {
  return queries.invalidateQueries({ queryKey: ['channels'] })
}
