/** Also as Markdown and a URL escape it. */
const MARK = /(?:\\?\[|%5B)redacted(-email|-phone|)(?:\\?\]|%5D)/
const LONGEST_REMOVED = 100
const LONGEST_COMPARED = 100_000

/** What each mark can stand for. A name is no phrase such as "Sold out". */
const REMOVED: Record<string, RegExp> = {
  '-email': /@|%40/,
  '-phone': /^(?:%2B)?(?=.*\d\d)\P{L}+$/iu,
  '': /^(?!\p{Lu}\p{Ll}+(?: \p{Ll}+)+$).*\p{L}/su,
}

/** Whether `marked` is `text` with something of the right kind removed at each mark. */
function fits(marked: string, text: string): boolean {
  const [first = '', ...rest] = marked.split(MARK)
  if (rest.length === 0 || !text.startsWith(first)) return false
  let at = first.length
  for (let index = 0; index < rest.length; index += 2) {
    const [kind, part] = [rest[index]!, rest[index + 1]!]
    const ahead = text.slice(at, at + LONGEST_REMOVED + part.length)
    const gap = index + 2 === rest.length ? ahead.lastIndexOf(part) : ahead.indexOf(part, 1)
    const removed = ahead.slice(0, gap)
    if (gap < 1 || !(MARK.test(removed) || REMOVED[kind]!.test(removed))) return false
    at += gap + part.length
  }
  return at === text.length
}

/** Whether one value could be the other with more redacted. A guess, for where the two cannot be redacted alike. */
export function differsOnlyAtMarks(one: unknown, other: unknown): boolean {
  if (Array.isArray(one) && Array.isArray(other)) {
    const isAlike = (item: unknown, at: number): boolean =>
      item === other[at] || differsOnlyAtMarks(item, other[at])
    return one.length === other.length && one.every(isAlike)
  }
  if (typeof one !== 'string' || typeof other !== 'string' || one.length > LONGEST_COMPARED) return false
  return fits(one, other) || fits(other, one)
}
