import type { Document } from 'domhandler'
import { ROBOTS_TAG_LINE_BREAK } from '../politeness/robots-tag-lines.ts'
import { FREE_ACCESS, isPaywalled } from './extract/structured-data/structured-data.ts'
import { elementsNamed } from './html/elements.ts'
import type { PageSignals } from './reading.ts'
import { isSignInForm } from './sign-in.ts'

/** In `X-Robots-Tag`, any other word before a colon names a crawler. */
const DIRECTIVES_WITH_VALUES = /^(?:unavailable_after|max-snippet|max-image-preview|max-video-preview)$/

function metaContents(document: Document | null, names: string[]): string[] {
  const metas = document ? elementsNamed(document, 'meta') : []
  return metas
    .filter(({ attribs }) => names.includes(attribs.name?.trim().toLowerCase() ?? ''))
    .map(({ attribs }) => attribs.content ?? '')
}

/** A crawler's name holds until the next one or the line's end, as in `otherbot: noindex, nofollow`. */
function lineDirectives(line: string, token: string): string[] {
  let applies = true
  return line.split(',').filter((part) => {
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
  const lines = headers['x-robots-tag']?.split(ROBOTS_TAG_LINE_BREAK) ?? []
  const given = [
    ...metaContents(document, ['robots', token]),
    ...lines.flatMap((line) => lineDirectives(line, token)),
  ]
  // The "none" of "max-image-preview: none" is a value, not the directive.
  const text = given
    .join(',')
    .toLowerCase()
    .replace(/max-[a-z-]{1,20}\s*:\s*[\w-]+/g, '')
  const directives = new Set(text.split(/[\s,;:]+/))
  return directives.has('none') ? directives.add('noindex').add('nofollow') : directives
}

/** `text` is the document's source: searching it for a word is much faster than searching the tree. */
export function pageSignals(
  document: Document | null,
  text: string,
  url: string,
  directives: Set<string>,
): PageSignals {
  const reservations = metaContents(document, ['tdm-reservation']).map((content) => content.trim())
  return {
    noindex: directives.has('noindex'),
    noarchive: directives.has('noarchive'),
    tdmReservation: reservations.includes('1') ? true : reservations.includes('0') ? false : null,
    signInForm: document !== null && isSignInForm(document, url),
    paywalled: document !== null && FREE_ACCESS.test(text) && isPaywalled(document),
  }
}
