/** A name without case, accents, spaces and punctuation, for comparing. */
export function nameKey(name: string): string {
  if (/^[ -~]*$/.test(name)) return name.toLowerCase().replace(/[^a-z\d]+/g, '')
  return name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '')
}

/** Whether one name is the other with something added at an end, as in `Acme` and `The Acme Group`. */
export function isSameName(one: string, other: string): boolean {
  const [short = '', long = ''] = [nameKey(one), nameKey(other)].sort((a, b) => a.length - b.length)
  return (
    short === long ||
    (short.length > 2 &&
      (long.replace(/^the/, '').startsWith(short) || long.startsWith(short) || long.endsWith(short)))
  )
}
