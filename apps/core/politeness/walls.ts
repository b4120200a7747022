import { isUnofficialRefusal } from './pace.ts'
import { readThinPage, type ThinPage } from './thin-page.ts'
import {
  COMPANION_SCRIPT,
  QUEUE_IT,
  VENDOR_HEADERS,
  VENDOR_JSON,
  VENDOR_MARKUP,
  VENDOR_PAIRS,
  VENDOR_SCRIPTS,
} from './wall-vendors.ts'
import {
  ABOUT_A_WALL,
  CHECK_LABEL,
  DENIAL_LABEL,
  EXPLANATION,
  IN_A_QUEUE,
  isWaitingRoom,
  ORDINARY_DENIAL,
  QUEUE_LABEL,
  QUOTATION,
  SALE,
  STATEMENTS,
  TO_THE_VISITOR,
  WEAK_LABEL,
} from './wall-wording.ts'

// Evidence is made of our own words only: a wall's text often shows an address or a reference number.

/** Characters of text past which a page is not thin. Challenges hide their puzzles in text nobody sees. */
const MOST_TEXT_SERVED = 2000
const MOST_TEXT_REFUSED = 20_000
/** Room for a logo's name and a footer beside the wall's own words. */
const OTHER_TEXT_BESIDE_CHALLENGE = 400
const OTHER_TEXT_BESIDE_STATEMENT = 120
const OTHER_TEXT_BESIDE_LABEL = 20
const OTHER_TEXT_IN_REFUSAL = 1500
const LONGEST_LABEL = 80
const PAGE_HEAD = 8192

const QUEUE_CAPTCHA = 'a waiting room with a captcha'

const REFUSALS = new Set([403, 405, 406, 429, 503])
const NOT_A_PAGE = /^\s*(?:image|audio|video|font)\/|script|css|csv|pdf|zip/i
const JSON_START = /^\s*(?:\{\s*["}]|\[\s*[[{"\]\d])/
const JSON_OR_JSONP_OBJECT = /^\s*(?:(?:\/\*\*\/ ?)?[\w$.]{1,80}\(\s*)?(\{.*\})[\s);]*$/s
const FIRST_ELEMENT = /<(?:[a-z][\w-]{0,30}:)?([a-z][\w-]{0,30})/i
const DATA_ROOTS = /^(?:urlset|sitemapindex|rss|feed|rdf|error|errorresponse|envelope)$/i
const ROBOTS_OR_URL_LINE = /^(?:#|https?:\/\/\S+$|(?:user-agent|disallow|allow|sitemap) ?:)/i
const CONTENT_MARKUP =
  /"@type"\s{0,9}:\s{0,9}"(?:Product|Book|JobPosting|\w{0,12}Article|BlogPosting)"|schema\.org\/(?:Product|Book|JobPosting|\w{0,12}Article)\b|og:type["'] content=["'](?:product|article|book)|<time[ >]/i
const LINK_TAG = /<a\s[^<>]{0,2000}>/gi
/** Tags that show nothing by themselves. `apm` is how the wrapper round F5's scripts begins. */
const BLANK_TAG = /^(?:html|head|body|meta|link|title|style|script|noscript|div|span|p|br|apm)$/
const REFRESH_OR_APP = /http-equiv=["']?refresh|id=["']?_{0,2}(?:root|app|next|nuxt)\b/i
const QUEUE_IT_META = new RegExp(`<meta\\b[^<>]{0,300} id=["']?${QUEUE_IT.metaId}`)
const QUEUE_IT_BODY = new RegExp(`<body\\b[^<>]{0,1000} ${QUEUE_IT.bodyAttribute}=`)
const INVISIBLE_WIDGET = /size=["']?invisible/
const CLICKED_WIDGET =
  /(?:class|id)=["']?[\w -]{0,60}(?:g-recaptcha|h-captcha|cf-turnstile|smart-captcha|geetest_|frc-captcha)/i
const PICTURED_CAPTCHA = /<(?:img|iframe)\b[^<>]{0,300}captcha/i
const CAPTCHA_FORM = /^<form\b.{0,300}\baction=["']?[^\s"'>?]{0,200}captcha/is
const NOT_FOR_TYPING =
  /type=["']?(?:hidden|submit|button|checkbox|radio|image|search)|captcha|name=["']?(?:q|s|search)["'\s>]/i
const PERSONAL_FIELD = /^<textarea|password|e-?mail|type=["']?tel/i

export function wallInHeaders(status: number, headers: Record<string, string>): string | null {
  for (const { vendor, name, value, statuses } of VENDOR_HEADERS) {
    const sent = headers[name]
    if (sent === undefined || !value.test(sent) || statuses?.includes(status) === false) continue
    return `The response's ${name} header marks a challenge or block by ${vendor}.`
  }
  return null
}

function wallBy(vendor: string | undefined): string | null {
  return vendor === undefined ? null : `The page is a challenge or block by ${vendor}.`
}

function vendorIn(marks: Record<string, RegExp>, isFound: (mark: RegExp) => boolean): string | undefined {
  return Object.entries(marks).find(([, mark]) => isFound(mark))?.[0]
}

/** It shows nothing, leads nowhere and has no app to draw. */
function isBlank(html: string, { blocks, tagNames }: ThinPage): boolean {
  return (
    blocks.length === 0 && [...tagNames].every((name) => BLANK_TAG.test(name)) && !REFRESH_OR_APP.test(html)
  )
}

function vendorInMarkup(html: string, page: ThinPage): string | undefined {
  // Markup in a link or in the visible text is only quoted, as in an article, and does not run.
  const source = html.replace(LINK_TAG, '')
  const visibleText = page.blocks.join(' ')
  const runs = (mark: RegExp): boolean => mark.test(source) && !mark.test(visibleText)
  const runsAlone = (mark: RegExp): boolean =>
    runs(mark) && page.scripts.every((script) => mark.test(script) || COMPANION_SCRIPT.test(script))
  return (
    vendorIn(VENDOR_MARKUP, runs) ??
    VENDOR_PAIRS.find(([, first, second]) => runs(first) && runs(second))?.[0] ??
    (isBlank(html, page) ? vendorIn(VENDOR_SCRIPTS, runsAlone) : undefined)
  )
}

function topLevelOf(text: string): Map<string, unknown> {
  try {
    return new Map(Object.entries(JSON.parse(JSON_OR_JSONP_OBJECT.exec(text)?.[1] ?? '{}')))
  } catch {
    return new Map()
  }
}

function vendorInJson(text: string): string | undefined {
  if (text.length > MOST_TEXT_REFUSED || !VENDOR_JSON.some(({ key }) => text.includes(`"${key}"`)))
    return undefined
  const top = topLevelOf(text)
  return VENDOR_JSON.find(
    ({ key, value, isFirstKey }) =>
      top.has(key) &&
      value.test(JSON.stringify(top.get(key))) &&
      (!isFirstKey || top.keys().next().value === key),
  )?.vendor
}

function hasCaptchaWidget(html: string): boolean {
  return CLICKED_WIDGET.test(html) || PICTURED_CAPTCHA.test(html)
}

/** An invisible captcha asks nothing of a visitor who is waiting. */
function hasQueueCaptcha(html: string): boolean {
  return hasCaptchaWidget(html) && !INVISIBLE_WIDGET.test(html)
}

/** Its page holds the text of every stage of the queue, which is too much to count as thin. */
function isQueueIt(html: string): boolean {
  return QUEUE_IT_META.test(html.slice(0, PAGE_HEAD)) && QUEUE_IT_BODY.test(html)
}

function isXmlData(head: string): boolean {
  const root = FIRST_ELEMENT.exec(head)?.[1] ?? ''
  return DATA_ROOTS.test(root) || (head.trimStart().startsWith('<?xml') && root.toLowerCase() !== 'html')
}

/** A contact, sign-in or sign-up form has a purpose of its own, whatever guards it. */
function hasOwnForm(page: ThinPage, html: string, refused: boolean): boolean {
  const fields = page.formTags.filter((tag) => !/^<form/i.test(tag) && !NOT_FOR_TYPING.test(tag))
  // These widgets take no typed answer, so a single box beside one is a search, as in a public register.
  if (fields.length === 1 && !refused && CLICKED_WIDGET.test(html)) return true
  return fields.length > 1 || fields.some((tag) => PERSONAL_FIELD.test(tag))
}

function isWallText(block: string): boolean {
  if (
    block.length <= LONGEST_LABEL &&
    [CHECK_LABEL, DENIAL_LABEL, WEAK_LABEL].some((label) => label.test(block))
  )
    return true
  if (IN_A_QUEUE.test(block) || (EXPLANATION.test(block) && TO_THE_VISITOR.test(block))) return true
  return STATEMENTS.some(({ pattern }) => pattern.test(block))
}

function lengthOf(blocks: string[]): number {
  return blocks.reduce((sum, block) => sum + block.length, 0)
}

/** The label is a headline of its own, or one part of a title such as "Access denied | Shop". */
function isHeadline(label: RegExp, lines: string[]): boolean {
  return lines.some((line) =>
    line.split(/ [|–—-] |[.!?。] /).some((part) => {
      const found = label.exec(part)
      return found !== null && part.length - found[0].length <= 14
    }),
  )
}

function wallInWording(status: number, html: string, page: ThinPage): string | null {
  const blocks = page.blocks.map((block) => block.toLowerCase())
  const title = page.title.toLowerCase()
  const lines = [title, ...blocks]
  const refused = REFUSALS.has(status) || isUnofficialRefusal(status)
  const text = lines
    .filter((line) => !ABOUT_A_WALL.test(line))
    .map((line) => (refused ? line : line.replace(QUOTATION, '')))
    .join(' ')
  if (hasOwnForm(page, html, refused) || ROBOTS_OR_URL_LINE.test(blocks[0] ?? '')) return null
  if (!refused && (SALE.test(text) || CONTENT_MARKUP.test(html))) return null

  const otherText = lengthOf(blocks.filter((block) => !isWallText(block)))
  const wallText = lengthOf(blocks) - otherText
  const hasCaptchaForm = page.formTags.some((tag) => CAPTCHA_FORM.test(tag))
  const hasWidget = hasCaptchaWidget(html)
  const leastRoom = hasCaptchaForm || hasWidget ? OTHER_TEXT_BESIDE_CHALLENGE : OTHER_TEXT_BESIDE_STATEMENT
  const room = refused ? OTHER_TEXT_IN_REFUSAL : Math.max(leastRoom, wallText / 2)
  if (otherText > room) return null
  const statement = STATEMENTS.find(
    ({ pattern, needs }) =>
      (refused || !needs || (needs === 'no menus' && !page.hasMenus)) && pattern.test(text),
  )
  if (statement) return statement.evidence

  // On a page with the site's menus, a captcha may belong to a form in the footer.
  const isQueue =
    lines.every((line) => QUEUE_LABEL.test(line)) || isWaitingRoom([title], blocks, page.hasMenus)
  if (isQueue && !page.hasMenus && hasQueueCaptcha(html)) return QUEUE_CAPTCHA
  const asksForCaptcha =
    (refused && !page.hasMenus) || isHeadline(WEAK_LABEL, lines) || CHECK_LABEL.test(text)
  if (hasCaptchaForm || (asksForCaptcha && hasWidget)) return 'a captcha'

  const nothingElse = refused || otherText <= Math.max(OTHER_TEXT_BESIDE_LABEL, wallText / 4)
  if (!nothingElse || status === 401 || status === 404 || status === 410) return null
  if (isHeadline(CHECK_LABEL, lines)) return 'a check that the visitor is human'
  return isHeadline(DENIAL_LABEL, lines) && !ORDINARY_DENIAL.test(text) ? 'an "access denied" notice' : null
}

/** A sentence of evidence if the response is a wall, whatever its status; otherwise null. */
export function findWall(status: number, headers: Record<string, string>, text: string): string | null {
  const inHeaders = wallInHeaders(status, headers)
  if (inHeaders !== null) return inHeaders
  // JSONP is served as a script, so this comes before the test of the type.
  const inJson = wallBy(vendorInJson(text))
  if (inJson !== null) return inJson
  if (NOT_A_PAGE.test(headers['content-type']?.split(';', 1)[0] ?? '')) return null

  const head = text.slice(0, 1024)
  if (JSON_START.test(head)) {
    const start = text.slice(0, MOST_TEXT_REFUSED)
    return status >= 400 ? wallBy(vendorIn(VENDOR_MARKUP, (mark) => mark.test(start))) : null
  }
  if (isXmlData(head) || ROBOTS_OR_URL_LINE.test(head.trimStart().split(/[\r\n]/, 1)[0] ?? '')) return null

  if (isQueueIt(text) && hasQueueCaptcha(text)) return `The page is ${QUEUE_CAPTCHA}.`

  const page = readThinPage(text, status >= 400 ? MOST_TEXT_REFUSED : MOST_TEXT_SERVED)
  if (page === null) return null
  const inMarkup = wallBy(vendorInMarkup(text, page))
  if (inMarkup !== null) return inMarkup
  const found = wallInWording(status, text, page)
  return found === null ? null : `The page has little on it but ${found}.`
}
