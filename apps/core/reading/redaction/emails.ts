import { createRequire } from 'node:module'
import { type Edit, EMAIL_MARK } from './edits.ts'
import { glyphAt, glyphsBetween, INLINE_MARKUP, markupIn, UNSPACED } from './escapes.ts'
import { isNoAddress } from './not-addresses.ts'
import { type ScannedText, search } from './scanned-text.ts'

const AT_SIGN = search(
  /[@＠]|&(?:amp;){0,2}(?:#0{0,5}64(?!\d);?|#x0{0,4}40;?|commat;)|%(?:25)?40|\\(?:u00|x)40|[[({] ?(?:at|ät|arroba|@) ?[\])}]/i,
  [
    '@',
    '＠',
    '&amp;',
    '&#0',
    '&#64',
    '&#x',
    '&commat;',
    '%25',
    '%40',
    '\\u00',
    '\\x40',
    [/[[({]/, /[aä]/i, /[tr]/i],
    [/[[({]/, /[ @]/, /[aä@ \])}]/i],
  ],
)
const SPELLED_DOT = / ?[[({] ?(?:dot|punkt|punto|point|\.) ?[\])}] ?| dot /iy
const SPELLED_DOT_BEFORE = new RegExp(`(?:${SPELLED_DOT.source})$`, 'i')
const SPACE_BEFORE = /(?:[ \u00a0]|&nbsp;)$/
const MARKUP_BEFORE = new RegExp(`(?:${INLINE_MARKUP}){1,3}$`, 'i')
/** Cloudflare writes an address as hex, XORed with its first byte. */
const CLOUDFLARE = search(/((?<=data)-cfemail=\\{0,3}["']?|\/email-protection#)[\da-f]{8,}/i, [
  '-cfemail',
  '/email',
])
const CLOUDFLARE_AS_WRITTEN = search(/-cfemail|-protection#/, ['-cfemail', '-protection'])

const LOCAL_CHAR = /^[\p{L}\p{M}\p{N}._+'-]$/u
const LABEL_CHAR = /^[\p{L}\p{M}\p{N}-]$/u
const LOCAL_SOURCE = /[\p{L}\p{M}\p{N}._+'%&#;\\\u00ad\u200b-]/u
/** RFC 5321 §4.5.3.1 allows 64 characters, and an escape spells each in up to 12. */
const MAX_LOCAL_SOURCE = 64 * 12
const MAX_DOMAIN = 253

/** `logo@2x.ai` and `lib@1.2.3.zip` end in real top-level domains. */
const DENSITY_OR_VERSION = /^(?:\d(?:\.\d+)?x(?:[.-]|$)|v?\d+\.\d+(?:[.-]|$))/
const PRIVATE_SUFFIX = /\.(?:example|test|invalid|localhost|local|internal|lan|corp)$/
/** Minified scripts have `if(at)x.id=1`. */
const SCRIPT_KEYWORD = /^(?:if|while|switch)\($/

let tldts: typeof import('tldts') | undefined

function endsInTopLevelDomain(domain: string): boolean {
  if (PRIVATE_SUFFIX.test(domain)) return true
  const suffixes: typeof import('tldts') = (tldts ??= createRequire(import.meta.url)('tldts'))
  return suffixes.parse(domain, { extractHostname: false }).isIcann === true
}

function changesScript(one: string, other: string): boolean {
  return UNSPACED.test(one) !== UNSPACED.test(other) && /\p{L}{2}/u.test(one + other)
}

/** The dotted names that the text from here could be, shortest first, each with where it ends. */
function domainCandidates(text: string, from: number, spelled: boolean): { name: string; end: number }[] {
  const candidates: { name: string; end: number }[] = []
  let name = ''
  let end = from
  const note = (): void => {
    if (name.includes('.') && !name.endsWith('.')) candidates.push({ name: name.toLowerCase(), end })
  }

  for (let at = from, steps = 0; steps < MAX_DOMAIN; steps++) {
    SPELLED_DOT.lastIndex = at
    const glyph = SPELLED_DOT.test(text) ? { char: '.', end: SPELLED_DOT.lastIndex } : glyphAt(text, at)
    at = glyph.end
    if (spelled && name === '' && /^\s$/.test(glyph.char) && steps < 2) continue
    if (glyph.char === '' || glyph.char === '.' || glyph.char === '-') note()
    if (glyph.char === '') continue
    const fits = glyph.char === '.' ? name !== '' && !name.endsWith('.') : LABEL_CHAR.test(glyph.char)
    if (!fits || changesScript(name.slice(-1), glyph.char)) break
    name += glyph.char
    end = at
  }
  note()
  return candidates
}

function domainEnd(text: string, from: number, spelled: boolean, certain: boolean): number | null {
  const candidates = domainCandidates(text, from, spelled)
  const longest = candidates.at(-1)
  if (!longest || DENSITY_OR_VERSION.test(longest.name)) return null
  // A valid domain that ends at a tag wins: what follows the tag is another word.
  const atTag = candidates.find(({ name, end }) => text[end] === '<' && endsInTopLevelDomain(name))
  const found = atTag ?? candidates.findLast(({ name }) => endsInTopLevelDomain(name))
  return found?.end ?? (certain ? longest.end : null)
}

/** Where the run of an address's characters that ends at `end` starts; `end` if there is none. */
function wordStart(text: string, floor: number, end: number): number {
  let from = end
  while (from > floor && end - from < MAX_LOCAL_SOURCE && LOCAL_SOURCE.test(text[from - 1]!)) from--
  // Escapes can only be read forwards, and from the first of their backslashes.
  while (from > floor && text[from - 1] === '\\') from--

  let start = end
  let next = ''
  for (const glyph of glyphsBetween(text, from, end).toReversed()) {
    if (glyph.char === '') continue
    if (!LOCAL_CHAR.test(glyph.char) || changesScript(glyph.char, next)) break
    if (glyph.char === '.' && next === '.') break
    // An apostrophe is part of o'name, but in `x='name@…` it is a quote.
    if (!/[.'+-]/.test(glyph.char)) start = glyph.start
    next = glyph.char
  }
  return start
}

function lengthBefore(pattern: RegExp, text: string, floor: number, end: number, reach: number): number {
  return pattern.exec(text.slice(Math.max(floor, end - reach), end))?.[0].length ?? 0
}

function localStart(text: string, floor: number, sign: number, spelled: boolean): number | null {
  let end = sign
  if (text[sign] === '\\') while (end > floor && text[end - 1] === '\\') end--
  if (text[end - 1] === '>') end -= lengthBefore(MARKUP_BEFORE, text, floor, end, 300)
  if (spelled) end -= lengthBefore(SPACE_BEFORE, text, floor, end, 6)

  let start = wordStart(text, floor, end)
  if (start === end || (spelled && SCRIPT_KEYWORD.test(text.slice(start, sign + 1)))) return null
  if (!spelled) return start
  for (;;) {
    const dot = start - lengthBefore(SPELLED_DOT_BEFORE, text, floor, start, 12)
    const earlier = dot < start ? wordStart(text, floor, dot) : dot
    if (earlier === dot) return start
    start = earlier
  }
}

function redactCloudflare(page: ScannedText): number {
  if (!page.has(CLOUDFLARE_AS_WRITTEN)) return 0
  const edits = Array.from(page.matches(CLOUDFLARE), ({ 0: whole, 1: lead, index }) => ({
    start: index + lead!.length,
    end: index + whole.length,
    text: EMAIL_MARK,
  }))
  page.edit(edits)
  return edits.length
}

/** Works outwards from each at-sign, never back past the one before, so the time is linear in the text. */
export function redactEmails(page: ScannedText, version: number): number {
  const source = page.text
  const edits: Edit[] = []
  let floor = 0
  for (const sign of page.matches(AT_SIGN)) {
    if (sign.index < floor) continue
    const after = sign.index + sign[0].length
    const spelled = /^[[({]/.test(sign[0])
    const start = localStart(source, floor, sign.index, spelled)
    floor = after
    if (start === null) continue
    const inMailto = source.slice(Math.max(0, start - 7), start).toLowerCase() === 'mailto:'
    const end = domainEnd(source, after, spelled, inMailto)
    if (end === null) continue
    if (version >= 2 && !spelled && !inMailto && isNoAddress(source, start, sign.index, end)) continue
    edits.push({ start, end, text: EMAIL_MARK + markupIn(source.slice(start, end)) })
    floor = end
  }
  page.edit(edits)
  return edits.length + redactCloudflare(page)
}
