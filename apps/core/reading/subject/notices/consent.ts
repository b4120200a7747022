import { allElements, elementsNamed } from '../../html/elements.ts'
import { visibleText } from '../../html/text.ts'
import { readContent } from '../content.ts'
import { isEmptyMountPoint } from '../page-parts.ts'
import { ACCEPT, COOKIES, plain } from '../wording.ts'
import { BARE, names, type Said, type Strength, THIN } from './said.ts'

/** Such pages list their purposes and partners, so they can be long. */
const LONGEST_PAGE = 4000
const LONGEST_BUTTON = 50
const LONGEST_HEADING = 120

/** On a longer page the button has to be its own, since a cookie policy has the site's banner too. */
function asksForConsent({ document, content, length }: Said): boolean {
  const lines = length < THIN ? readContent(document, null, true).after : content.after
  const texts = lines.map(({ text }) => plain(text))
  const inputs = elementsNamed(document, 'input')
    .filter(({ attribs }) => attribs.type === 'submit' && length < THIN)
    .map(({ attribs }) => plain(attribs.value ?? ''))
  const hasButton = [...texts, ...inputs].some((text) => text.length < LONGEST_BUTTON && ACCEPT.test(text))
  return hasButton && texts.some((text) => COOKIES.test(text))
}

/** An app that has not drawn itself yet also shows nothing but its cookie banner. */
function isAllBanner({ document }: Said): boolean {
  const [heading] = elementsNamed(document, 'h1')
  const label = heading ? plain(visibleText(heading).slice(0, LONGEST_HEADING)) : ''
  return names('consent', label) && !allElements(document).some(isEmptyMountPoint)
}

export function asksConsent(page: Said): Strength {
  const { document, headingElement, plainHeading, plainTitles, kind, length, content } = page
  if (page.declared || kind === 'product' || kind === 'posting' || length > LONGEST_PAGE) return null
  const inHeading = names('consent', plainHeading)
  const inTitle = plainTitles.some((part) => names('consent', part))
  const isEmpty = headingElement === null && length < BARE && kind !== 'listing'
  if (!inHeading && !inTitle && !isEmpty) return null
  if (content.after.some(({ tile }) => tile === 'priced') || !asksForConsent(page)) return null

  const isOnlyHeading = headingElement?.name === 'h1' && elementsNamed(document, 'h1').length === 1
  return inTitle || (inHeading && isOnlyHeading) || (isEmpty && isAllBanner(page)) ? 'sure' : 'hint'
}
