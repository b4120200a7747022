import type { Document, Element } from 'domhandler'
import { isPaywalled } from './extract/structured-data.ts'
import { elementsNamed } from './html/elements.ts'
import { selectAll, selectOne } from './html/select.ts'
import { isHidden, visibleText } from './html/text.ts'
import type { PageSignals } from './reading.ts'

/** In `X-Robots-Tag`, any other word before a colon names a crawler. */
const DIRECTIVES_WITH_VALUES = /^(?:unavailable_after|max-snippet|max-image-preview|max-video-preview)$/
/** Characters of text beside the form and the site's header, menus and footer. */
const SIGN_IN_PAGE_TEXT = 600
const SITE_FRAME = new Set(['header', 'nav', 'footer', 'aside', 'dialog'])

function metaContents(document: Document | null, names: string[]): string[] {
  const metas = document ? elementsNamed(document, 'meta') : []
  return metas
    .filter(({ attribs }) => names.includes(attribs.name?.trim().toLowerCase() ?? ''))
    .map(({ attribs }) => attribs.content ?? '')
}

/** A crawler's name holds until the next one, as in `otherbot: noindex, nofollow`. */
function headerDirectives(header: string, token: string): string[] {
  let applies = true
  return header.split(',').filter((part) => {
    const agent = /^\s*([a-z*][\w.*-]*)\s*:/i.exec(part)?.[1]?.toLowerCase()
    if (agent && !DIRECTIVES_WITH_VALUES.test(agent)) applies = [token, '*', 'robots'].includes(agent)
    return applies
  })
}

/** The robots directives for all crawlers and for ours, in lower case. */
export function robotsDirectives(
  document: Document | null,
  headers: Record<string, string>,
  productToken: string,
): Set<string> {
  const token = productToken.toLowerCase()
  const given = [
    ...metaContents(document, ['robots', token]),
    ...headerDirectives(headers['x-robots-tag'] ?? '', token),
  ]
  // The "none" of "max-image-preview: none" is a value, not the directive.
  const text = given
    .join(',')
    .toLowerCase()
    .replace(/max-[a-z-]{1,20}\s*:\s*[\w-]+/g, '')
  const directives = new Set(text.split(/[\s,;:]+/))
  return directives.has('none') ? directives.add('noindex').add('nofollow') : directives
}

function isOutOfTheWay(element: Element): boolean {
  for (let at: Element['parent'] = element; at && 'attribs' in at; at = at.parent) {
    if (SITE_FRAME.has(at.name) || isHidden(at) || at.attribs['aria-hidden'] === 'true') return true
  }
  return false
}

/** A password box in a shop's header, or under an article, does not make the page a sign-in form. */
function isSignInForm(document: Document): boolean {
  const passwords = elementsNamed(document, 'input').filter(
    (input) => input.attribs.type?.toLowerCase() === 'password',
  )
  if (passwords.every(isOutOfTheWay)) return false
  const content = selectOne('main', document) ?? selectOne('body', document)
  if (!content) return false
  const frame = selectAll([...SITE_FRAME, 'select'].join(), content).filter(
    ({ parent }) => !(parent && 'attribs' in parent && isOutOfTheWay(parent)),
  )
  const frameLength = frame.reduce(
    (sum, element) => sum + (isHidden(element) ? 0 : visibleText(element).length),
    0,
  )
  return visibleText(content).length - frameLength < SIGN_IN_PAGE_TEXT
}

export function pageSignals(document: Document | null, directives: Set<string>): PageSignals {
  const reservations = metaContents(document, ['tdm-reservation']).map((content) => content.trim())
  return {
    noindex: directives.has('noindex'),
    noarchive: directives.has('noarchive'),
    tdmReservation: reservations.includes('1') ? true : reservations.includes('0') ? false : null,
    signInForm: document !== null && isSignInForm(document),
    paywalled: document !== null && isPaywalled(document),
  }
}
