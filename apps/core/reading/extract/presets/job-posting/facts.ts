import { neighbour, solidNode } from '../../../html/elements.ts'
import { holds, type Context, type Line } from '../outline.ts'
import { around, hintsOf, iconWords } from './hints.ts'
import { COMPANY_LINK, LABELS } from './job-words.ts'
import {
  labelKind,
  labelledIn,
  piecesOf,
  textOver,
  type FactKind,
  type Labelled,
  type Piece,
} from './labelled.ts'
import { isPlace } from './places.ts'
import { isSectionHeading, type PostingContent } from './posting-content.ts'
import { isOnlyTerms } from './terms.ts'

/** How a fact is known, the surest first: by its label, its markup, or its wording and place under the title. */
const SOURCES = ['label', 'markup', 'wording'] as const

export interface Fact extends Labelled {
  source: (typeof SOURCES)[number]
  /** The index of its line. */
  at: number
  /** It stands among the short lines under the title. */
  isInHeader: boolean
}

/** The first that matches counts, so `company-location` is a location. */
const HINTS: [FactKind, RegExp][] = [
  ['workplace', /\b(?:workplace|remote|(?:location|work) (?:type|mode|model) remote|location type)/],
  ['pay', /\b(?:salary|salaries|compensation|pay|wage|remuneration|gehalt|salaire|salario)\b/],
  ['closes', /\b(?:deadline|closing|closes|expir\w+|valid through)\b/],
  ['posted', /\b(?:posted|published|(?:post|posting|publish|publication|job|creation) (?:date|time))\b/],
  ['location', /\b(?:(?:job)?locations?|loc|city|standort|lieu)\b/],
  ['type', /\b(?:(?:job|work|time|position) ?types?|employment|contract|commitment)\b/],
  [
    'company',
    /\b(?:company(?:name)?|employer|(?:hiring )?organi[sz]ation|org name|advertiser|agency|empresa|entreprise)\b/,
  ],
]
const NOT_A_VALUE =
  /\b(?:description|desc|about|size|reviews?|ratings?|industry|sector|tagline|slogan|count|website|url|twitter|social|follow|benefits|estimated?|btn|button|input)\b/
const ICONS: [FactKind, RegExp][] = [
  ['location', /\b(?:location|map (?:marker|pin)|marker|geo|place)\b/],
  ['company', /\b(?:company|employer)\b/],
  ['pay', /\b(?:salary|money|coins|wallet|cash|dollar|euro|pound|payments?)\b/],
]
/** Boards put this after the employer's name. */
const REVIEWS = /^\(?\d[\d,.k]{0,6} reviews?\)?$/i
const DATE_LEAD = /^(\p{L}[\p{L} ]{3,35}?) (?:\p{L}+,? ){0,2}\d/u
/** A marked element with more inside is a part of the layout, and not one value. */
const MOST_ELEMENTS = 20
/** How far from the title a value counts when nothing says that it is the job's. */
const NEAR = { before: 6, after: 40 }
const HEADER_LINES = 14

export function ofKind(facts: Fact[], ...kinds: FactKind[]): Fact[] {
  return facts.filter(({ kind }) => kinds.includes(kind))
}

function isOfJob(context: Context): boolean {
  return /\b(?:job|vacancy|posting)/.test(hintsOf(context))
}

function markedKind(context: Context): FactKind | undefined {
  const { element } = context
  if (!element || context.last - context.first > MOST_ELEMENTS) return undefined
  const hints = hintsOf(context)
  const hinted = HINTS.find(([, words]) => words.test(hints))?.[0]
  const label = element.attribs['aria-label'] ?? element.attribs.title ?? element.attribs['data-label']
  if (hinted && !NOT_A_VALUE.test(hints)) return hinted
  const named = label === undefined ? undefined : labelKind(label)
  if (named) return named
  const icon = iconWords(solidNode(element.children[0], 'next')) || iconWords(neighbour(element, 'prev'))
  return icon ? ICONS.find(([, words]) => words.test(icon))?.[0] : undefined
}

/** A fact that its own words tell, among the short lines under the title. */
function wordedKind({ text, context }: Piece, following: string): FactKind | undefined {
  if (text.length > 80) return undefined
  if (isOnlyTerms(text)) return 'type'
  if (/^\W*(?:\p{L}+ ){0,2}[A-Z]{0,3} ?\p{Sc} ?\d|^\d[\d., k–-]*(?:\p{Sc}|[A-Z]{3})/u.test(text)) return 'pay'
  if (text.startsWith('📍') || isPlace(text)) return 'location'
  return COMPANY_LINK.test(context.href?.slice(0, 300) ?? '') || REVIEWS.test(following)
    ? 'company'
    : undefined
}

/** "Posted on 4 March 2025" has no colon to end its label. */
function dateLabel(text: string): Pick<Fact, 'kind' | 'label' | 'text'> | undefined {
  if (!DATE_LEAD.test(text)) return undefined
  const words = text.split(' ', 12)
  for (let count = Math.min(6, words.length - 1); count > 0; count--) {
    const label = words.slice(0, count).join(' ')
    const kind = (['posted', 'closes'] as const).find((name) => LABELS[name].test(label))
    if (kind) return { kind, label, text: words.slice(count).join(' ') }
  }
  return undefined
}

function headerEnd(lines: Line[], titleAt: number): number {
  const header = lines.slice(titleAt + 1, titleAt + 1 + HEADER_LINES)
  const end = header.findIndex((line) => line.text.length > 160 || isSectionHeading(line))
  return titleAt + 1 + (end < 0 ? header.length : end)
}

/** What a page states about the job, the likeliest first. The values are not checked yet. */
export function factsOf({ lines, titleAt }: PostingContent): Fact[] {
  const facts: Fact[] = []
  const kinds = new Map<Context, FactKind | undefined>()
  const kindOf = (context: Context): FactKind | undefined => {
    if (!kinds.has(context)) kinds.set(context, markedKind(context))
    return kinds.get(context)
  }
  const title = lines[titleAt]?.context
  const header = titleAt < 0 ? 0 : headerEnd(lines, titleAt)
  for (const [at, line] of lines.entries()) {
    const pieces = piecesOf(line)
    const where = { at, isInHeader: at >= titleAt - 2 && at < header }
    const labelled = labelledIn(lines, at, pieces)
    for (const fact of labelled) facts.push({ ...fact, source: 'label', ...where })
    if (labelled.length > 0 || line.text.length > 200) continue
    const isNear = at >= titleAt - NEAR.before && at <= titleAt + NEAR.after
    let open: { fact: Fact; marked: Context; start: number } | undefined
    for (const [index, piece] of pieces.entries()) {
      const { text, context } = piece
      if (at === titleAt && index === 0) continue
      // Far from the title, only markup that speaks of a job is worth reading.
      const outers = isNear || around(context, 5).some(isOfJob) ? around(context, 4) : []
      const marked = outers.find((outer) => !(title && holds(outer, title)) && kindOf(outer))
      const kind = marked && !NOT_A_VALUE.test(context.hints) ? kindOf(marked) : undefined
      if (open && open.marked === marked && kind !== 'company' && !piece.isApart)
        open.fact.text = textOver(line, pieces.slice(open.start, index + 1))
      else if (marked && kind && (isNear || around(marked, 2).some(isOfJob))) {
        open = { fact: { kind, label: '', text, context, source: 'markup', ...where }, marked, start: index }
        facts.push(open.fact)
      }
      const dated = dateLabel(text)
      if (dated) facts.push({ ...dated, context, source: 'label', ...where })
      // "Headquarters: Hull" is a place, but not the job's.
      const isOtherValue = pieces[index - 1]?.text.endsWith(':') ?? false
      const following = pieces[index + 1] ?? lines[at + 1]
      const worded = where.isInHeader && !isOtherValue ? wordedKind(piece, following?.text ?? '') : undefined
      if (worded) facts.push({ kind: worded, label: '', text, context, source: 'wording', ...where })
    }
  }
  const distance = ({ at }: Fact): number => (at < titleAt ? (titleAt - at) * 5 : at - titleAt)
  return facts.sort(
    (one, other) =>
      SOURCES.indexOf(one.source) - SOURCES.indexOf(other.source) || distance(one) - distance(other),
  )
}
