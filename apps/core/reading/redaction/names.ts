import { applyEdits, PERSON_MARK } from './edits.ts'
import { markupIn, shownIn, textBefore, unescaped } from './escapes.ts'
import { findNames, type FoundName } from './find-names.ts'
import { folded, isDistinct, isNobody, namesIn, withoutLead } from './name-words.ts'
import type { People } from './people.ts'
import { elementsAt, textsIn, capturedBy } from './source-elements.ts'

const REACH = 400
const TAG_START = /^<\/?(?:[a-z][\w:-]*(?:\s|$)|$)/i
const OPEN_ATTRIBUTE = /\s([\w:-]{1,60})\s?=\s?(?:"[^"]*|'[^']*)$/
/** These say what an element is or where it leads. */
const KEPT_ATTRIBUTE = /^(?:class|id|for|name|style|action|(?:.*[:-])?(?:href|src|srcset|url|link))$/i
const URL_START = /^(?:https?:\/\/|\.{0,2}\/\S|www\.|\S{0,200}\?[\w-]{1,40}=)/i
const FILE_ENDING = /^\.(?:html?|php|aspx?|pdf|jpe?g|png|gif|webp|svg)\b/i
const BUSINESS =
  'brand|manufacturer|designer|publisher|seller|company|employer|marke|hersteller|marque|marca|merk'
/** The word has a colon after it or is all that its element says, unlike in "I love this brand!". */
const BUSINESS_LABEL = new RegExp(
  String.raw`(?:\b(?:${BUSINESS})["\\]{0,4} ?[:=]|[>"]\s*(?:${BUSINESS})|\bsold by:?)(?:[\s"'\\]|&nbsp;|<[^<>]*>)*$`,
  'i',
)

const BYLINE_CLASS =
  /(?:[aA]uthor|[rR]eviewer|[bB]yline|review[_-]{0,2}[nN]ame)(?<=class=["']?[^"'<>=]{1,200})/g
const BYLINE_VALUE =
  /(?:[aA]uthor|[rR]eviewer|[nN]ick)[\w-]{0,12}(?:\\{0,3}"\s?:\s?\[?|=|" content=)\\{0,3}"((?:\\u|[^"\\]){1,80})/dg

function isInUrl(before: string): boolean {
  const value = unescaped(before)
    .split(/["<>\n]/)
    .at(-1)!
  const word = value.slice(value.lastIndexOf(' ') + 1).replace(/^['(]/, '')
  // A URL with spaces in it is known only where it is a whole string.
  return (
    URL_START.test(`${word}.`) ||
    (before.includes('"') && !before.endsWith(`>${value}`) && URL_START.test(value))
  )
}

function mustStay(text: string, { start, end }: FoundName): boolean {
  const before = textBefore(text, start, REACH)
  const open = before.lastIndexOf('<')
  // In a long tag, its start is out of reach.
  if (open >= before.lastIndexOf('>')) {
    const tag = before.slice(Math.max(0, open))
    const attribute = OPEN_ATTRIBUTE.exec(tag)?.[1]
    if (attribute === undefined ? TAG_START.test(tag) : KEPT_ATTRIBUTE.test(attribute)) return true
  }
  return isInUrl(before) || FILE_ENDING.test(text.slice(end, end + 6)) || BUSINESS_LABEL.test(before)
}

/** A name such as "Rose" is a word too, so it goes only where the page says that it is an author's. */
function findInBylines(text: string, names: Set<string>): FoundName[] {
  const marked = Array.from(elementsAt(text, text.matchAll(BYLINE_CLASS)), ({ content }) =>
    textsIn(content),
  ).flat()
  return [...marked, ...capturedBy(text, BYLINE_VALUE)]
    .map(({ start, end, source }) => {
      const name = withoutLead(source)
      return { start: start + source.length - name.length, end, name: folded(shownIn(name)) }
    })
    .filter(({ name }) => names.has(name))
}

/** Which of the names stand in these texts, with or without capitals. */
function namesAmong(texts: string[], names: Set<string>): string[] {
  const capitalised = texts.join('\0').replace(/(?<!\p{L})\p{Ll}/gu, (letter) => letter.toUpperCase())
  return findNames(capitalised, names).map(({ name }) => name)
}

/** The names that are also part of what people watch. A heading keeps an author's name, but not its subject's. */
function namesToKeep(people: People, distinct: Set<string>): Set<string> {
  const { makers, texts, heading, title, mayBeAboutGoods } = people.own()
  const isProfile = namesIn(heading).some((name) => people.names.has(folded(name)))
  const headings = mayBeAboutGoods ? [heading, title] : isProfile ? [] : [heading.replace(/\bby .*/i, '')]
  const authors = namesAmong(headings, distinct).filter((name) => !people.subjects.has(name))
  return new Set([...makers, ...namesAmong(texts, distinct), ...authors])
}

/** Removes from the rest of a page the names that were removed from its structured data. */
export function redactNames(text: string, people: People): string {
  const known = [...people.names].filter((name) => !isNobody(name))
  if (known.length === 0) return text
  const distinct = new Set(known.filter(isDistinct))
  const found = findNames(text, distinct).filter((place) => !mustStay(text, place))
  const places = [...found, ...findInBylines(text, new Set(known))]
  if (places.length === 0) return text

  const kept = namesToKeep(people, distinct)
  const edits = places
    .filter(({ name }) => !kept.has(name))
    .map(({ start, end }) => ({ start, end, text: PERSON_MARK + markupIn(text.slice(start, end)) }))
  return applyEdits(text, edits)
}
