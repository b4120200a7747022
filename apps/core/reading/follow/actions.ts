import type { Element } from 'domhandler'
import { unescape } from 'node:querystring'
import { descendants } from '../html/elements.ts'
import { visibleText } from '../html/text.ts'
import { MAY_NAME_ACTION, meaningOf, type Meaning } from './action-words.ts'

/** Whether a link would change something at the site. A selector overrules `likely`, but not `sure`. */
export type Acts = 'sure' | 'likely' | null

/** Parameters that say what a script is to do, and others that may also name a page. */
const ACTION_PARAMETER = /^(?:action|act|do|cmd|op|task|wc-ajax)$/i
const ROUTE_PARAMETER = /^(?:route|r|a|mode|method|func|function|controller|dispatch|fuseaction|main_page)$/i
/** As in `checkout/cart/add` and `productBox-addToCart`. */
const ROUTE_PARTS = /[/.:|]|-(?=[a-z]+[A-Z])/
/** Below these, /delete is a page about the word. */
const ABOUT_WORDS =
  /^https?:\/\/(?:docs?|developers?)\.|\/(?:wiki|docs?|documentation|reference|manual|man|guides?|help|cli|commands|dictionary|tags?|topics?|blog|tree|blob|src|(?:19|20)\d\d\/\d\d)\//i
const NAMES_A_THING = /\?.|[^/]\/(?:\d+|[\da-f-]{24,})(?:\/|$)/i
const SCRIPT_ENDING = /\.(?:php|aspx?|ashx|jsp|cfm|cgi|pl|do|action|js|json)$/i

interface UrlWords {
  /** Of the path's segments, of the routes in the query, and of the parameters' names. */
  path: Meaning[]
  routes: Meaning[]
  names: Meaning[]
  actions: Meaning[]
}

function wordsOf(url: string): UrlWords {
  const { pathname, searchParams } = new URL(url)
  const valuesOf = (names: RegExp): Meaning[] =>
    [...searchParams].flatMap(([name, value]) =>
      names.test(name) ? value.split(ROUTE_PARTS).map(meaningOf) : [],
    )
  const segments = ABOUT_WORDS.test(url.replace(/\?.*/s, '')) ? [] : pathname.split('/').filter(Boolean)
  return {
    path: segments.map((segment) =>
      meaningOf(unescape(segment).replace(/;.*/s, '').replace(SCRIPT_ENDING, '')),
    ),
    routes: valuesOf(ROUTE_PARAMETER),
    names: [...searchParams.keys()].map(meaningOf),
    actions: valuesOf(ACTION_PARAMETER),
  }
}

function has(meanings: Meaning[], ...kinds: Parameters<Meaning['has']>[0][]): boolean {
  return meanings.some((meaning) => kinds.some((kind) => meaning.has(kind)))
}

function labelOf(link: Element): string {
  const { title, 'aria-label': spoken } = link.attribs
  const alt = (): string | undefined => descendants(link).find(({ name }) => name === 'img')?.attribs.alt
  const text = visibleText(link)
  return /[\p{L}\d]/u.test(text) ? text : (spoken ?? title ?? alt() ?? '')
}

function byUrl(url: string, link: Element | undefined): Acts {
  const { path, routes, names, actions } = wordsOf(url)
  const all = [...path, ...routes, ...names, ...actions]
  const isOfThing = NAMES_A_THING.test(url)
  if (has(all, 'list') && has(all, 'edit', 'command')) return 'sure'
  if (has([...routes, ...names, ...actions], 'command') || (isOfThing && has(path, 'command'))) return 'sure'
  if (has(actions, 'edit', 'doubtful')) return 'likely'

  // What is left is only a sign, so the link's label has to agree.
  const isCommand = has(path.slice(-1), 'command')
  if (!isCommand && !(isOfThing && has(all, 'doubtful', 'list'))) return null
  if (has(all, 'doubtful') && /[/=](?:up|down)(?:[/?&]|$)/i.test(url)) return 'likely'
  const label = link ? labelOf(link) : null
  // A count of votes is as good as no label, but the number of the page is its name.
  const isCount = /^\d+$/.test(label ?? '') && !new RegExp(`[/=]0*${label}(?!\\d)`).test(url)
  const isIcon = (label === '' || isCount) && (isCommand || has(all, 'doubtful'))
  return isIcon || (label && has([meaningOf(label)], 'command', 'doubtful', 'edit')) ? 'likely' : null
}

/** For a URL that gives nothing away, such as /p.php?id=7&k=2. A shop's "Add to cart" may also lead to the product. */
function byLabel(url: string, link: Element): Acts {
  if (!NAMES_A_THING.test(url) || ABOUT_WORDS.test(url)) return null
  const label = labelOf(link)
  const { class: classes = '' } = link.attribs
  if (!MAY_NAME_ACTION.test(`${label} ${classes}`)) return null
  const editsList = (meaning: Meaning): boolean => meaning.has('list') && has([meaning], 'edit', 'into')
  const said = meaningOf(label)
  // A wiki may have a page called "Delete".
  const isCommand = said.has('command') && !url.includes(`=${label}`)
  return isCommand || [said, ...classes.split(/\s+/).map(meaningOf)].some(editsList) ? 'likely' : null
}

/** `link` is the anchor, where there is one. */
export function actionOf(url: string, link?: Element): Acts {
  const { 'data-method': rails, 'data-turbo-method': method = rails, onclick = '' } = link?.attribs ?? {}
  if (method && /^(?:post|put|patch|delete)$/i.test(method)) return 'sure'
  const target = url.slice(url.indexOf('/', 'https://'.length))
  const acts = MAY_NAME_ACTION.test(target.includes('%') ? unescape(target) : target)
    ? byUrl(url, link)
    : null
  if (acts || !link) return acts
  const asksFirst = 'data-confirm' in link.attribs || /\bconfirm\(/.test(onclick)
  return asksFirst || url.includes('_wpnonce=') ? 'likely' : byLabel(url, link)
}
