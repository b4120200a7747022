import type { Page } from '../../page.ts'
import { cluesOf, ownerOf, WEIGHTS, type Clue, type Source } from './company-clues.ts'
import type { Fact } from './facts.ts'
import { BOARD_LINK, JOB_WORD, ORGANISATION } from './job-words.ts'
import { isSameName, nameKey } from './names.ts'
import { isPlace } from './places.ts'
import type { PostingContent } from './posting-content.ts'

/** These name whoever runs the site, which may be a job board. */
const OF_THE_SITE = new Set<Source>(['careers', 'site', 'logo', 'part'])
/** These say that a name is hiring, even if it is the board's own. */
const OF_THE_JOB = new Set<Source>(['label', 'state', 'title', 'speaker'])
/** The score from which a name is given without a warning. */
const SURE = 3

interface Site {
  domain: string
  isBoard: boolean
  isForCareers: boolean
  /** The host has no part that could name a customer of the site. */
  isMainHost: boolean
  /** A service that hosts many employers' pages puts the employer first in the host or the path. */
  isTenant: (name: string) => boolean
  /** The host starts with the name, which is surer than a part of the path. */
  isSubdomain: (name: string) => boolean
}

/** What else is known of the job. Its title and place stand where a company's name does. */
interface Job {
  title: string | null
  location: string | null
  fromState: string | null
}

interface Candidate {
  name: string
  sources: Set<Source>
}

function siteOf({ offers, titles }: PostingContent, page: Page): Site {
  const url = URL.parse(page.url)
  const labels = (url?.hostname ?? '').replace(/(?:\.(?:co|com|org|ac|gov|edu))?\.[a-z]+$/, '').split('.')
  const domain = labels.pop() ?? ''
  const tenants = [...labels, ...(url?.pathname.split('/').slice(1, 3) ?? [])]
    .flatMap((part) => [part, ...part.split('-').slice(1, 2)])
    .filter((part) => !JOB_WORD.test(part))
    .map(nameKey)
  return {
    domain,
    isBoard: /job|stellen|emplo|empleo|vaca/.test(domain) || offers(BOARD_LINK),
    isForCareers: /career|karriere|carriere|werkenbij/i.test([page.url, ...titles.whole].join(' ')),
    isMainHost: /^(?:www|careers?|jobs)?$/.test(labels[0] ?? ''),
    isTenant: (name) => tenants.some((tenant) => tenant.length > 2 && nameKey(name).startsWith(tenant)),
    isSubdomain: (name) => name.includes(' ') && isSameName(labels[0] ?? '', name),
  }
}

function isTitleOrPlace({ name, source }: Clue, { title, location }: Job): boolean {
  const [key = '', titleKey = '', placeKey = ''] = [name, title, location].map((text) =>
    nameKey(text?.slice(0, 500) ?? ''),
  )
  if ((titleKey && key.includes(titleKey)) || (WEIGHTS[source] <= SURE && isPlace(name))) return true
  if (source === 'title' || source === 'heading') return /^\p{Ll}+ /u.test(name) || placeKey.startsWith(key)
  return ['part', 'about', 'header'].includes(source) && (titleKey.includes(key) || placeKey.includes(key))
}

/** The weights of a name's sources, and up to two points for what bears it out. */
function scoreOf({ name, sources }: Candidate, site: Site, prose: string): number {
  const sum = (isOfSite: boolean): number =>
    [...sources].reduce(
      (total, source) => total + (OF_THE_SITE.has(source) === isOfSite ? WEIGHTS[source] : 0),
      0,
    )
  const isOwnSite = isSameName(site.domain, name) && !site.isBoard
  // A town or a team is mentioned in the text as often as the employer.
  const isLoose = !isOwnSite && [...sources].every((source) => source === 'part' || source === 'header')
  const support = [
    !isLoose && prose.includes(name),
    [`${name} is `, `At ${name}`, `at ${name}`, `Join ${name}`].some((words) => prose.includes(words)),
    ORGANISATION.test(name),
    site.isTenant(name),
    site.isSubdomain(name),
    isOwnSite && site.isForCareers,
    isOwnSite && site.isForCareers && sources.has('part'),
  ]
  return (
    sum(false) +
    Math.min(sum(true), sources.has('careers') ? SURE : 2) +
    Math.min(2, support.filter(Boolean).length)
  )
}

/** The likeliest employer, with a warning if the evidence is thin or divided. */
export function companyOf(content: PostingContent, facts: Fact[], job: Job, page: Page): string | null {
  const site = siteOf(content, page)
  const siteNames = [site.domain, ...page.meta('og:site_name').slice(0, 1)]
  const clues = cluesOf(content, facts, job.fromState, page).filter((clue) => !isTitleOrPlace(clue, job))
  // A site that has the employer's name in its address only hosts the page.
  const isHost = clues.some(
    ({ name, source }) =>
      source !== 'part' && source !== 'about' && site.isTenant(name) && !isSameName(site.domain, name),
  )
  const isEmployers = !site.isBoard && (isHost || clues.some(({ source }) => source === 'careers'))
  const isMisleading = ({ name, source }: Clue): boolean => {
    if (site.isTenant(name)) return false
    if (source === 'unit') return isEmployers && !ORGANISATION.test(name)
    return (
      (site.isBoard || isHost) && !OF_THE_JOB.has(source) && siteNames.some((own) => isSameName(own, name))
    )
  }
  const candidates: Candidate[] = []
  for (const clue of clues.filter((clue) => !isMisleading(clue))) {
    const known = candidates.find(({ name }) => isSameName(name, clue.name))
    if (known) known.sources.add(clue.source)
    else candidates.push({ name: clue.name, sources: new Set([clue.source]) })
  }

  const prose = content.lines.flatMap(({ text }) => (text.length > 60 ? [text] : [])).join('\n')
  // A weak name is still worth a warning. The site's own name needs more, since the site may be a board.
  const isEnough = ({ name, sources }: Candidate, score: number): boolean => {
    if (score >= SURE) return true
    if ([...sources].some((source) => !OF_THE_SITE.has(source))) return score > 1
    if (site.isBoard || !JOB_WORD.test(page.url)) return false
    // A part of a title may as well be a town or a team, unless the site serves many employers.
    const isPlain =
      sources.has('part') && (site.isMainHost || !name.includes(' ') || content.titles.parts.length > 3)
    return score > 1 || !(isPlain || isSameName(site.domain, name))
  }
  const [best, second] = candidates
    .map((candidate) => ({
      ...candidate,
      score: scoreOf(candidate, site, prose),
      stated: Math.max(
        ...[...candidate.sources].map((source) => (OF_THE_SITE.has(source) ? 0 : WEIGHTS[source])),
      ),
    }))
    .filter((candidate) => isEnough(candidate, candidate.score))
    // What the posting states outranks any amount of evidence about the site.
    .sort((one, other) => Number(other.stated > SURE) - Number(one.stated > SURE) || other.score - one.score)
  const name = best?.name ?? (site.isMainHost && !site.isBoard ? ownerOf(content) : null)
  if (!name) return null
  if (!best || best.score < SURE)
    page.warn({
      code: 'unsure_value',
      message: 'The page does not say who is hiring, so the company is the likeliest name on it.',
    })
  else if (second && second.stated >= SURE && second.score >= best.score - 1)
    page.warn({
      code: 'unsure_value',
      message: 'The page names more than one company, and the likeliest was taken.',
    })
  return name
}
