export const MAX_DEPTH = 3000
export const MAX_ATTRIBUTES = 1000

/** The markup is past a limit that keeps the time to read it near its size. */
export class TooComplex extends Error {
  override name = 'TooComplex'
}
