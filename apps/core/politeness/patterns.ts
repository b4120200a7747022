/** A robots.txt-style pattern (RFC 9309 §2.2.3), cut at its wildcards. */
export interface Pattern {
  prefix: string
  /** What follows each `*`. */
  pieces: string[]
  anchored: boolean
  namesQuery: boolean
  /** In octets after normalising: of two rules, the longer is the more specific. */
  length: number
}

/** A path and query, normalised once for any number of patterns. */
export interface Target {
  text: string
  /** For patterns that name a query, where `%2F` and `%3A` equal `/` and `:` (RFC 9309 §2.2.2, figure 4). */
  withOpenQuery: string
}

const UNRESERVED = /[\w.~-]/
// A literal * or $ is escaped too, because that is the only way a pattern can name one.
const ESCAPE_OR_UNSAFE = /%[0-9a-f]{2}|[^\w.~/?:@!&()+,;=%-]+|%/gi
const ORIGIN = /^(?:https?:)?\/\/[^/?]*/i

/** Only for unsafe characters. Of those, `encodeURIComponent` leaves two as they are. */
function escapeOctets(text: string): string {
  const escaped = encodeURIComponent(text.toWellFormed())
  return /['*]/.test(escaped) ? escaped.replaceAll("'", '%27').replaceAll('*', '%2A') : escaped
}

function normalise(text: string): string {
  return text.replace(ESCAPE_OR_UNSAFE, (found) => {
    if (found.length !== 3 || found[0] !== '%') return escapeOctets(found)
    const character = String.fromCharCode(Number.parseInt(found.slice(1), 16))
    return UNRESERVED.test(character) ? character : found.toUpperCase()
  })
}

function openQuery(text: string): string {
  const start = text.indexOf('?')
  if (start < 0 || !text.includes('%', start)) return text
  return text.slice(0, start) + text.slice(start).replaceAll('%2F', '/').replaceAll('%3A', ':')
}

export function compilePattern(source: string): Pattern {
  const anchored = source.endsWith('$')
  const body = anchored ? source.slice(0, -1) : source
  const text = openQuery(body.split('*').map(normalise).join('*'))
  const [prefix = '', ...pieces] = text.split(/\*+/)
  return { prefix, pieces, anchored, namesQuery: text.includes('?'), length: text.length + Number(anchored) }
}

function targetOfPath(pathAndQuery: string): Target {
  const text = normalise(pathAndQuery)
  return { text, withOpenQuery: openQuery(text) }
}

/** Takes an absolute URL or a bare path. */
export function targetOf(url: string): Target {
  const href = url.startsWith('/') ? url : (URL.parse(url)?.href ?? url)
  const fragment = href.indexOf('#')
  const whole = fragment < 0 ? href : href.slice(0, fragment)
  // Cut from the text, since `pathname + search` loses the `?` of an empty query.
  const rest = whole.startsWith('/') ? whole : whole.replace(ORIGIN, '')
  return targetOfPath(rest.startsWith('/') ? rest : `/${rest}`)
}

/** Each piece matches as far left as it can, which leaves most room for the rest: nothing is tried twice. */
export function matchesTarget(pattern: Pattern, target: Target): boolean {
  const text = pattern.namesQuery ? target.withOpenQuery : target.text
  if (!text.startsWith(pattern.prefix)) return false
  let position = pattern.prefix.length
  let piecesLeft = pattern.pieces.length
  for (const piece of pattern.pieces) {
    piecesLeft--
    if (pattern.anchored && piecesLeft === 0) {
      return text.length - piece.length >= position && text.endsWith(piece)
    }
    const found = text.indexOf(piece, position)
    if (found < 0) return false
    position = found + piece.length
  }
  return !pattern.anchored || position === text.length
}

export function matchesPattern(pattern: string, pathAndQuery: string): boolean {
  return matchesTarget(compilePattern(pattern), targetOfPath(pathAndQuery))
}

interface TypedPattern {
  /** Set where the pattern was typed as a full URL. */
  host: string | null
  pattern: Pattern
}

const TYPED_PATTERNS_KEPT = 2000
const typedPatterns = new Map<string, TypedPattern>()

function withoutWww(host: string | undefined): string | null {
  return host?.replace(/^www\./, '') ?? null
}

function readTyped(typed: string): TypedPattern {
  const origin = /^https?:/i.test(typed) ? (ORIGIN.exec(typed)?.[0] ?? '') : ''
  const host = origin && !origin.includes('*') ? withoutWww(URL.parse(origin)?.hostname) : null
  const path = typed.slice(origin.length)
  if (/^[/*]/.test(path)) return { host, pattern: compilePattern(path) }
  // `?page=` and `.pdf$` are meant to be found anywhere; `products/` starts at the root.
  const lead = !origin && /^[?&.]/.test(path) ? '/*' : '/'
  return { host, pattern: compilePattern(lead + path) }
}

function compileTyped(typed: string): TypedPattern {
  let compiled = typedPatterns.get(typed)
  if (!compiled) {
    if (typedPatterns.size >= TYPED_PATTERNS_KEPT) typedPatterns.clear()
    compiled = readTyped(typed.trim())
    typedPatterns.set(typed, compiled)
  }
  return compiled
}

/** For patterns that people type: a full URL (which then names its host) or a missing first slash works. */
export function matchesAny(patterns: string[], url: string): boolean {
  if (patterns.length === 0) return false
  const target = targetOf(url)
  return patterns.some((typed) => {
    if (typed.trim() === '') return false
    const { host, pattern } = compileTyped(typed)
    if (!matchesTarget(pattern, target)) return false
    return host === null || host === withoutWww(URL.parse(url)?.hostname)
  })
}
