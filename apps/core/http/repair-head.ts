/** How the end of a body is found. */
export type Framing =
  | { kind: 'length'; length: number }
  | { kind: 'chunks' }
  /** `atLeast` is the number in a length such as "120 bytes", which cannot end the body but shows if it is cut. */
  | { kind: 'close'; atLeast: number }
  | { kind: 'invalid'; problem: string }

/** A head whose lines are all valid. Its lengths and transfer codings may still contradict one another. */
export interface ParsedHead {
  status: number
  isHttp10: boolean
  statusLine: string
  lines: string[]
}

/** Like Chromium, this takes up to four bytes of junk before the status line. */
export const HEAD_START = /^.{0,4}?(?=http)/is

const VALID_STATUS_LINE = /^HTTP\/1\.[01] [1-9]\d\d(?: [\t -~\x80-\xff]*)?$/
const VALID_LINE = /^[\w!#$%&'*+.^`|~-]+:[\t -~\x80-\xff]*$/
const SLOPPY_LINE = /^([\w!#$%&'*+.^`|~-]+)[ \t]*:(.*)$/s
const CONTROLS = /[^\t -~\x80-\xff]/g
const FRAMING_LINE = /^(?:content-length|transfer-encoding):/i
const PLAIN_LENGTH = /^content-length: *(\d{1,15}) *$/i
const PLAIN_CHUNKS = /^transfer-encoding: *chunked$/i

/** A valid head of HTTP/1.1 whose status allows a body. */
const PLAIN_HEAD =
  /^HTTP\/1\.1 (?![23]04)[2-9]\d\d [ -~]*\r\n(?:[\w!#$%&'*+.^`|~-]+:[\t -~\x80-\xff]*\r\n)*\r\n$/
const FRAMING_LINES = /^(?:content-length|transfer-encoding):.*/gim

/** The framing that a head's lengths and transfer codings give, if they are a single line in the usual form. */
function framingOfPlainLine(lines: string[]): Framing | undefined {
  const [line = '', other] = lines
  if (other !== undefined) return undefined
  const length = PLAIN_LENGTH.exec(line)?.[1]
  if (length) return { kind: 'length', length: Number(length) }
  return PLAIN_CHUNKS.test(line) ? { kind: 'chunks' } : undefined
}

/** A shortcut for nearly every head: its framing, if it needs no repair. */
export function plainFraming(text: string): Framing | undefined {
  return PLAIN_HEAD.test(text) ? framingOfPlainLine(text.match(FRAMING_LINES) ?? []) : undefined
}

/** A folded line continues the line before it (RFC 9112 §5.2). */
function unfold(lines: string[]): string[] {
  const whole: string[] = []
  for (const line of lines) {
    if (line[0] !== ' ' && line[0] !== '\t') whole.push(line)
    else if (whole.length > 0) whole.push(`${whole.pop()} ${line.replace(/^[ \t]+/, '')}`)
  }
  return whole
}

/** Gives the line in valid form, or null if browsers ignore it. */
function repairLine(line: string): string | null {
  if (VALID_LINE.test(line)) return line
  const [, name, value] = SLOPPY_LINE.exec(line) ?? []
  if (name === undefined || value === undefined) return null
  if (/^location$/i.test(name)) return `${name}:${value.replaceAll(CONTROLS, encodeURIComponent)}`
  const clean = value.replaceAll(CONTROLS, ' ')
  // A changed cookie would be a wrong one, and browsers drop it too.
  return /^set-cookie$/i.test(name) && clean !== value ? null : `${name}:${clean}`
}

/** Reads a head as browsers do. `text` has one character for each byte, and matches `HEAD_START`. */
export function parseHead(text: string): ParsedHead {
  const [first = '', ...rest] = text.replace(HEAD_START, '').split(/[\r\n]+/)
  const status = Number(/^\S+\s+(\d+)/.exec(first)?.[1] ?? 200)
  const isHttp10 = !/^http\/(?:1\.[1-9]|[2-9]\.\d)/i.test(first)
  const statusLine = VALID_STATUS_LINE.test(first) ? first : `HTTP/1.${isHttp10 ? 0 : 1} ${status} `
  const lines = unfold(rest)
    .map(repairLine)
    .filter((line) => line !== null)
  return { status, isHttp10, statusLine, lines }
}

function valuesOf(lines: string[], name: string): string[] {
  return lines
    .map((line) => line.toLowerCase())
    .filter((line) => line.startsWith(`${name}:`))
    .flatMap((line) => line.slice(name.length + 1).split(','))
    .map((value) => value.trim())
    .filter(Boolean)
}

function framingOfLengths(values: string[]): Framing {
  const [value = '', other] = new Set(values.map((length) => length.replace(/^0+(?=\d)/, '')))
  if (other !== undefined) return { kind: 'invalid', problem: 'it gives different values for Content-Length' }
  if (/^\d{1,15}$/.test(value)) return { kind: 'length', length: Number(value) }
  return { kind: 'close', atLeast: Number(/^\+?\d{1,15}(?!\d)/.exec(value)?.[0] ?? 0) }
}

/** Leaves the head one way to end its body. Chunks win over a length, as in RFC 9112 §6.3. */
export function settleFraming(head: ParsedHead, mayBeChunked: boolean): { text: string; framing: Framing } {
  const textOf = (lines: string[]): string => [head.statusLine, ...lines, '', ''].join('\r\n')
  const given = head.lines.filter((line) => FRAMING_LINE.test(line))
  const plain = mayBeChunked ? framingOfPlainLine(given) : undefined
  if (plain) return { text: textOf(head.lines), framing: plain }

  const codings = valuesOf(given, 'transfer-encoding')
  const framing: Framing =
    mayBeChunked && codings.includes('chunked')
      ? { kind: 'chunks' }
      : framingOfLengths(valuesOf(given, 'content-length'))
  const lines = head.lines.filter((line) => !FRAMING_LINE.test(line))
  const isGzip = codings.includes('gzip')
  if (framing.kind === 'length') lines.push(`Content-Length: ${framing.length}`)
  else if (framing.kind === 'chunks') lines.push(`Transfer-Encoding: ${isGzip ? 'gzip, ' : ''}chunked`)
  else if (isGzip) lines.push('Transfer-Encoding: gzip')
  return { text: textOf(lines), framing }
}
