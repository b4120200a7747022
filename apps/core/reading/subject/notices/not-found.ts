import { isNamedIn } from '../declared.ts'
import { isForSale } from '../kind.ts'
import { ERROR_NUMBER, withoutFiller } from '../wording.ts'
import { BARE, findLabel, findStatement, names, type Said, type Strength, THIN } from './said.ts'

function isErrorNumber(label: string): boolean {
  return ERROR_NUMBER.test(label) && withoutFiller(label) === ''
}

export function saysNotFound(page: Said): Strength {
  const { plainHeading, plainTitles, opening, length, kind, declared } = page
  const inHeading = names('not_found', plainHeading)
  const hasTitleLabel = plainTitles.some((part) => names('not_found', part))
  const inTitle = hasTitleLabel || plainTitles.some(isErrorNumber)
  const hasNumber = isErrorNumber(plainHeading)
  if (!inHeading && !inTitle && !hasNumber && length > BARE) return null

  const inText = Boolean(
    findStatement(page, 'not_found', opening) ?? findLabel(page, 'not_found', opening.slice(0, 2)),
  )
  // A product that is still shown is out of stock, or is a poster of an error page.
  if (isForSale(page.content) && (declared || !(inHeading && inText))) return null
  // A template may go on declaring the product that it no longer shows.
  if (declared) return inHeading && !isNamedIn(declared.name, page.heading) ? 'sure' : null

  if (length > THIN) {
    if (!inText) return null
    return inTitle && (inHeading || hasNumber) && length < THIN * 2 ? 'sure' : 'hint'
  }
  const isUnnamed = withoutFiller(plainHeading) === ''
  if (inHeading || (inText && (inTitle || isUnnamed))) return 'sure'
  if (inTitle && isUnnamed) return 'sure'
  if (inTitle) {
    // The heading may be a joke. If the title repeats it, it is more likely the name of something.
    const isOwnName = length > BARE || plainTitles.includes(plainHeading) || ERROR_NUMBER.test(plainHeading)
    if (isOwnName) return 'hint'
    return hasTitleLabel ? 'sure' : 'likely'
  }
  if (inText) return kind === 'listing' ? 'hint' : 'likely'
  return hasNumber ? 'hint' : null
}
