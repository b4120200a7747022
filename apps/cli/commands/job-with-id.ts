import { TreadlightError, type Client, type Job } from '../../client/index.ts'

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i

/** Undefined where the text may name a series instead. One that was given no name has a UUID for it. */
export async function jobWithId(client: Client, text: string): Promise<Job | undefined> {
  if (!UUID.test(text)) return undefined
  try {
    return await client.call('getJob', { path: { id: text } })
  } catch (error) {
    if (error instanceof TreadlightError && error.status === 404) return undefined
    throw error
  }
}
