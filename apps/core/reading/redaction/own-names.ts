import { shownIn } from './escapes.ts'
import { type Container, contentOf, outline, ownerOf } from './json-outline.ts'
import { folded } from './name-words.ts'
import { elementAt, elementsAt, type SourceElement } from './source-elements.ts'

/** What a page calls its site, its businesses and its goods. People watch these, so they must stay. */
export interface OwnNames {
  /** The site, and each brand, publisher, seller and employer. Folded. */
  businesses: Set<string>
  /** Those, and the names and makers of its goods. */
  texts: string[]
  /** The main heading. It may name a product that has no markup, or the person whom the page is about. */
  heading: string
}

const LONGEST_TEXT = 300
const BUSINESS_PROPERTY =
  'brand|manufacturer|publisher|seller|vendor|provider|hiringOrganization|site_?[nN]ame'
const BUSINESS_TYPE = 'Organi[sz]ation|Corporation|Business|Store|Brand|WebSite|MusicGroup'
const WORK_TYPE = 'Book|Audiobook|Music(?:Album|Recording|Release)|Movie|VideoGame|VisualArtwork'
const WARE_TYPE = `${WORK_TYPE}|Product(?:Group|Model)?|Vehicle|Car|Offer|JobPosting`

const BUSINESS_KEY = new RegExp(`^(?:${BUSINESS_PROPERTY})$`)
const BUSINESS = new RegExp(`(?:${BUSINESS_TYPE})\\b`)
const WARE = new RegExp(`\\b(?:${WARE_TYPE})\\b`)
const WORK = new RegExp(`\\b(?:${WORK_TYPE})\\b`)
/** What is reviewed is on offer, even if it has no markup of its own. */
const REVIEW = /\bReview\b/
const MAKER_KEY = /^(?:author|creator|byArtist|artist|composer|director|actor|illustrator|translator|readBy)$/
const WATCHED_KEY =
  /^(?:name|title|color|material|pattern|model|size|category|sku|address(?:Locality|Region))$/

const JSON_LD = /ld\+json[^<>]{0,200}>/g
const MARKED = /(?:itemtype|typeof|itemprop|property)=["']?([^"'<>]{1,100})/g
const SITE_TAG = /(?:og:site_name|application-name|product:brand|og:brand)["'\s]/g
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
  businesses: string[]
  watched: string[]
  hasWares: boolean
}

function readJson(text: string, found: Found): void {
  const { containers, values } = outline(text)
  const isWare = (container: Container | null): boolean => WARE.test(container?.types ?? '')
  const isBusiness = ({ under, types }: Container): boolean =>
    BUSINESS_KEY.test(under) || BUSINESS.test(types ?? '')
  const isMaker = ({ under, parent }: Container): boolean => MAKER_KEY.test(under) && isWare(ownerOf(parent))
  // The object with the name may stand elsewhere, under the same `@id`.
  const idsOf = (fits: (container: Container) => boolean): Set<string | null> =>
    new Set(containers.filter((one) => one.id !== null && fits(one)).map(({ id }) => id))
  const [businessIds, makerIds] = [idsOf(isBusiness), idsOf(isMaker)]

  for (const { token, container, key } of values) {
    const owner = ownerOf(container)
    if (!owner || token.kind !== 'string') continue
    const isName = key === 'name' || key === 'legalName' || key === 'alternateName'
    if (BUSINESS_KEY.test(key) || (isName && (isBusiness(owner) || businessIds.has(owner.id))))
      found.businesses.push(contentOf(text, token))
    else if (isName && (isMaker(owner) || makerIds.has(owner.id))) found.watched.push(contentOf(text, token))
    else if (
      key.startsWith('address')
        ? WATCHED_KEY.test(key)
        : isWare(owner) && (WATCHED_KEY.test(key) || MAKER_KEY.test(key))
    )
      found.watched.push(contentOf(text, token))
  }
  found.hasWares ||= containers.some((one) => isWare(one) || REVIEW.test(one.types ?? ''))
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
      found.hasWares ||= isWare || REVIEW.test(value)
      if (isWare || /Review|Comment|Article/.test(value)) isInWork = WORK.test(value)
      if (index >= propertyEnd)
        nameGoesTo = BUSINESS.test(value) ? found.businesses : isWare ? found.watched : null
      continue
    }
    const property = value.replace(/^\w+:/, '').split(' ', 1)[0]!
    const list = BUSINESS_KEY.test(property)
      ? found.businesses
      : isInWork && MAKER_KEY.test(property)
        ? found.watched
        : null
    if (list) {
      const element = elementAt(page, index)
      list.push(valueOf(element))
      propertyEnd = element?.content.start ?? 0
      nameGoesTo = element?.attributes.has('itemscope') || element?.attributes.has('typeof') ? list : null
    } else if (property === 'name' && nameGoesTo) {
      nameGoesTo.push(valueOf(elementAt(page, index)))
      nameGoesTo = null
    }
  }
}

function shown(source: string): string {
  return shownIn(source.slice(0, LONGEST_TEXT * 5)).slice(0, LONGEST_TEXT)
}

function firstText(page: string, tag: RegExp): string {
  const at = page.search(tag)
  return at === -1 ? '' : shown(valueOf(elementAt(page, at)))
}

export function ownNamesOf(page: string): OwnNames {
  const found: Found = { businesses: [], watched: [], hasWares: false }
  for (const text of jsonTexts(page)) readJson(text, found)
  readMarked(page, found)
  for (const element of elementsAt(page, SITE_TAG)) found.businesses.push(valueOf(element))

  const heading = firstText(page, /<h1[\s>]/i)
  const headings = found.hasWares || SELLS.test(page) ? [heading, firstText(page, /<title[\s>]/i)] : []
  const businesses = [...new Set(found.businesses)].map(shown)
  return {
    businesses: new Set(businesses.map(folded)),
    texts: [...businesses, ...[...new Set(found.watched)].map(shown), ...headings],
    heading,
  }
}
