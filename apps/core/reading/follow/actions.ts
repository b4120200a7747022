import type { Element } from 'domhandler'
import { unescape } from 'node:querystring'
import { descendants } from '../html/elements.ts'
import { visibleText } from '../html/text.ts'
import { MAY_NAME_ACTION, meaningOf, type Meaning, type WordKind } from './action-words.ts'

/** Whether a link would change something at the site. A selector overrules `likely`, but not `sure`. */
export type Acts = 'sure' | 'likely' | null

/** Parameters that say what a script is to do, and others that may also name a page. */
const ACTION_PARAMETER = /^(?:action|act|do|cmd|op|fnc|task|wc-ajax)$/i
const ROUTE_PARAMETER = /^(?:route|r|a|mode|method|func|function|controller|dispatch|fuseaction|main_page)$/i
/** An action's name is code and no title, so each of its words counts, as in `ADD2BASKET` or `box-addProduct`. */
const BETWEEN_WORDS = /[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/
const OTHER_ACTION = /^(?:buy|notify|markread|to(?:basket|cart))$/i
/** `delete=false` is a filter. */
const SWITCHED_OFF = /^(?:0|false|no)$/i
/** Commands in other languages also name services, such as giving up a licence. */
const PLAIN_COMMAND = /delete|remove|unsubscribe|(?:up|down)vote/i
const LOGS_OUT = /\/(?:log|sign)[-_]?o(?:ut|ff)(?:\.\w+)?\/?(?:\?|$)/i
/** A link that fills a cart with so many of one variant. */
const CART_PERMALINK = /\/cart\/\d+:\d/
/** Below these, /delete is a page about the word. */
const ABOUT_WORDS =
  /^https?:\/\/(?:docs?|developers?)\.|\/(?:wiki|docs?|documentation|reference|manual|man|guides?|help|cli|commands|dictionary|tags?|topics?|blog|tree|blob|src|(?:19|20)\d\d\/\d\d)\//i
const NAMES_A_THING = /\?.|[^/]\/(?:\d+|[\da-f-]{24,})(?:\/|$)/i
const SCRIPT_ENDING = /\.(?:php|aspx?|ashx|jsp|cfm|cgi|pl|do|action|js|json)$/i

interface UrlWords {
  /** Of the path's segments, of the routes in the query, of the parameters' names, and of an action's name. */
  path: Meaning[]
  routes: Meaning[]
  names: Meaning[]
  actions: Meaning[]
}

function valuesOf({ searchParams }: URL, names: RegExp): string[] {
  return [...searchParams].flatMap(([name, value]) => (names.test(name) ? value : []))
}

function wordsOf(url: URL): UrlWords {
  const segments = ABOUT_WORDS.test(url.origin + url.pathname) ? [] : url.pathname.split('/').filter(Boolean)
  const actions = valuesOf(url, ACTION_PARAMETER)
  const single = actions.flatMap((value) => value.split(BETWEEN_WORDS)).map(meaningOf)
  return {
    path: segments.map((one) => meaningOf(unescape(one).replace(/;.*/s, '').replace(SCRIPT_ENDING, ''))),
    routes: valuesOf(url, ROUTE_PARAMETER).flatMap((value) => value.split(/[/.:|]/).map(meaningOf)),
    names: [...url.searchParams].flatMap(([name, value]) =>
      SWITCHED_OFF.test(value) ? [] : meaningOf(name),
    ),
    actions: [...actions.map(meaningOf), ...single.filter((word) => has([word], 'list', 'add', 'command'))],
  }
}

function has(meanings: Meaning[], ...kinds: WordKind[]): boolean {
  return meanings.some((meaning) => kinds.some((kind) => meaning.has(kind)))
}

export function labelOf(link: Element): string {
  const { title, 'aria-label': spoken } = link.attribs
  const alt = (): string | undefined => descendants(link).find(({ name }) => name === 'img')?.attribs.alt
  const text = visibleText(link)
  return /[\p{L}\d]/u.test(text) ? text : (spoken ?? title ?? alt() ?? '')
}

function byUrl(url: string, link: Element | undefined): Acts {
  const parsed = new URL(url)
  const { path, routes, names, actions } = wordsOf(parsed)
  const query = [...routes, ...names, ...actions]
  const all = [...path, ...query]
  const isOfThing = NAMES_A_THING.test(url)
  if (has(query, 'command') || (has(all, 'list') && has(all, 'add', 'command'))) return 'sure'
  if (path.length > 0 && (LOGS_OUT.test(url) || CART_PERMALINK.test(url))) return 'sure'
  if (isOfThing && has(path, 'command')) return PLAIN_COMMAND.test(parsed.pathname) ? 'sure' : 'likely'

  // As in /cart/clear, /empty-cart and /cart?update=2.
  const editsList = has(path.slice(-2, -1), 'list') || (path.length === 1 && has(path, 'list'))
  if ((editsList && has(path.slice(-1), 'edit')) || (has(all, 'list') && has(query, 'edit'))) return 'likely'
  const isOther = valuesOf(parsed, ACTION_PARAMETER).some((value) => OTHER_ACTION.test(value))
  if (isOther || has(actions, 'add', 'edit', 'doubtful')) return 'likely'

  // What is left is only a sign, so the link's label has to agree.
  const isCommand = has(path.slice(-1), 'command')
  if (!isCommand && !(isOfThing && has(all, 'doubtful', 'list'))) return null
  if (has(all, 'doubtful') && /[/=](?:up|down)(?:[/?&]|$)/i.test(url)) return 'likely'
  const label = link ? labelOf(link) : null
  // A count of votes is as good as no label, but the number of the page is its name.
  const isCount = /^\d+$/.test(label ?? '') && !new RegExp(`[/=]0*${label}(?!\\d)`).test(url)
  const isIcon = (label === '' || isCount) && (isCommand || has(all, 'doubtful'))
  return isIcon || (label && has([meaningOf(label)], 'command', 'doubtful', 'add', 'edit')) ? 'likely' : null
}

/**
 * For a URL that gives nothing away, such as /p.php?id=7&k=2. This is never more than `likely`, since a shop's
 * "Add to cart" may also lead to the product.
 */
export function looksLikeAction(url: string, link: Element): boolean {
  const { onclick = '', class: classes = '' } = link.attribs
  if ('data-confirm' in link.attribs || /\bconfirm\(/.test(onclick) || url.includes('_wpnonce=')) return true
  if (!NAMES_A_THING.test(url) || ABOUT_WORDS.test(url)) return false
  const label = labelOf(link)
  if (!MAY_NAME_ACTION.test(`${label} ${classes}`)) return false
  const editsList = (meaning: Meaning): boolean => meaning.has('list') && has([meaning], 'add', 'into')
  const said = meaningOf(label)
  // A wiki may have a page called "Delete".
  const isCommand = said.has('command') && !url.includes(`=${label}`)
  return isCommand || [said, ...classes.split(/\s+/).map(meaningOf)].some(editsList)
}

/** By the link's URL or its method. `link` is the anchor, where there is one. */
export function actionOf(url: string, link?: Element): Acts {
  const { 'data-method': rails, 'data-turbo-method': method = rails } = link?.attribs ?? {}
  if (method && /^(?:post|put|patch|delete)$/i.test(method)) return 'sure'
  const target = url.slice(url.indexOf('/', 'https://'.length))
  return MAY_NAME_ACTION.test(target.includes('%') ? unescape(target) : target) ? byUrl(url, link) : null
}
