import { isDocument } from 'domhandler'
import { elementsNamed } from '../../../html/parse.ts'
import { foldSpaces } from '../../../html/text.ts'
import type { Page } from '../../page.ts'
import type { Fact } from './facts.ts'
import { APPLY, JOB_WORD, ORGANISATION, ROLE_WORD } from './job-words.ts'
import { labelKind } from './labelled.ts'
import { AT } from './page-titles.ts'
import type { PostingContent } from './posting-content.ts'
import { isOnlyTerms } from './terms.ts'

/** How much each kind of evidence says that a name is the employer's. */
export const WEIGHTS = {
  label: 5,
  unit: 5, // The label "Organisation", which an employer's own pages use for a department
  state: 5, // JSON in a script
  markup: 4,
  wording: 3, // A link to a company's page
  title: 3, // "Welder at Acme" in <title>
  careers: 3, // "Acme Careers"
  heading: 2, // "Welder at Acme" as the heading too
  about: 2,
  speaker: 2, // "Acme is looking for"
  poster: 2, // "Posted by Acme", which may also be a person
  header: 1, // The line beside the heading
  site: 1, // og:site_name
  logo: 1,
  part: 1, // Any other part of <title>
}

export type Source = keyof typeof WEIGHTS

export interface Clue {
  name: string
  source: Source
}

const MOST_CLUES = 60
const CAREERS =
  'careers?(?: (?:site|page|portal|cent(?:er|re)|opportunities))?|(?:employment|job) (?:site|portal|opportunities)|karriere(?:portal)?|carrières?|recrutement'
const CAREERS_NAME = new RegExp(
  `^(?:(?:${CAREERS}|jobs?|vacancies|work(?:ing)?|werken|stellenangebote) (?:${AT}|with) (.+)|(.+?) (?:${CAREERS}))$`,
  'iu',
)
const NAME = String.raw`\p{Lu}[\p{L}\p{N}&.'’-]*(?: (?:(?:of|and|&|for|de|für) )?\p{Lu}[\p{L}\p{N}&.'’-]*){0,5}`
const ABOUT =
  /^(?:about|über|à propos d[e']|sobre|acerca de|over|life at|why join|why work (?:at|for)|who is|working at) ?(?<=[ '])(.{2,50}?)[?:!]?$/iu
const POSTER = /^(?:Posted|Advertised)\b.{0,30}? by (.+)/
const COPYRIGHT = /(?:©|Copyright)[ ©\d,–-]*(\p{Lu}.{1,60}?)(?:[.,]? All [Rr]ights|\.? ?[|·•]|\.?$)/u
const SPEAKER = new RegExp(
  String.raw`(?:^|[.!] )(?:At (${NAME}), we|(${NAME}),? (?:is (?:(?:proud to be )?an [Ee]qual|(?:currently |now )?(?:looking for|seeking|hiring|recruiting))|seeks|invites applications|sucht|recrute|recherche|busca|zoekt|söker))`,
  'gu',
)
/** A part of an employer, which its postings speak of in the same way. */
const UNIT = /\b(?:department|faculty|school of|division|office of|unit|programm?e?)\b/i
const NOT_A_NAME =
  /^(?:(?:(?:the|this|our|your|an?|my|das|die|den|la|le|el|de|het) )?(?:us|you|we|it|he|she|they|role|job|team|position|company|employer|client|opportunity|organi[sz]ation|department|project|home|homepage|logo|website|site|header|image|profile|overview|benefits|confidential|uns|dich|sie|nous|vous|ons|jou|nosotros|nós|poste|empresa|unternehmen|stelle)|(?:view|see|visit|learn|read|more|about|follow|back|our|this|your|share|save|sign|log|powered) .*|follow|save|share|.* (?:team|role|position|reviews?|employees|logo|page|details|information|description))$/i

const AROUND_NAME = new RegExp(`^(?:(?:${AT}|by|the) )+|^[-–,:( ]+|[-–,:; ]+$| \\d\\.\\d ?★?$`, 'g')

function cleaned(written: string): string | null {
  const name = foldSpaces(written.slice(0, 200)).replace(AROUND_NAME, '')
  const isName =
    /\p{L}/u.test(name) &&
    name.length <= 90 &&
    name.split(' ').length <= 10 &&
    !/[:?]|^[\d,.+]+ \p{Ll}|\.(?:png|svg|jpe?g)$/u.test(name)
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
    const outer = parent && 'attribs' in parent ? Object.values(parent.attribs).join(' ').slice(0, 300) : ''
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

/** The name in the copyright notice. */
export function ownerOf({ ending }: PostingContent): string | null {
  return ending.map(({ text }) => cleaned(COPYRIGHT.exec(text)?.[1] ?? '')).find(Boolean) ?? null
}

/** The names on a page that may be the employer's. */
export function cluesOf(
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
      .map(({ text, source, label }): Clue => ({
        name: text,
        source: /^organi[sz]ation$/i.test(label) ? 'unit' : source,
      })),
    ...clue('state', [fromState]),
    // In a heading such as "Cook at Busy Hotel", the words may only describe the employer.
    ...clue(titles.isPosting || !lines[titleAt]?.text.includes(titles.company ?? '') ? 'title' : 'heading', [
      titles.company,
    ]),
    ...ofSite('site', page.meta('og:site_name').slice(0, 1)),
    ...ofSite(
      'part',
      // Beside the job's title, a part such as "Oak Senior Living" is not another role.
      titles.parts.filter((part) => !ROLE_WORD.test(part) || (titles.parts.length === 2 && titleAt >= 0)),
    ),
    ...ofSite('logo', logoNames(page)),
    ...clue(
      'poster',
      beside.map(({ text }) => POSTER.exec(text)?.[1]),
    ),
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
  ]
    .slice(0, MOST_CLUES)
    .flatMap(({ name: written, source }) => {
      const name = cleaned(written)
      const isUnit = (source === 'about' || source === 'speaker') && UNIT.test(written)
      return name && !isUnit ? [{ name, source }] : []
    })
}
