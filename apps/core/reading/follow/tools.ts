// A site's tools: links that change nothing, but lead to no content of their own, and are many or costly to serve.
import type { Document } from 'domhandler'
import { elementsNamed } from '../html/elements.ts'
import { withoutSessionIds } from '../subject/session-ids.ts'
import { isFirstPageParameter, splitUrl, type SplitUrl } from '../query.ts'

/** `page` is what software that we know calls a page, whatever its name. */
export type LinkKind = 'form' | 'order' | 'version' | 'page'

const SIGN_IN = 'log[-_]?[io]n|sign[-_]?(?:in|up|on)|lostpassword'
const FORM = new RegExp(
  [
    `[?&;](?:(?:ve)?action|act|do|mode|op|task)=(?:edit|reply|${SIGN_IN})(?:[&;]|$)`,
    '[?&;](?:action|do|mode)=register$',
    '[?&]replytocom=',
    String.raw`/\d+/edit/?(?:\?|$)`,
    // With a return address, a site has as many sign-in pages as it has pages.
    String.raw`/(?:${SIGN_IN})(?:\.\w+)?(?:/?\?|/referer/)`,
    String.raw`/register(?:\.\w+)?/?\?(?:next|return|redirect|destination)\w*=`,
    String.raw`/wp-login\.php`,
  ].join('|'),
  'i',
)

const VIEW_PARAMETER = new RegExp(
  [
    '^(?:sort[_-]?(?:by|order|dir|direction|field|key)?|order[_-]?(?:by|way)|product_list_(?:order|dir|mode))=',
    // These names also stand for a court's order or a folder, so the value has to fit.
    String.raw`^(?:order|dir|direction|o)=(?:.*(?:\b|_))?(?:asc|desc|name|price|date|newest|position)$`,
    '^print(?:able)?=(?:1|yes|true)$',
    '^(?:view|layout|display)=(?:grid|print)$',
  ].join('|'),
  'i',
)

/** The column headings of Apache's and nginx's folder listings. */
const FOLDER_ORDER = /\/\?C=[NMSD][;&]O=[AD]$/

/** The link leads to the page that it stands on, in another order or layout. */
function isOtherView(url: string, page: SplitUrl): boolean {
  const link = splitUrl(withoutSessionIds(url))
  if (link.path !== page.path) return false
  if (FOLDER_ORDER.test(url)) return true
  const added = link.parameters.filter((one) => !page.parameters.includes(one) && !isFirstPageParameter(one))
  return added.length > 0 && added.every((one) => VIEW_PARAMETER.test(one))
}

const WIKI_TOOL = new RegExp(
  String.raw`[?&](?:action|oldid|diff|printable|returnto)=|(?:/|title=)` +
    `(?:Special|Spezial|Especial|Speciale|Speciaal|Specjalna|${['Spécial', 'Служебная', '特別'].map(encodeURI).join('|')})(?::|%3A)`,
)
const GIT_PAGE =
  /\/(tree|log|commit|tag|refs|about|diff|rawdiff|patch|blame|plain|snapshot|stats|atom)\/([^?]*)/

/** The files at the default branch's tip, its log, and each commit and tag once. All else multiplies those. */
function isGitTool(url: string): boolean {
  const [, page = '', file] = GIT_PAGE.exec(url) ?? []
  if (page === 'tag') return false
  if (page === 'commit') return Boolean(file) || !/\?id=\w+$/.test(url)
  if (!['', 'tree', 'log', 'refs', 'about'].includes(page) || (page === 'log' && file)) return true
  return /[?&](?:id|h|showmsg|s)=/.test(url)
}

/** Software that keeps every version of every page, by the name in its `<meta name="generator">`. */
const HISTORIES: [generator: RegExp, isTool: (url: string) => boolean][] = [
  [/^MediaWiki/, (url) => WIKI_TOOL.test(url)],
  [/^cgit/, isGitTool],
]

/** Gives a function that tells the tools among a page's links. */
export function toolsOf(document: Document, pageUrl: string): (url: string) => LinkKind | null {
  const generator = elementsNamed(document, 'meta').find(({ attribs }) => attribs.name === 'generator')
  const isHistory = HISTORIES.find(([name]) => name.test(generator?.attribs.content ?? ''))?.[1]
  const ownPrefix = `${new URL(pageUrl).origin}/`
  const page = splitUrl(pageUrl)
  return (url) => {
    if (FORM.test(url)) return 'form'
    if (!url.startsWith(ownPrefix)) return null
    if (isHistory) return isHistory(url) ? 'version' : 'page'
    return url.includes('?') && isOtherView(url, page) ? 'order' : null
  }
}
