import { once } from '../../once.ts'
import type { Page } from '../../page.ts'
import type { FieldRecord } from '../../rules.ts'
import type { Item } from '../../structured-data/item.ts'
import { subjectsOfType } from '../../structured-data/schema-path.ts'
import { currencyCode } from '../../values/currency.ts'
import { firstOf } from '../../values/values.ts'
import { regionsOf } from '../regions.ts'
import { companyOf } from './company.ts'
import { declaredPosting, type Posting } from './declared-posting.ts'
import { descriptionOf } from './description.ts'
import { postingInJson, postingInScripts } from './embedded-posting.ts'
import { factsOf } from './facts.ts'
import { ROLE_WORD } from './job-words.ts'
import { remoteTag, shownLocation } from './location.ts'
import { AT, TITLE_SEPARATOR } from './page-titles.ts'
import { payInProse } from './pay.ts'
import { countryOf } from './places.ts'
import { postingContentOf } from './posting-content.ts'
import { ENOUGH_SIGNS, postingSigns } from './posting-signs.ts'
import {
  firstPay,
  shownDate,
  shownEmploymentType,
  shownPay,
  shownRemote,
  shownTitle,
} from './shown-values.ts'
import { isOnlyTerms, saysRemote } from './terms.ts'
import { couldBeTitle } from './title-line.ts'

const BEFORE_COMPANY = new RegExp(`(?: ${AT} | @|${TITLE_SEPARATOR.source})$`)

function declaredItems(page: Page): Item[] {
  for (const items of subjectsOfType(page, 'jobposting')) if (items.length > 0) return items
  return []
}

/** "Welder at Acme" is the title "Welder". */
function withoutCompany(title: string | null, company: string | null): string | null {
  const rest = title && company && title.endsWith(company) ? title.slice(0, -company.length) : ''
  return BEFORE_COMPANY.test(rest) ? rest.replace(BEFORE_COMPANY, '') : title
}

/** The page's first heading, whatever it is about. */
function headingText(page: Page): string | null {
  const heading = page.heading()
  return firstOf([...(heading ? [heading] : []), ...page.meta('og:title')], 'text', page)?.toString() ?? null
}

/** Fills what structured data lacks from what the page shows, and then from the state of its scripts. */
function completed(declared: Posting, isDeclared: boolean, page: Page): Posting {
  const content = postingContentOf(page, declared.title)
  const { titles } = content
  const facts = factsOf(content)
  const shown = declared.title ?? shownTitle(content, facts)
  const names = shown ? [shown] : [titles.role ?? '', ...titles.whole, ...titles.parts]
  // Scripts are large, and beside structured data they seldom hold more than it does.
  const item = once(() => (isDeclared ? undefined : postingInScripts(page, names)))
  const state = once(() => declaredPosting(item(), page))
  const signs = isDeclared || page.isEntry || !page.root ? ENOUGH_SIGNS : postingSigns(content, facts, page)
  const mayBeInScript = signs > 0 || content.lines.length < 10
  if (signs < ENOUGH_SIGNS && !(mayBeInScript && item()?.properties.has('description'))) {
    const title = signs > 0 ? (shown ?? headingText(page)) : (headingText(page) ?? shown)
    return { ...declared, title, description: signs > 1 ? descriptionOf(content, page) : null }
  }

  const named = [titles.role, ...titles.parts.filter((part) => ROLE_WORD.test(part))].find(
    (name) => name && couldBeTitle(name),
  )
  const title = shown ?? state().title ?? named ?? headingText(page)
  const location =
    declared.location ??
    shownLocation(content, facts, page) ??
    state().location ??
    (isDeclared ? null : remoteTag(facts))
  const company =
    declared.company ?? companyOf(content, facts, { title, location, fromState: state().company }, page)
  const written = declared.description ?? (content.titleAt < 0 ? state().description : null)
  const inDescription = (): string[] =>
    (written ?? '')
      .slice(0, 50_000)
      .replace(/[*\\#]|^- /gm, '')
      .split(/ *\n+ */)
  return {
    title: declared.title ?? withoutCompany(title, company),
    company,
    location,
    remote: declared.remote ?? shownRemote(facts) ?? state().remote,
    employmentType: declared.employmentType ?? shownEmploymentType(facts) ?? state().employmentType,
    datePosted: declared.datePosted ?? shownDate('posted', content, facts, page) ?? state().datePosted,
    validThrough: declared.validThrough ?? shownDate('closes', content, facts, page) ?? state().validThrough,
    pay:
      declared.pay ??
      shownPay(content, facts, page) ??
      state().pay ??
      firstPay(payInProse(inDescription()), page),
    description: written ?? descriptionOf(content, page) ?? state().description,
  }
}

/** A place called "Remote", or a title such as "Welder (Remote)". */
function impliedRemote({ title, location }: Posting): boolean | null {
  const tags = (title ?? '')
    .slice(0, 300)
    .split(/[(),|]| [-–] /)
    .slice(1)
    .filter(isOnlyTerms)
  return saysRemote(location?.slice(0, 300) ?? '') ?? saysRemote(tags.join(' '))
}

function currencyOf({ pay, location }: Posting, page: Page): string | null {
  if (!pay?.sign) return null
  // A dollar is that of the place of work, wherever the site is.
  const country = pay.sign === '$' && location ? countryOf(location) : null
  return currencyCode(pay.sign, [country ?? '', ...regionsOf(page)].filter(Boolean))
}

export function readJobPosting(page: Page): FieldRecord {
  const items = declaredItems(page)
  const declared = declaredPosting(items[0] ?? (page.root ? undefined : postingInJson(page)), page)
  const isComplete = Object.entries(declared).every(([field, value]) => value !== null || field === 'remote')
  // On a list, the page's text is about other jobs too.
  const titleOf = (item: Item): unknown => firstOf(item.properties.get('title') ?? [], 'text', page)
  const isList = items
    .slice(1, 20)
    .some((item) => ![null, declared.title].includes(titleOf(item) as string | null))
  if (isList)
    page.warn({
      code: 'unsure_value',
      message: 'The page declares several postings, and the first was read.',
    })
  const posting = isComplete || isList ? declared : completed(declared, items.length > 0, page)
  const { title, company, location, employmentType, datePosted, validThrough, pay, description } = posting
  const remote = posting.remote ?? impliedRemote(posting) ?? (items.length > 0 ? false : null)
  return {
    title,
    company,
    location,
    remote: remote === null ? null : String(remote),
    employmentType,
    datePosted,
    validThrough,
    salaryMin: pay?.min ?? null,
    salaryMax: pay?.max ?? null,
    salaryCurrency: currencyOf(posting, page),
    salaryPeriod: pay?.period ?? null,
    description,
  }
}
