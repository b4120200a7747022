import { isDocument } from 'domhandler'
import { elementsNamed } from '../../../html/parse.ts'
import { foldSpaces } from '../../../html/text.ts'
import type { Page } from '../../page.ts'
import { anyOf } from '../any-of.ts'
import type { Fact } from './facts.ts'
import { APPLY, BOARD_LINK, JOB_WORD, ROLE_WORD } from './job-words.ts'
import { labelKind } from './labelled.ts'
import { isSameName, nameKey } from './names.ts'
import { AT } from './page-titles.ts'
import { isPlace } from './places.ts'
import type { PostingContent } from './posting-content.ts'
import { isOnlyTerms } from './terms.ts'

/** How much each kind of evidence says that a name is the employer's. A kind counts once for a name. */
const WEIGHTS = {
  label: 5,
  state: 5,
  markup: 4,
  wording: 3,
  title: 3,
  careers: 3,
  about: 2,
  speaker: 2,
  header: 1,
  site: 1,
  logo: 1,
  part: 1,
}
type Source = keyof typeof WEIGHTS
/** These name whoever runs the site, which may be a job board. */
const OF_THE_SITE: Source[] = ['careers', 'site', 'logo', 'part']
const SURE = 3
const MOST_CLUES = 60

interface Clue {
  name: string
  source: Source
}

const CAREERS =
  'careers?(?: (?:site|page|portal|cent(?:er|re)|opportunities))?|karriere(?:portal)?|carrières?|recrutement'
const CAREERS_NAME = new RegExp(
  `^(?:(?:${CAREERS}|jobs?|vacancies|work(?:ing)?|werken|stellenangebote) (?:${AT}|with) (.+)|(.+?) (?:${CAREERS}))$`,
  'iu',
)
const NAME = String.raw`\p{Lu}[\p{L}\p{N}&.'’-]*(?: (?:(?:of|and|&|for|de|für) )?\p{Lu}[\p{L}\p{N}&.'’-]*){0,5}`
const ABOUT =
  /^(?:about|über|à propos d[e']|sobre|acerca de|over|life at|why join|why work (?:at|for)|who is|working at) ?(?<=[ '])(.{2,50}?)[?:!]?$/iu
const SPEAKER = new RegExp(
  String.raw`(?:^|[.!] )(?:At (${NAME}), we|(${NAME}),? (?:is (?:(?:proud to be )?an [Ee]qual|(?:currently |now )?(?:looking for|seeking|hiring|recruiting))|seeks|invites applications|sucht|recrute|recherche|busca|zoekt|söker))`,
  'gu',
)
const ORGANISATION = anyOf(
  'inc|llc|llp|ltd|limited|plc|corp|corporation|gmbh|ag|kg|sas|sarl|s\\.?r\\.?l|s\\.p\\.a|s\\.[al]|b\\.?v|pty|ltda|ооо|株式会社|有限公司',
  'universit\\p{L}+|college|council|hospital|institute?|foundation|(?:city|county) of',
)
const NOT_A_NAME =
  /^(?:(?:(?:the|this|our|your|an?|my|das|die|den|la|le|el|de|het) )?(?:us|you|we|it|he|she|they|role|job|team|position|company|employer|client|opportunity|organi[sz]ation|department|project|home|homepage|logo|website|site|header|image|profile|overview|benefits|confidential|uns|dich|sie|nous|vous|ons|jou|nosotros|nós|poste|empresa|unternehmen|stelle)|(?:view|see|visit|learn|read|more|about|follow|back|our|this|your|share|save|sign|log|powered) .*|follow|save|share|.* (?:team|role|position|reviews?|employees|logo|page|details|information|description))$/i

function cleaned(written: string): string | null {
  const name = foldSpaces(written.slice(0, 200)).replace(
    new RegExp(`^(?:(?:${AT}|by|the) )+|^[-–,:( ]+|[-–,:; ]+$| \\d\\.\\d ?★?$`, 'g'),
    '',
  )
  const isName =
    /\p{L}/u.test(name) &&
    name.length <= 90 &&
    name.split(' ').length <= 10 &&
    !/[:?]|\.(?:png|svg|jpe?g)$/.test(name)
  const isSentence = /^(?:\S+ ){4,}\p{Ll}{4,}[.!]$/u.test(name)
  return isName &&
    !isSentence &&
    !NOT_A_NAME.test(name) &&
    !APPLY.test(name) &&
    !labelKind(name) &&
    !isOnlyTerms(name)
    ? name
    : null
}

function logoNames({ root }: Page): string[] {
  const images = root && isDocument(root) ? elementsNamed(root, 'img').slice(0, 5) : []
  return images.flatMap(({ attribs: { alt = '', class: classes, src }, parent }) => {
    const outer = parent && 'attribs' in parent ? parent.attribs.class : ''
    const isLogo = /logo/i.test(`${alt} ${classes} ${outer} ${src?.slice(0, 300)}`)
    return isLogo
      ? [
          alt
            .slice(0, 100)
            .replace(
              /^logo (?:of |de |von |for )?|(?:['’]s)?[ -](?:company )?(?:logo|home(?: ?page)?)$/gi,
              '',
            ),
        ]
      : []
  })
}

function cluesOf(
  { titles, lines, titleAt }: PostingContent,
  facts: Fact[],
  fromState: string | null,
  page: Page,
): Clue[] {
  const clue = (source: Source, names: (string | null | undefined)[]): Clue[] =>
    names.flatMap((name) => (name ? [{ name, source }] : [])).slice(0, 8)
  const ofSite = (source: Source, names: string[]): Clue[] =>
    names.flatMap((name) => {
      const [, after, before] = CAREERS_NAME.exec(name.slice(0, 100)) ?? []
      return (after ?? before)
        ? clue('careers', [after ?? before])
        : JOB_WORD.test(name)
          ? []
          : clue(source, [name])
    })
  const about = lines.map(({ text, context }) =>
    text.length < 70 && !context.isLink ? ABOUT.exec(text)?.[1] : undefined,
  )
  const beside =
    titleAt < 0
      ? []
      : [lines[titleAt + 1], lines[titleAt - 1]].flatMap((line) =>
          line && line.text.length < 80 ? [line] : [],
        )
  const header = beside.filter(
    ({ text, context }) =>
      ORGANISATION.test(text) ||
      (titles.parts.includes(text) && (context.isLink || context.headingLevel > 0)),
  )
  const speakers = lines.flatMap(({ text }) => (text.length < 40 ? [] : [...text.matchAll(SPEAKER)]))
  return [
    ...facts
      .filter(({ kind }) => kind === 'company')
      .slice(0, 8)
      .map(({ text, source }) => ({ name: text, source })),
    ...clue('state', [fromState]),
    ...clue('title', [titles.company]),
    ...ofSite('site', page.meta('og:site_name').slice(0, 1)),
    ...ofSite(
      'part',
      titles.parts.filter((part) => !ROLE_WORD.test(part)),
    ),
    ...ofSite('logo', logoNames(page)),
    ...clue(
      'header',
      header.map(({ text }) => text),
    ),
    ...clue(
      'about',
      about.filter((name) => name && /^[^\p{Ll}]/u.test(name)),
    ),
    ...clue(
      'speaker',
      speakers.map(([, at, subject]) => at ?? subject),
    ),
  ].slice(0, MOST_CLUES)
}

/** The employer. `others` are the job's title and place, which stand in the same spots as a company's name. */
export function companyOf(
  content: PostingContent,
  facts: Fact[],
  others: { title: string | null; location: string | null; fromState: string | null },
  page: Page,
): string | null {
  const url = URL.parse(page.url)
  const labels = (url?.hostname ?? '').replace(/(?:\.(?:co|com|org|ac|gov|edu))?\.[a-z]+$/, '').split('.')
  const domain = labels.pop() ?? ''
  const isBoard =
    /job|stellen|emplo|empleo|vaca/.test(domain) ||
    content.frame.some(({ text }) => text.length < 45 && BOARD_LINK.test(text))
  const isCareersSite = /career|karriere|carriere|werkenbij/i.test(
    [page.url, ...content.titles.whole].join(' '),
  )
  const siteNames = [domain, ...page.meta('og:site_name').slice(0, 1)]
  // A service that hosts many employers' pages puts the employer first in the host or the path.
  const tenants = [...labels, ...(url?.pathname.split('/').slice(1, 3) ?? [])]
    .flatMap((part) => [part, ...part.split('-').slice(1, 2)])
    .filter((part) => !JOB_WORD.test(part))
    .map(nameKey)
  const prose = content.lines
    .filter(({ text }) => text.length > 60)
    .map(({ text }) => text)
    .join('\n')
  const taken = nameKey(`${others.title} ${others.location}`.slice(0, 1000))

  const groups: { name: string; sources: Set<Source> }[] = []
  for (const { name: written, source } of cluesOf(content, facts, others.fromState, page)) {
    const name = cleaned(written)
    if (!name || (WEIGHTS[source] <= SURE && isPlace(name))) continue
    const isTitle = others.title !== null && nameKey(name).includes(nameKey(others.title))
    if (isTitle || (['part', 'about', 'header'].includes(source) && taken.includes(nameKey(name)))) continue
    if (source === 'title' && others.location && nameKey(others.location).startsWith(nameKey(name))) continue
    const isSiteOwner = siteNames.some((site) => isSameName(site, name))
    if (isBoard && isSiteOwner && !['label', 'state', 'title', 'speaker'].includes(source)) continue
    const group = groups.find((other) => isSameName(other.name, name))
    if (group) group.sources.add(source)
    else groups.push({ name, sources: new Set([source]) })
  }

  const ranked = groups
    .map(({ name, sources }) => {
      const sum = (isOfSite: boolean): number =>
        [...sources].reduce(
          (total, source) => total + (OF_THE_SITE.includes(source) === isOfSite ? WEIGHTS[source] : 0),
          0,
        )
      const isOwnSite = isSameName(domain, name) && !isBoard
      const isMentioned =
        prose.includes(name) &&
        (isOwnSite || [...sources].some((source) => source !== 'part' && source !== 'header'))
      const isIntroduced = [`${name} is `, `At ${name}`, `at ${name}`, `oin ${name}`].some((words) =>
        prose.includes(words),
      )
      const support = [
        isMentioned,
        isIntroduced,
        ORGANISATION.test(name),
        tenants.some((tenant) => tenant.length > 2 && nameKey(name).startsWith(tenant)),
        isOwnSite && isCareersSite,
        isOwnSite && isCareersSite && sources.has('part'),
      ]
      const score =
        sum(false) +
        Math.min(sum(true), sources.has('careers') ? SURE : 2) +
        Math.min(2, support.filter(Boolean).length)
      return {
        name,
        score,
        stated: Math.max(
          ...[...sources].map((source) => (OF_THE_SITE.includes(source) ? 0 : WEIGHTS[source])),
        ),
      }
    })
    .filter(({ score }) => score >= (isBoard || !JOB_WORD.test(page.url) ? SURE : SURE - 1))
    // What the posting states outranks any amount of evidence about the site.
    .sort((one, other) => Number(other.stated > SURE) - Number(one.stated > SURE) || other.score - one.score)
  const [best, second] = ranked
  if (!best) return null
  if (best.score < SURE)
    page.warn({
      code: 'unsure_value',
      message: 'The page does not say who is hiring, so the company is the likeliest name on it.',
    })
  else if (second && second.stated >= SURE && second.score >= best.score - 1)
    page.warn({
      code: 'unsure_value',
      message: 'The page names more than one company, and the likeliest was taken.',
    })
  return best.name
}
