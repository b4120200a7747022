import { BACK_SOON, plain } from '../wording.ts'
import { BARE, findStatement, names, type Said, states, type Strength, THIN } from './said.ts'

/** "Maintenance" alone may name a service, and "Temporarily unavailable" a product's stock. These cannot. */
const UNMISTAKABLE =
  /(?:down|offline) for|\b(?:under|undergoing|en|em|in) ma|\bmode\b|modus|site (?:is |temp|un|off)|[维維][护護]中|メンテナンス中|점검 중/

export function saysMaintenance(page: Said): Strength {
  const { plainHeading, plainTitles, length, kind, opening } = page
  if (length > THIN || page.declared || kind === 'product' || kind === 'posting') return null
  const labels = [plainHeading, ...plainTitles]
  const named = labels.filter((label) => names('maintenance', label))
  const inText = findStatement(page, 'maintenance', opening) !== undefined
  if (named.length === 0) return inText && length < BARE && kind !== 'listing' ? 'sure' : null
  if (inText || named.some((label) => states('maintenance', label))) return 'sure'
  if (kind === 'listing') return null

  // A promise to return has to stand beside the label, and not be the only label itself.
  const rest = [...labels, ...opening.map(({ text }) => plain(text))]
  const promisesReturn = rest.some((text) => BACK_SOON.test(text) && named.some((label) => label !== text))
  return promisesReturn || (length < BARE && named.some((label) => UNMISTAKABLE.test(label)))
    ? 'sure'
    : 'hint'
}
