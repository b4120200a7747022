import { type Document, type Element, isTag } from 'domhandler'
import { descendants } from '../html/elements.ts'
import { selectAll } from '../html/select.ts'
import { visibleText } from '../html/text.ts'
import { relations } from '../links.ts'
import { captionOf, isButton, isDisabled } from './controls.ts'
import { lineage } from './forms.ts'

const NEXT_WORDS = new RegExp(
  `^(?:${[
    '(?:go to )?(?:the )?next(?: page| results?| \\d+(?: \\p{L}+)?)?|older(?: posts| entries)?|(?:load |show )?more results|load more',
    '(?:zur )?nächste[nr]?(?: seite| \\d+)?|weiter|vor(?:wärts)?|(?:page |\\d+ )?suivante?s?',
    '(?:página |pagina )?(?:siguientes?|seguinte|próxim[ao]|successiv[aoi])(?: página| \\d+)?|avanti|volgende(?: pagina)?',
    'nästa(?: sida)?|neste(?: side)?|næste(?: side)?|seuraava(?: sivu)?|następna(?: strona)?|dalej|další|következő',
    'sonraki(?: sayfa)?|следующ\\p{L}+(?: страница| \\d+)?|далее|впер[её]д|наступна|далі|επόμενη|التالي|הבא',
    '次(?:へ|のページへ?|の ?\\d+ ?件)?|下一?[页頁]|다음(?: ?페이지)?|berikutnya|selanjutnya|ถัดไป',
  ].join('|')})$`,
  'iu',
)
/** "»" and ">>" lead to the last page where a pager has both kinds. */
const NEXT_ARROWS = [/^[>›→❯▶►⟩〉]$/, /^(?:»|>>|≫)$/]
const NEXT_NAME =
  /(?:^|[^a-zA-Z])(?:next|Next|NEXT)(?:[pP]age|[lL]ink|[bB]utton|[bB]tn|postslink)?(?![a-z])|[a-z]Next(?![a-z])/
const BACK_WORDS =
  /^[<‹«←]|prev|newer|zurück|vorherige|précédent|anterior|precedente|vorige|назад|前へ|上一|이전/i
const DISABLED_CLASS = /^(?!not-)[\w-]*disabled$/i
const CURRENT_CLASS = /active|current|selected/i

export function isClickable(element: Element): boolean {
  const { name, attribs } = element
  return name === 'a' || attribs.href !== undefined || attribs.onclick !== undefined || isButton(element)
}

/** Pagers often mark the list item round a link, and leave the link as it is. */
export function isSwitchedOff(element: Element): boolean {
  const isMarked = ({ attribs }: Element): boolean =>
    attribs['aria-disabled'] === 'true' ||
    (attribs.class ?? '').split(/\s+/).some((name) => DISABLED_CLASS.test(name))
  return isDisabled(element) || withWrapper(element).some(isMarked)
}

/** The element, and its parent if that holds no other element. */
export function withWrapper(element: Element): Element[] {
  const { parent } = element
  const isWrapped =
    parent &&
    isTag(parent) &&
    parent.name !== 'body' &&
    parent.children.every((child) => child === element || !isTag(child))
  return isWrapped ? [element, parent] : [element]
}

export function saysNext(text: string | undefined): boolean {
  return (
    text !== undefined &&
    text.length < 60 &&
    NEXT_WORDS.test(text.replace(/^[^\p{L}\d]+|[^\p{L}\p{M}\d]+$/gu, ''))
  )
}

export function namesNext(text: string | undefined): boolean {
  return NEXT_NAME.test(text ?? '')
}

/** Those that say that they lead to the next page, the surest first. */
export function nextLooking(elements: Element[]): Element[] {
  const captions = new Map(elements.map((element) => [element, captionOf(element)]))
  const tests: ((element: Element) => boolean)[] = [
    (element) => relations(element).includes('next'),
    (element) => [captions.get(element), element.attribs['aria-label'], element.attribs.title].some(saysNext),
    (element) =>
      withWrapper(element).some(({ attribs }) => [attribs.class, attribs.id, attribs.name].some(namesNext)),
    ...NEXT_ARROWS.map((arrow) => (element: Element) => arrow.test(captions.get(element)!)),
  ]
  return [...new Set(tests.flatMap((test) => elements.filter(test)))]
}

function leadsBack(link: Element): boolean {
  return BACK_WORDS.test([captionOf(link), link.attribs.rel, link.attribs.class].join(' ').trim())
}

/** The number of the page that is shown is marked so, or is no link. */
function currentPage(elements: Element[]): Element | undefined {
  const numbered = elements.filter(
    (element) => element.children.length <= 3 && /^\d{1,7}$/.test(visibleText(element)),
  )
  const isMarked = ({ attribs }: Element): boolean =>
    'aria-current' in attribs || CURRENT_CLASS.test(attribs.class ?? '')
  const isLinked = (element: Element): boolean =>
    [...lineage(element).slice(0, 3), ...descendants(element)].some(isClickable)
  return numbered.find(isMarked) ?? numbered.find((element) => !isLinked(element))
}

/** Of a whole pager's links, the one for the page after this. */
function nextInPager(elements: Element[], links: Element[]): Element | 'ambiguous' | null {
  const current = currentPage(elements)
  const later = current ? elements.slice(elements.indexOf(current) + 1).filter(isClickable) : []
  const following = later.find((link) => captionOf(link) === String(Number(visibleText(current!)) + 1))
  // After the last number of a block, "..." leads on.
  const next =
    following ?? nextLooking(links)[0] ?? later.find((link) => /^(?:\.{3}|…)$/.test(captionOf(link)))
  if (next || current || links.some(leadsBack)) return next ?? null
  return links.length === 1 ? links[0]! : 'ambiguous'
}

/** The link or button that a selector means. It may name one, or something inside or round one. */
export function findNextLink(document: Document, selector: string): Element | 'ambiguous' | null {
  for (const match of selectAll(selector, document)) {
    if (isClickable(match)) return match
    const inside = descendants(match)
    const links = inside.filter(isClickable)
    if (links.length > 0) return nextInPager(inside, links)
    const around = lineage(match).find((element) => element.name !== 'body' && isClickable(element))
    if (around) return around
  }
  return null
}
