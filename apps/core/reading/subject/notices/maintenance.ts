import { elementsNamed } from '../../html/elements.ts'
import { BACK_SOON, plain } from '../wording.ts'
import { BARE, findStatement, names, type Said, states, type Strength, THIN } from './said.ts'

/** "Maintenance" alone may name a service, and "Temporarily unavailable" a product's stock. These cannot. */
const UNMISTAKABLE =
  /(?:down|offline) for|\b(?:under|undergoing|en|em|in) ma|\bmode\b|modus|site (?:is |temp|un|off)|[维維][护護]中|メンテナンス中|점검 중/

const MOST_LINKS = 5

export function saysMaintenance(page: Said): Strength {
  const { plainHeading, plainTitles, length, kind, opening } = page
  if (length > THIN || page.declared || kind === 'product' || kind === 'posting') return null
  const labels = [plainHeading, ...plainTitles]
  const named = labels.filter((label) => names('maintenance', label))
  const inText = findStatement(page, 'maintenance', opening) !== undefined
  const texts = [...labels, ...opening.map(({ text }) => plain(text))]
  if (named.length === 0) {
    if (!inText || length > BARE || kind === 'listing') return null
    // A site that still has its menus may only be announcing it.
    const hasMenus = elementsNamed(page.document, 'a').length > MOST_LINKS
    return !hasMenus || texts.some((text) => BACK_SOON.test(text)) ? 'sure' : 'hint'
  }
  if (inText || named.some((label) => states('maintenance', label))) return 'sure'
  if (kind === 'listing') return null

  const isExplained = named.some((label) =>
    texts.some(
      (text) =>
        text !== label && (BACK_SOON.test(text) || (BACK_SOON.test(label) && text.includes('maintenance'))),
    ),
  )
  return isExplained || (length < BARE && named.some((label) => UNMISTAKABLE.test(label))) ? 'sure' : 'hint'
}
