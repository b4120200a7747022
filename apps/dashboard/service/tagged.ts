import { statusOf } from './client.ts'

/** An answer with its ETag, which an edit sends back as If-Match. */
export type Tagged<Data> = Data & { etag: string | undefined }

export async function tagged<Data>(answer: Promise<Response>): Promise<Tagged<Data>> {
  const response = await answer
  return { ...((await response.json()) as Data), etag: response.headers.get('etag') ?? undefined }
}

/** For `catch`: gives a 412 words for a person, in place of the API's words about headers. */
export function ifStale(message: string): (error: unknown) => never {
  return (error) => {
    throw statusOf(error) === 412 ? new Error(message, { cause: error }) : error
  }
}
