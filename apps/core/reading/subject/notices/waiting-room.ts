import { isText } from 'domhandler'
import { hasMenus } from '../../../politeness/thin-page.ts'
import { QUEUE_IT } from '../../../politeness/wall-vendors.ts'
import { isWaitingRoom } from '../../../politeness/wall-wording.ts'
import { elementsNamed } from '../../html/elements.ts'
import type { Line } from '../content.ts'
import { BARE, type Said, type Strength, THIN } from './said.ts'

/** Queue-it tests for cookies on an empty page, whose script goes on to `/?c=CUSTOMER&e=EVENT`. */
const COOKIE_TEST = /location\.href = decodeURIComponent\('%2F%3Fc%3D[\w-]{1,60}%26e%3D/

function isQueueIt({ document, length }: Said): boolean {
  if (elementsNamed(document, 'body')[0]?.attribs[QUEUE_IT.bodyAttribute] !== undefined)
    return elementsNamed(document, 'meta').some(({ attribs }) => attribs.id === QUEUE_IT.metaId)
  const scripts = length < BARE ? elementsNamed(document, 'script') : []
  return scripts.some(({ children: [code] }) => code && isText(code) && COOKIE_TEST.test(code.data))
}

/** A queue for a busy site. It refuses nobody and ends by itself, so it is no wall unless it has a captcha. */
export function showsWaitingRoom(page: Said): Strength {
  const { document, plainHeading, plainTitles, length, kind, opening } = page
  if (isQueueIt(page)) return 'sure'
  if (length > THIN || page.declared || kind === 'product' || kind === 'posting' || kind === 'listing')
    return null

  const names = [plainHeading, ...plainTitles]
  const menus = hasMenus(elementsNamed(document, 'a').length, elementsNamed(document, 'nav').length > 0)
  const isSaidIn = (lines: Line[]): boolean =>
    isWaitingRoom(
      names,
      lines.map(({ text }) => text.toLowerCase().replaceAll('’', "'")),
      menus,
    )
  // Styles are slow to read, so the lines are checked against them last.
  return isSaidIn(opening) && isSaidIn(opening.filter(page.isShown)) ? 'sure' : null
}
