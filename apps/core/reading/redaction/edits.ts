/** None has a space or a quote, so each can stand in an attribute, a JSON string or a URL. */
export const EMAIL_MARK = '[redacted-email]'
export const PHONE_MARK = '[redacted-phone]'
export const PERSON_MARK = '[redacted]'

export function hasMark(text: string): boolean {
  return text.includes('[redacted')
}

export interface Edit {
  start: number
  end: number
  text: string
}

/** A text after one kind of thing was removed from it, and how many there were. */
export interface Removal {
  text: string
  count: number
}

/** In order. Where edits overlap, the one that starts first gives the text, and all that either covers goes. */
export function withoutOverlaps(edits: Edit[]): Edit[] {
  const apart: Edit[] = []
  for (const edit of edits.toSorted((one, other) => one.start - other.start || other.end - one.end)) {
    const last = apart.at(-1)
    if (!last || edit.start >= last.end) apart.push(edit)
    else if (edit.end > last.end) apart[apart.length - 1] = { ...last, end: edit.end }
  }
  return apart
}

export function applyEdits(text: string, edits: Edit[]): string {
  if (edits.length === 0) return text
  const parts: string[] = []
  let at = 0
  for (const edit of withoutOverlaps(edits)) {
    parts.push(text.slice(at, edit.start), edit.text)
    at = edit.end
  }
  parts.push(text.slice(at))
  return parts.join('')
}
