import { type Edit, PERSON_MARK } from './edits.ts'
import { shownIn } from './escapes.ts'
import { AUTHOR_PROPERTY, type People } from './people.ts'
import { type ScannedText, search } from './scanned-text.ts'
import { elementAt, elementsAt, type SourceElement, type Stretch, textsIn } from './source-elements.ts'

const AUTHOR_ATTRIBUTE = search(/rop(?:erty)?=["']?[^"'<>=]{0,100}?(?:author|creator|reviewe(?:r|dBy))\b/, [
  'rop=',
  'roperty=',
])
const NAME_ATTRIBUTE = /(?:itemprop|property)=["']?(?:\w+:)?name\b/i
const TYPE_ATTRIBUTE = /\s(?:itemtype|typeof)=/i
/** What a byline says beside the name. */
const NO_NAME = /^(?:and|und|et|on|am|at|in|le|el)$|\b(?:19|20)\d\d\b|\bago$/i
/** A script that builds the element has code or a placeholder where the name will be. */
const CODE = /["'] ?\+|"[,:]"|\{\{|\$\{/
const LONGEST_BYLINE = 120

function isUntypedAuthor({ attributes, content }: SourceElement): boolean {
  const properties = (attributes.get('itemprop') ?? attributes.get('property'))?.source.split(/\s+/) ?? []
  const isTyped =
    attributes.has('itemtype') || attributes.has('typeof') || TYPE_ATTRIBUTE.test(content.source)
  return !isTyped && properties.some((name) => AUTHOR_PROPERTY.test(name))
}

function namePlaces(text: string, author: SourceElement): Stretch[] {
  const at = author.content.source.search(NAME_ATTRIBUTE)
  const { attributes, content } = (at !== -1 && elementAt(text, author.content.start + at)) || author
  const value = attributes.get('content')
  const texts = textsIn(content).filter(({ source }) => !NO_NAME.test(shownIn(source)))
  // After the name, a long text goes on about its author.
  const shown = shownIn(content.source).length > LONGEST_BYLINE ? texts.slice(0, 1) : texts
  // A figure after the name is a date or a count.
  const names = shown.filter(({ source }, index) => index === 0 || !/\d/.test(shownIn(source)))
  return (value ? [value, ...names] : names).filter(({ source }) => !CODE.test(source))
}

/** Overwrites the authors that microdata or RDFa give as text. Their links stay. */
export function redactMarkedAuthors(page: ScannedText, people: People): number {
  const { text } = page
  const edits: Edit[] = []
  let count = 0
  let floor = 0
  for (const author of elementsAt(text, page.matches(AUTHOR_ATTRIBUTE))) {
    if (author.content.start < floor || !isUntypedAuthor(author)) continue
    floor = author.content.end
    const places = namePlaces(text, author)
    // One name may be spread over several elements.
    if (places.length > 1 && !people.takeAuthor(places.map(({ source }) => source).join(' '))) continue
    const taken = places.filter(({ source }) => people.takeAuthor(source))
    for (const { start, end } of taken) edits.push({ start, end, text: PERSON_MARK })
    if (taken.length > 0) count++
  }
  page.edit(edits)
  return count
}
