/** Also as Markdown and a URL escape it. */
const MARK = /(?:\\?\[|%5B)redacted(?:-email|-phone)?(?:\\?\]|%5D)/
const LONGEST_REMOVED = 100
const LONGEST_COMPARED = 100_000

/** Whether `text` has the parts in order, with something short between each and the next. */
function fits(parts: string[], text: string): boolean {
  const [first = '', ...rest] = parts
  const last = rest.pop()
  if (last === undefined || !text.startsWith(first) || !text.endsWith(last)) return false
  let at = first.length
  for (const part of rest) {
    const gap = text.slice(at, at + LONGEST_REMOVED + part.length).indexOf(part, 1)
    if (gap === -1) return false
    at += gap + part.length
  }
  const left = text.length - last.length - at
  return left > 0 && left <= LONGEST_REMOVED
}

/** Whether one value could be the other with more redacted. A guess, for where the two cannot be redacted alike. */
export function differsOnlyAtMarks(one: unknown, other: unknown): boolean {
  if (Array.isArray(one) && Array.isArray(other)) {
    const isAlike = (item: unknown, at: number): boolean =>
      item === other[at] || differsOnlyAtMarks(item, other[at])
    return one.length === other.length && one.every(isAlike)
  }
  if (typeof one !== 'string' || typeof other !== 'string' || one.length > LONGEST_COMPARED) return false
  return fits(one.split(MARK), other) || fits(other.split(MARK), one)
}
