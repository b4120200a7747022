/** Made once, since a stack trace is of no use here and costs more than a small page's parse. */
export const NEEDS_FULL_PARSER = new Error('This markup needs the full HTML algorithm.')

export function giveUp(): never {
  throw NEEDS_FULL_PARSER
}
