import { isText } from 'domhandler'
import { QUEUE_IT } from '../../../politeness/wall-vendors.ts'
import { IN_A_QUEUE, QUEUE_LABEL } from '../../../politeness/wall-wording.ts'
import { elementsNamed } from '../../html/elements.ts'
import { NOT_NOW, plain } from '../wording.ts'
import { BARE, type Said, type Strength, THIN } from './said.ts'

const MOST_LINKS = 5
/** What the rest of a waiting room says, and a ticket desk's or a doctor's page does not. */
const CROWDED =
  /(?:high|heavy) (?:volume of )?(?:traffic|demand)|(?:page|browser|window) will (?:automatically )?(?:refresh|reload)|(?:not|n't) (?:close|refresh|leave) (?:this|the|your) (?:page|browser|window|tab)|you will (?:automatically )?be (?:automatically )?redirected/

/** Queue-it tests for cookies on an empty page, whose script goes on to `/?c=CUSTOMER&e=EVENT`. */
const COOKIE_TEST = /location\.href = decodeURIComponent\('%2F%3Fc%3D[\w-]{1,60}%26e%3D/

function isQueueIt({ document, length }: Said): boolean {
  if (elementsNamed(document, 'body')[0]?.attribs[QUEUE_IT.bodyAttribute] !== undefined)
    return elementsNamed(document, 'meta').some(({ attribs }) => attribs.id === QUEUE_IT.metaId)
  const scripts = length < BARE ? elementsNamed(document, 'script') : []
  return scripts.some(({ children: [code] }) => code && isText(code) && COOKIE_TEST.test(code.data))
}

function saysQueued(text: string): boolean {
  const at = text.search(IN_A_QUEUE)
  return at !== -1 && !NOT_NOW.test(text.slice(0, at).slice(-40))
}

/** A queue for a busy site. It refuses nobody and ends by itself, so it is no wall unless it has a captcha. */
export function showsWaitingRoom(page: Said): Strength {
  const { document, plainHeading, plainTitles, length, kind, opening } = page
  if (isQueueIt(page)) return 'sure'
  if (length > THIN || page.declared || kind === 'product' || kind === 'posting' || kind === 'listing')
    return null

  const labels = [plainHeading, ...plainTitles]
  const isQueued =
    labels.some(saysQueued) || opening.some((line) => saysQueued(plain(line.text)) && page.isShown(line))
  const isNamed = labels.some((label) => QUEUE_LABEL.test(label))
  if (!isQueued && !isNamed) return null

  const isCrowded = opening.some(({ text }) => CROWDED.test(plain(text)))
  // A waiting room keeps the visitor from the site, so it seldom has the site's menus.
  const hasMenus = elementsNamed(document, 'a').length > MOST_LINKS
  return isCrowded || (isQueued && (isNamed || !hasMenus)) ? 'sure' : null
}
