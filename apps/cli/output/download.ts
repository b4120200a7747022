import { TreadlightError } from '../../client/index.ts'

/** The bytes of an export. `advice` ends the message if they stop too soon. */
export async function* download(response: Response, advice: string): AsyncGenerator<Uint8Array> {
  try {
    if (response.body) yield* response.body
  } catch (cause) {
    if (!(cause instanceof TypeError)) throw cause
    throw new TreadlightError(0, `The export was cut off. ${advice}`, { cause })
  }
}
