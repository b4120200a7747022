import { shownIn } from './escapes.ts'
import { type Container, contentOf, outline, ownerOf } from './json-outline.ts'
import { folded, namesIn } from './name-words.ts'
import { elementAt, elementsAt, type SourceElement } from './source-elements.ts'

/** What a page calls its site, its businesses and its goods. People watch these, so they must stay. */
export interface OwnNames {
  /** The site, and each brand, publisher, seller and employer, and the authors and artists of its goods. Folded. */
  makers: Set<string>
  /** Those, and what it says of its goods. */
  texts: string[]
  /** The main heading and the title. They may name a product that has no markup, or a person whom the page is about. */
  heading: string
  title: string
  /** It has reviews or offers, which may be of goods or of a person. */
  mayBeAboutGoods: boolean
}

const LONGEST_TEXT = 5000
const BUSINESS_PROPERTY =
  'brand|manufacturer|publisher|seller|vendor|provider|hiringOrganization|site_?[nN]ame'
const BUSINESS_TYPE = 'Organi[sz]ation|Corporation|Business|Store|Brand|WebSite|MusicGroup'
const WORK_TYPE =
  'Book|Audiobook|Music(?:Album|Recording|Release)|Movie|VideoGame|VisualArtwork|SoftwareApplication'
const WARE_TYPE = `${WORK_TYPE}|Product(?:Group|Model)?|Vehicle|Car|Offer|JobPosting`

const BUSINESS_KEY = new RegExp(`^(?:${BUSINESS_PROPERTY})$`)
const BUSINESS = new RegExp(`(?:${BUSINESS_TYPE})\\b`)
const WARE = new RegExp(`\\b(?:${WARE_TYPE})\\b`)
const WORK = new RegExp(`\\b(?:${WORK_TYPE})\\b`)
const REVIEW_OR_OFFER = /\b(?:Review|Offer)\b/
const MAKER_KEY = /^(?:author|creator|byArtist|artist|composer|director|actor|illustrator|translator|readBy)$/
const NAME_KEY = /^(?:name|legalName|alternateName)$/
const WARE_KEY = /^(?:name|title|color|material|pattern|model|size|category|sku)$/
const PLACE_KEY = /^address(?:Locality|Region)$/

const JSON_LD = /ld\+json[^<>]{0,200}>/g
const MARKED = /(?:itemtype|typeof|itemprop|property)=["']?([^"'<>]{1,100})/g
const MAKER_TAG = /(?:og:site_name|application-name|product:brand|og:brand|book:author)["'\s]/g
const SELLS = /(?:product|og):price|og:type["'] content=["'](?:product|book|music)/

function* jsonTexts(page: string): Generator<string> {
  if (/^\s*[{[]/.test(page.slice(0, 1000))) return yield page
  let end = 0
  for (const { 0: tag, index } of page.matchAll(JSON_LD)) {
    if (index < end) continue
    end = page.indexOf('</script', index)
    if (end === -1) end = page.length
    yield page.slice(index + tag.length, end)
  }
}

interface Found {
  makers: string[]
  watched: string[]
  /** The types of its items. */
  types: Set<string>
}

function readJson(text: string, found: Found): void {
  const { containers, values } = outline(text)
  const ofType = (type: RegExp): Set<Container | null> =>
    new Set(containers.filter(({ types }) => types !== null && type.test(types)))
  const [wares, postings, businesses] = [ofType(WARE), ofType(/JobPosting/), ofType(BUSINESS)]
  const namesMaker = (owner: Container | null, key: string): boolean =>
    BUSINESS_KEY.test(key) || (wares.has(owner) && MAKER_KEY.test(key) && !postings.has(owner))
  // The object with the name may stand elsewhere, under the same `@id`.
  const makers = new Set(
    containers
      .filter((one) => businesses.has(one) || namesMaker(ownerOf(one.parent), one.under))
      .map((one) => one.id ?? one),
  )

  for (const { token, container, key } of values) {
    const owner = ownerOf(container)
    if (!owner || token.kind !== 'string') continue
    // A posting's description may name its recruiter.
    const isWatched = WARE_KEY.test(key) || (key === 'description' && !postings.has(owner))
    if (namesMaker(owner, key) || (NAME_KEY.test(key) && makers.has(owner.id ?? owner)))
      found.makers.push(contentOf(text, token))
    else if (PLACE_KEY.test(key) || (isWatched && wares.has(owner)))
      found.watched.push(contentOf(text, token))
  }
  for (const { types } of containers) if (types !== null) found.types.add(types)
}

function valueOf(element: SourceElement | null): string {
  return (element?.attributes.get('content') ?? element?.content)?.source ?? ''
}

/** Microdata and RDFa. With no tree at hand, a property is taken to belong to the last type before it. */
function readMarked(page: string, found: Found): void {
  let nameGoesTo: string[] | null = null
  let isInWork = false
  let propertyEnd = 0
  for (const { 0: attribute, 1: value = '', index } of page.matchAll(MARKED)) {
    if (/^(?:itemtype|typeof)/.test(attribute)) {
      const isWare = WARE.test(value)
      found.types.add(value)
      if (isWare || /Review|Comment|Article/.test(value)) isInWork = WORK.test(value)
      if (index >= propertyEnd)
        nameGoesTo = BUSINESS.test(value) ? found.makers : isWare ? found.watched : null
      continue
    }
    const property = value.replace(/^\w+:/, '').split(' ', 1)[0]!
    if (/^(?:reviews?|comment)$/.test(property)) isInWork = false
    if (BUSINESS_KEY.test(property) || (isInWork && MAKER_KEY.test(property))) {
      const element = elementAt(page, index)
      found.makers.push(valueOf(element))
      propertyEnd = element?.content.start ?? 0
      const isItem = element?.attributes.has('itemscope') || element?.attributes.has('typeof')
      nameGoesTo = isItem ? found.makers : null
    } else if (property === 'name' && nameGoesTo) {
      nameGoesTo.push(valueOf(elementAt(page, index)))
      nameGoesTo = null
    }
  }
}

function shown(source: string): string {
  return shownIn(source.slice(0, LONGEST_TEXT))
}

function firstText(page: string, tag: RegExp): string {
  const at = page.search(tag)
  return at === -1 ? '' : shown(valueOf(elementAt(page, at)))
}

export function ownNamesOf(page: string): OwnNames {
  const found: Found = { makers: [], watched: [], types: new Set() }
  for (const text of jsonTexts(page)) readJson(text, found)
  readMarked(page, found)
  const headEnd = page.indexOf('</head>')
  const head = headEnd === -1 ? page : page.slice(0, headEnd)
  for (const element of elementsAt(head, head.matchAll(MAKER_TAG))) found.makers.push(valueOf(element))

  const heading = firstText(page, /<h1[\s>]/i)
  const title = firstText(page, /<title[\s>]/i)
  const types = [...found.types].join(' ')
  // People make offers too, so an offer alone does not make it a page about goods.
  const isAboutGoods = WARE.test(types.replaceAll('Offer', '')) || SELLS.test(head)
  const makers = [...new Set(found.makers)].map(shown)
  return {
    makers: new Set(makers.flatMap(namesIn).map(folded)),
    texts: [...makers, ...[...new Set(found.watched)].map(shown), ...(isAboutGoods ? [heading, title] : [])],
    heading,
    title,
    mayBeAboutGoods: REVIEW_OR_OFFER.test(types),
  }
}
