import { BUY_BUTTON, OTHER_AMOUNT_BEFORE } from '../extract/presets/shop-words.ts'
import { type Content, type Line, ownLines, textLength } from './content.ts'
import type { Declared } from './declared.ts'
import type { SubjectKind } from './subject.ts'
import { APPLY, plain } from './wording.ts'

/** How far below its heading, in lines, a product's price stands. */
const PRICE_REACH = 25
const LONGEST_LABEL = 40
const LONGEST_PRICE = 50
/** A listing may open with a few words of its own. An article has more before any list of links. */
const LONGEST_INTRODUCTION = 600
const LISTING_CONTROL =
  /^(?:filt[er]|sort|trier|ordenar|ordina|price range|showing|фильтр|сортир)|\d (?:products|items|results|produkte|produits|productos|produtos|prodotti|producten|товар)/i
const PRICE_FILTER =
  /^(?:under|up to|less than|below|bis|unter)\b|\d\D{0,4}(?:[-–]|to|bis)\s\D{0,4}\d|\(\d+\)$/i

function isOwnPrice({ text, hasPrice, isLink, tile }: Line): boolean {
  if (!hasPrice || isLink || tile === 'priced' || text.length > LONGEST_PRICE) return false
  return !PRICE_FILTER.test(text) && !OTHER_AMOUNT_BEFORE.test(text)
}

function isListingControl({ text }: Line): boolean {
  return text.length < LONGEST_LABEL && LISTING_CONTROL.test(text)
}

function isBuyButton({ text, tile }: Line): boolean {
  return tile !== 'priced' && text.length < LONGEST_LABEL && BUY_BUTTON.test(text)
}

export function isApplyButton({ text, tile, element }: Line): boolean {
  return !tile && text.length < LONGEST_LABEL && !('disabled' in element.attribs) && APPLY.test(plain(text))
}

/** Whether the heading has a price or a buy button of its own, above any tiles. */
export function isForSale({ after }: Content): boolean {
  const firstTile = after.findIndex(({ tile }) => tile === 'priced')
  const own = firstTile === -1 ? after : after.slice(0, firstTile)
  const price = own.slice(0, PRICE_REACH).find(isOwnPrice)
  // Between a heading and its tiles, a price beside a filter's controls is one of its choices.
  const isFilter = firstTile !== -1 && (price?.element.name === 'label' || own.some(isListingControl))
  return (price !== undefined && !isFilter) || own.some(isBuyButton)
}

function hasTilesFirst({ after }: Content, tile: Line['tile']): boolean {
  const first = after.findIndex((line) => line.tile === tile)
  return first !== -1 && textLength(ownLines(after.slice(0, first))) < LONGEST_INTRODUCTION
}

function isMostlyTiles(lines: Line[]): boolean {
  return lines.filter(({ tile }) => tile).length > ownLines(lines).length
}

/** A product's page has a few priced tiles too, for its variants and offers, among much text of its own. */
function isShelf(content: Content): boolean {
  if (!hasTilesFirst(content, 'priced') || isForSale(content)) return false
  const fromFirstTile = content.after.slice(content.after.findIndex(({ tile }) => tile === 'priced'))
  const run = fromFirstTile.findIndex(({ tile }) => !tile)
  return run === -1 || run > PRICE_REACH || isMostlyTiles(fromFirstTile.slice(0, PRICE_REACH))
}

function isListOfLinks(content: Content): boolean {
  const { after } = content
  const tiles = after.filter(({ tile }) => tile)
  return hasTilesFirst(content, 'plain') && textLength(tiles) > textLength(ownLines(after))
}

export function kindOf(content: Content, declared: Declared | null, openGraphType: string): SubjectKind {
  // Shops declare a category as a product, to get stars in search results. A real one has a code.
  if (declared?.kind === 'product')
    return declared.codes.length === 0 && isShelf(content) ? 'listing' : 'product'
  if (declared?.kind === 'posting') return 'posting'
  if (isShelf(content)) return 'listing'
  if (declared) return declared.kind
  if (/^(?:og:)?product(?:\.item)?$/.test(openGraphType) || isForSale(content)) return 'product'
  if (content.after.filter(isApplyButton).length === 1) return 'posting'
  if (openGraphType === 'product.group') return 'listing'
  if (content.after.some(({ tile }) => tile === 'priced') && isMostlyTiles(content.after)) return 'listing'
  return openGraphType !== 'article' && isListOfLinks(content) ? 'listing' : 'other'
}
