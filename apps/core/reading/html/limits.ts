export const MAX_DEPTH = 3000
export const MAX_ATTRIBUTES = 1000

/** The markup is over one of the limits that keep parsing time about linear in its size. */
export class TooComplex extends Error {
  override name = 'TooComplex'
}
