import { hostOf } from '../host-name.ts'
import { selectorProblem } from '../reading/html/select.ts'
import { tidyStartUrl } from '../reading/urls.ts'
import { RequestError, type RequestErrorKind } from '../request-error.ts'
import { shortened } from '../words.ts'

export function refuse(message: string): never {
  throw new RequestError('invalid', /[.?]$/.test(message) ? message : `${message}.`)
}

/** A URL as someone typed it, in the form under which it is stored. The error never repeats a password. */
export function checkedUrl(field: string, typed: string, keepsRoute: boolean = false): string {
  const tidied = tidyStartUrl(typed, keepsRoute)
  if ('url' in tidied) return tidied.url
  const quoted = typed.includes('@') ? '' : ` (${JSON.stringify(typed.trim().slice(0, 100))})`
  return refuse(`${field}${quoted} is not a usable URL: ${tidied.problem}`)
}

/** The stored name of a host that was typed in any case, with accents, `www.` or a port, or as its home page. */
export function checkedHost(
  typed: string,
  errorKind: RequestErrorKind = 'invalid',
  field: string = 'host',
): string {
  const tidied = tidyStartUrl(typed.includes('://') ? typed : `https://${typed.trim()}`)
  // A path is refused: someone who gives one may not mean to change or erase the whole host.
  if ('url' in tidied && tidied.url === `${new URL(tidied.url).origin}/`) return hostOf(tidied.url)
  throw new RequestError(
    errorKind,
    `${field} must be a name such as shop.example, not "${shortened(typed)}".`,
  )
}

/** A pattern that starts with anything else could never match, and the job would quietly find nothing. */
export function checkPattern(field: string, pattern: string): void {
  if (pattern.startsWith('/') || pattern.startsWith('*')) return
  refuse(
    `${field} must start with / or *. It is a pattern on the path, as in robots.txt: "/shop/" or "*.pdf$"`,
  )
}

export function checkedPatterns(field: string, patterns: string[] = []): string[] {
  for (const [index, pattern] of patterns.entries()) checkPattern(`${field}[${index}]`, pattern)
  return patterns
}

export function checkedSelector(field: string, selector: string): string {
  const problem = selectorProblem(selector)
  return problem ? refuse(`${field} is not a usable CSS selector: ${problem}`) : selector
}

export function checkedList<Entry>(
  field: string,
  list: Entry[],
  check: (field: string, entry: Entry) => Entry,
): Entry[] {
  return [...new Set(list.map((entry, index) => check(`${field}[${index}]`, entry)))]
}

/** An empty list means false. */
export function flagOrList<Entry>(
  field: string,
  value: boolean | Entry[],
  check: (field: string, entry: Entry) => Entry,
): boolean | Entry[] {
  return Array.isArray(value) ? value.length > 0 && checkedList(field, value, check) : value
}
