import { isAscii, isUtf8 } from 'node:buffer'
import whatwg from 'whatwg-encoding'

const PRESCAN_WINDOW = 1024
/** The standard asks only for the prescan, but browsers also heed a declaration that comes later. */
const DECLARATION_WINDOW = 65_536

const XML_DECLARATION = /^(\s*<\?xml\s[^>]{0,100}?encoding\s*=\s*["'])([^"'>]{1,40})/
const CHARSET_PARAMETER = /charset\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s;"',][^\s;,]*))/di
const ATTRIBUTE = /([^\s/>=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?/dg
const MARKUP = /<!--|<([a-z][^\s/>]*)(?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*(>?)/gi
const RAW_TEXT = new Set(['script', 'style', 'title', 'textarea'])

/** A charset's name as a text declares it, and where. */
interface Declaration {
  charset: string
  start: number
  end: number
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength)
}

/** The Encoding Standard's name for a label, in lower case; null for an unknown one. */
function charsetNamed(label: string): string | null {
  const name = whatwg.labelToName(label)
  if (name) return name.toLowerCase()
  try {
    return new TextDecoder(label).encoding
  } catch {
    return null
  }
}

/** The first group that took part in the match, from group `from` on. */
function captured(match: RegExpExecArray, from: number, offset: number): { value: string; start: number } {
  const group = match.findIndex((value, index) => index >= from && value !== undefined)
  return { value: match[group] ?? '', start: offset + (match.indices?.[group]?.[0] ?? 0) }
}

function declaration(label: { value: string; start: number }): Declaration | null {
  const named = charsetNamed(label.value)
  if (named === null) return null
  // Text in which the declaration could be read as ASCII is not UTF-16, whatever it says.
  const charset = named.startsWith('utf-16') ? 'utf-8' : named === 'x-user-defined' ? 'windows-1252' : named
  return { charset, start: label.start, end: label.start + label.value.length }
}

function metaDeclaration(tag: string, offset: number): Declaration | null {
  const attributes = new Map<string, { value: string; start: number }>()
  for (const match of tag.matchAll(ATTRIBUTE)) {
    const name = match[1]!.toLowerCase()
    if (!attributes.has(name)) attributes.set(name, captured(match, 2, offset))
  }
  const charset = attributes.get('charset')
  if (charset) return declaration(charset)
  const content = attributes.get('content')
  if (!content || attributes.get('http-equiv')?.value.toLowerCase() !== 'content-type') return null
  const parameter = CHARSET_PARAMETER.exec(content.value)
  return parameter && declaration(captured(parameter, 1, content.start))
}

function* metaDeclarations(head: string, skipped: Set<string>): Generator<Declaration> {
  if (!/charset/i.test(head)) return
  const markup = new RegExp(MARKUP)
  for (let match = markup.exec(head); match; match = markup.exec(head)) {
    const name = match[1]?.toLowerCase()
    if (name === undefined || skipped.has(name)) {
      const closer = new RegExp(name === undefined ? '-->' : `</${name}`, 'gi')
      closer.lastIndex = match.index + 2
      if (!closer.test(head)) return
      markup.lastIndex = closer.lastIndex
    } else if (name === 'meta' && match[2] === '>') {
      const found = metaDeclaration(match[0], match.index)
      if (found) yield found
    }
  }
}

function* declarationsIn(head: string): Generator<Declaration> {
  if (/^\s*[{[]/.test(head)) return
  yield* metaDeclarations(head, RAW_TEXT)
  const xml = XML_DECLARATION.exec(head)
  const found = xml && declaration({ value: xml[2]!, start: xml[1]!.length })
  if (found) yield found
}

/** By a byte-order mark, or by the zero bytes in the first two characters of markup or JSON. */
export function markedCharset(bytes: Uint8Array): string | null {
  const marked = whatwg.getBOMEncoding(bytes)
  if (marked) return marked.toLowerCase()
  const start = asBuffer(bytes).toString('latin1', 0, 6).replaceAll('\0', '°')
  if (/^[<{[]°[^°]°[^°]°/.test(start)) return 'utf-16le'
  return /^°[<{[]°[^°]°[^°]/.test(start) ? 'utf-16be' : null
}

export function headerCharset(contentType: string | undefined): string | null {
  const parameter = CHARSET_PARAMETER.exec(contentType ?? '')
  return parameter && charsetNamed(captured(parameter, 1, 0).value)
}

/** Mark, header, declaration in the text, then UTF-8 if the bytes are valid as that, else windows-1252. */
export function sniffCharset(bytes: Uint8Array, contentType: string | undefined): string {
  const outer = markedCharset(bytes) ?? headerCharset(contentType)
  if (outer) return outer
  const head = asBuffer(bytes).toString('latin1', 0, DECLARATION_WINDOW)
  const [declared] = declarationsIn(head)
  if (declared) return declared.charset
  if (isUtf8(bytes) && !isAscii(bytes)) return 'utf-8'
  // The standard's prescan also takes a <meta> that stands in a script, which is better than no hint.
  const [quoted] = metaDeclarations(head.slice(0, PRESCAN_WINDOW), new Set())
  return quoted?.charset ?? (isAscii(bytes) ? 'utf-8' : 'windows-1252')
}

/** Drops a byte-order mark. */
export function decode(bytes: Uint8Array, charset: string): string {
  if (charset === 'utf-8') {
    if (isAscii(bytes)) return asBuffer(bytes).toString('latin1')
    return asBuffer(bytes).toString('utf8', whatwg.getBOMEncoding(bytes) === 'UTF-8' ? 3 : 0)
  }
  // Node's own decoder takes windows-1252 for Latin-1 and loses €, so it gets only what the other lacks.
  const name = whatwg.labelToName(charset)
  return name ? whatwg.decode(asBuffer(bytes), name).toWellFormed() : new TextDecoder(charset).decode(bytes)
}

/** The text with its own declarations saying UTF-8, ready to be stored as that. */
export function declaringUtf8(text: string): string {
  const declarations = [...declarationsIn(text.slice(0, DECLARATION_WINDOW))]
  let changed = text
  for (const { start, end } of declarations.toSorted((one, other) => other.start - one.start)) {
    if (charsetNamed(text.slice(start, end)) === 'utf-8') continue
    changed = `${changed.slice(0, start)}utf-8${changed.slice(end)}`
  }
  return changed
}
