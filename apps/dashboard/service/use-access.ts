import type { CallerAccess } from '../../client/index.ts'
import { api } from './client.ts'
import { useKey } from './key.ts'
import { useLoad } from './queries.ts'

/** What the key in use may do. Undefined until that is known. */
export function useAccess(): CallerAccess | undefined {
  const { key, isAsked } = useKey()
  return useLoad(['key in use', key], (signal) => api(key).call('getAccess', { signal }), {
    enabled: !isAsked,
  }).data
}
