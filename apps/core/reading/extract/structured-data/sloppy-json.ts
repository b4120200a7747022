type Container = unknown[] | Record<string, unknown>

interface Frame {
  container: Container
  /** In an object: the key whose value comes next. */
  key: string | null
}

const CLOSING_QUOTES: Record<string, string> = { '"': '"', "'": "'", '“': '”', '”': '”' }
const ESCAPES: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' }
const LITERALS = new Map<string, unknown>([
  ['true', true],
  ['false', false],
  ['null', null],
  ['none', null],
  ['undefined', null],
  ['nan', null],
])
const COMMENT = /\/\/[^\n\r]*|\/\*[^]*?(?:\*\/|$)/y
const BARE_KEY = /[^\s:,{}[\]"']+/y
/** A template that prints `"price": 12,50` means one value. */
const BARE_MEMBER = /\d[\d.]*(?:,\d[\d.]*)+(?=\s*[,}"])|(?:[^\n\r,{}[\]"/]|(?<!\s)\/(?!\*))+/y
const BARE_ELEMENT = /[^\s,{}[\]"]+/y
const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?$/i

/** What may follow the quote that ends a string; any other quote is one that the template forgot to escape. */
const AFTER_KEY = /\s*(?:[:,}]|$)/y
const AFTER_MEMBER =
  /\s*(?:[}\]]|$|\/[/*]|;\s*["}]|["'][^"'\n]{1,80}["']\s*:|,\s*(?:["'“{}\],]|\/[/*]|$|[\w@$]{1,80}\s*:))/y
const AFTER_ELEMENT = /\s*(?:[,\]}]|$|\/[/*])|\s+["']/y

function matchAt(pattern: RegExp, text: string, at: number): string | null {
  pattern.lastIndex = at
  return pattern.exec(text)?.[0] ?? null
}

function unescaped(raw: string): string {
  return raw.replace(/\\(u[\da-fA-F]{4}|x[\da-fA-F]{2}|[^])/g, (_, code: string) =>
    code.length > 1 ? String.fromCharCode(parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
  )
}

/** The index of the quote that closes the string opened at `start`, or -1. */
function stringEnd(text: string, start: number, follower: RegExp): number {
  const quote = CLOSING_QUOTES[text.charAt(start)]
  for (let at = start + 1; at < text.length; at++) {
    if (text[at] === '\\') at++
    else if (text[at] === quote && matchAt(follower, text, at + 1) !== null) return at
  }
  return -1
}

function bareValue(word: string): unknown {
  if (JSON_NUMBER.test(word)) return Number(word)
  return LITERALS.has(word.toLowerCase()) ? LITERALS.get(word.toLowerCase()) : word
}

function put(frame: Frame, value: unknown): void {
  if (Array.isArray(frame.container)) frame.container.push(value)
  else if (frame.key !== null && frame.key !== '__proto__') frame.container[frame.key] = value
  frame.key = null
}

/**
 * The objects and lists in text that is nearly JSON. It makes one pass with a stack of its own, where repair
 * libraries recurse and backtrack, since the text comes from strangers.
 */
export function readLeniently(text: string): unknown[] {
  const roots: Container[] = []
  const stack: Frame[] = []
  let at = 0
  while (at < text.length) {
    const char = text.charAt(at)
    const frame = stack.at(-1)
    const comment = char === '/' && frame ? matchAt(COMMENT, text, at) : null
    if (comment) {
      at += comment.length
    } else if (char === '{' || char === '[') {
      const container = char === '{' ? {} : []
      if (frame) put(frame, container)
      else roots.push(container)
      stack.push({ container, key: null })
      at++
    } else if (char === '}' || char === ']') {
      stack.pop()
      at++
    } else if (!frame || /[\s,:;]/.test(char)) {
      // A comma straight after a key: the template printed no value.
      if (frame && char === ',') frame.key = null
      at++
    } else {
      at = readScalar(text, at, frame)
    }
  }
  return roots.filter((root) => Object.keys(root).length > 0)
}

/** Reads a key or a value into the frame and returns where it ends. One cut off by the end of the text is dropped. */
function readScalar(text: string, start: number, frame: Frame): number {
  const isList = Array.isArray(frame.container)
  const isKey = !isList && frame.key === null
  if (Object.hasOwn(CLOSING_QUOTES, text.charAt(start))) {
    const end = stringEnd(text, start, isKey ? AFTER_KEY : isList ? AFTER_ELEMENT : AFTER_MEMBER)
    if (end < 0) return text.length
    const value = unescaped(text.slice(start + 1, end))
    if (isKey) frame.key = value
    else put(frame, value)
    return end + 1
  }
  const word =
    matchAt(isKey ? BARE_KEY : isList ? BARE_ELEMENT : BARE_MEMBER, text, start) ?? text.charAt(start)
  const end = start + word.length
  if (isKey) frame.key = word
  else if (end < text.length) put(frame, bareValue(word.trim()))
  return end
}
