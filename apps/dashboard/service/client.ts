import { createClient, TreadlightError } from '../../client/index.ts'
import { currentKey } from './key.ts'

export function api(apiKey = currentKey()): ReturnType<typeof createClient> {
  return createClient({ baseUrl: location.origin, apiKey })
}

export function statusOf(error: unknown): number | undefined {
  return error instanceof TreadlightError ? error.status : undefined
}

/** Whether the service itself rejected the call, so that trying again would not help. */
export function isRequestError(error: unknown): boolean {
  const status = statusOf(error) ?? 0
  return status >= 400 && status < 500
}
