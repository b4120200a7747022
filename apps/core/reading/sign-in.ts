import { type AnyNode, type Document, type Element, isTag, isText } from 'domhandler'
import { SALE } from '../politeness/wall-wording.ts'
import { once } from './extract/once.ts'
import { schemaTypes } from './extract/structured-data/structured-data.ts'
import { allElements, elementsNamed, nextNode } from './html/elements.ts'
import { foldSpaces, isHidden, visibleText } from './html/text.ts'
import {
  ancestorsOf,
  isEmptyMountPoint,
  isFrame,
  isOverlay,
  isPageRoot,
  isProbablyHidden,
  mainHeadingOf,
} from './subject/page-parts.ts'

/** Characters of a page's own text: under the first it is thin, and under the second it says next to nothing. */
const THIN_TEXT = 600
const BARE_TEXT = 250
/** A picture counts as this many characters of a page. */
const PICTURE_SIZE = 50
const LONGEST_NAME = 200

const SIGN_IN_PATH =
  /\/(?:wp-|user[_-]?)?(?:(?:log|sign)[_-]?[io]n|anmelden|connexion|iniciar-sesion|acceso|accedi|inloggen)(?:\.\w+)?(?:[/;]|$)/i
const SIGN_IN_HEADING =
  /^(?:(?:please|customer|members?|account|user) )?(?:log|sign)[ -]?[io]n(?: (?:to|or|with) .*| required)?$|^(?:anmelden|anmeldung|(?:kunden-?)?login|connexion|se connecter|inicia(?:r)? sesión|acceder|accedi|entrar|inloggen|zaloguj się|giriş yap|вход|ログイン|登录|로그인)$/i
const CONTENT_TYPE = /^(?:product|book|jobposting|\w*article|blogposting)$/i
const SIDE_BOX_NAME =
  /modal|pop-?(?:up|over)|drop-?down|drawer|off-?canvas|collapse|lightbox|flyout|(?<!(?:no|has|with)[-_])side-?bar|widget-area|top-?bar|masthead|(?:^|\s)(?:site[-_])?header(?:\s|$)/i
const FRAME_TAG = /^(?:header|nav|footer|aside|select)$/
const HIDING_CLASS = /hid|none|invisible/
const ABOUT_SIGNING_IN =
  /\b(?:log|sign)(?:ged|ed)?[ -]?[io]n\b|passw|anmeld|connect[ei]|sesión|войдите|登录|ログイン|로그인/i
const ACCOUNT_FIELD = /user|login|mail|identi|account|phone|\btel\b|benutzer|usuario/i
const OTHER_PURPOSE = /search|suche|recherch|busca|newsletter|subscri|abonn|feedback/i
const SEARCH_NAME = /^(?:q|s|query|keywords?)$/i

type Test = (element: Element) => boolean

/** Tests an element and its ancestors. Answers are kept, since thousands of inputs may share their ancestors. */
function within(test: Test): Test {
  const known = new Map<Element, boolean>()
  return (element) => {
    const path: Element[] = []
    let at: Element['parent'] = element
    for (; at && isTag(at) && !known.has(at); at = at.parent) path.push(at)
    let found = at !== null && isTag(at) && known.get(at) === true
    for (const one of path.toReversed()) {
      found ||= test(one)
      known.set(one, found)
    }
    return found
  }
}

/** The site's frame, or hidden by its markup or class. A condition such as `ng-show` hides nothing yet. */
function isOutOfTheWay(element: Element): boolean {
  const { name, attribs } = element
  if (isPageRoot(element)) return false
  if (FRAME_TAG.test(name) || isHidden(element) || attribs['aria-hidden'] === 'true') return true
  if (name === 'dialog') return attribs.open === undefined
  return HIDING_CLASS.test(attribs.class ?? '') && isProbablyHidden(element)
}

function looksLikeSideBox(element: Element): boolean {
  if (isPageRoot(element)) return false
  const { id, class: names } = element.attribs
  return (
    isProbablyHidden(element) ||
    isFrame(element) ||
    isOverlay(element) ||
    SIDE_BOX_NAME.test(`${id} ${names}`)
  )
}

/** The elements that hold the page's heading and most of its content. They are no side boxes, whatever their names. */
function wrappersOf(document: Document, heading: Element | null): Set<Element> {
  const elements = allElements(document)
  const sizes = new Map<AnyNode, number>()
  const sizeOf = (node: AnyNode): number => (isText(node) ? node.data.trim().length : (sizes.get(node) ?? 0))
  const sizeIn = ({ children }: Element | Document): number =>
    children.reduce((sum, child) => sum + sizeOf(child), 0)
  for (const element of elements.toReversed()) {
    if (isOutOfTheWay(element)) continue
    // An app that is not drawn yet will fill the page.
    const ownSize = isEmptyMountPoint(element) ? THIN_TEXT : element.name === 'img' ? PICTURE_SIZE : 0
    sizes.set(element, ownSize + sizeIn(element))
  }
  const half = sizeIn(document) / 2
  return new Set((heading ? ancestorsOf(heading) : elements).filter((element) => sizeOf(element) > half))
}

function isPassword(input: Element): boolean {
  return input.attribs.type?.toLowerCase() === 'password'
}

function describe({ attribs }: Element): string {
  return ['type', 'name', 'id', 'placeholder', 'aria-label', 'autocomplete', 'role']
    .map((name) => attribs[name])
    .join(' ')
}

/** The boxes to type in, apart from those for a search, a newsletter or the like. */
function typedFields(fields: Element[]): Element[] {
  const isInOtherForm = within(
    (at) =>
      at.name === 'form' && OTHER_PURPOSE.test(`${describe(at)} ${at.attribs.class} ${ownText(at).text}`),
  )
  return fields.filter((field) => {
    const { type = 'text', name = '' } = field.attribs
    if (!/^(?:text|email|tel)$/i.test(type) || SEARCH_NAME.test(name)) return false
    return !OTHER_PURPOSE.test(describe(field)) && !isInOtherForm(field)
  })
}

function saysSignIn(name: string): boolean {
  const parts = name.slice(0, LONGEST_NAME).split(/:? [|·•‹›«»:–—-] |: /)
  return parts.some((part) => SIGN_IN_HEADING.test(part))
}

/** An icon has a `<title>` too. */
function titleOf(document: Document): string {
  const title = elementsNamed(document, 'title').find(
    (one) => !ancestorsOf(one).some(({ name }) => name === 'svg'),
  )
  return title ? visibleText(title) : ''
}

/** The `<main>` that holds the page's heading, if it has one. One that does not may be a pop-up's. */
function contentOf(document: Document, heading: Element | null, isInSideBox: Test): Element | Document {
  const main = heading
    ? ancestorsOf(heading).find(({ name }) => name === 'main')
    : elementsNamed(document, 'main')[0]
  return main && !isInSideBox(main) ? main : document
}

/** The content's text, as far as is needed to tell that it is long. `prose` is the part outside links. */
function ownText(content: Element | Document, skip: Test = isOutOfTheWay): { text: string; prose: number } {
  let text = ''
  let prose = 0
  let node: AnyNode | null = content.children[0] ?? null
  while (node && prose < THIN_TEXT) {
    if (isText(node)) {
      const words = foldSpaces(node.data)
      if (words !== '') text += `${words} `
      const { parent } = node
      if (![parent, parent?.parent].some((at) => at && isTag(at) && at.name === 'a')) prose += words.length
    }
    node = nextNode(node, content, isTag(node) && !skip(node))
  }
  return { text, prose }
}

/** A short page may have a subject all the same: a headline below the form, or something for sale. */
function hasOwnSubject(document: Document, text: string, field: Element, isAside: Test): boolean {
  const elements = allElements(document)
  const isInAside = within(isAside)
  const headline = elementsNamed(document, 'h1').findLast(
    (heading) => !isInAside(heading) && !saysSignIn(visibleText(heading)),
  )
  if (headline && elements.indexOf(headline) > elements.indexOf(field)) return true
  if (headline && SALE.test(text.toLowerCase())) return true
  return schemaTypes(document).some((type) => CONTENT_TYPE.test(type))
}

/** The form has a box apart from the heading, and the text outside that box is about something else. */
function isBesideOtherText(
  content: Element | Document,
  heading: Element,
  field: Element,
  isAside: Test,
): boolean {
  const aroundHeading = new Set(ancestorsOf(heading))
  const box = ancestorsOf(field).findLast((at) => !aroundHeading.has(at))
  const { text, prose } = ownText(content, (at) => at === box || isAside(at))
  return box !== undefined && prose >= BARE_TEXT && !ABOUT_SIGNING_IN.test(text)
}

/**
 * A page can call itself a sign-in form in three places: its URL, its title and its main heading.
 * It has to do so once for each reason to doubt it. A password box with nothing round it needs none.
 */
export function isSignInForm(document: Document, url: string): boolean {
  const inputs = elementsNamed(document, 'input')
  if (inputs.length === 0) return false
  const title = titleOf(document)
  const inAddress = Number(SIGN_IN_PATH.test(URL.parse(url)?.pathname ?? '')) + Number(saysSignIn(title))
  const passwords = inputs.filter(isPassword)
  if (inAddress === 0 && passwords.every(within(isOutOfTheWay))) return false

  const mainHeading = mainHeadingOf(document, title)
  const wrappers = once(() => wrappersOf(document, mainHeading))
  const isSideBox: Test = (at) => isOutOfTheWay(at) || (looksLikeSideBox(at) && !wrappers().has(at))
  const isInSideBox = within(isSideBox)
  if (inAddress === 0 && passwords.every(isInSideBox)) return false

  const heading = mainHeading ?? elementsNamed(document, 'h1').find((one) => !isInSideBox(one)) ?? null
  const inHeading = heading?.name === 'h1' && saysSignIn(visibleText(heading))
  const content = contentOf(document, heading, isInSideBox)
  const isInMain = within((at) => at === content)
  const isInContent: Test = (at) => !isInSideBox(at) && (content === document || isInMain(at))
  const ownPassword = passwords.find(isInContent)
  const { text, prose } = ownText(content, isSideBox)
  // Many forms ask for the password only on a second page. They ask for nothing else on the first.
  const names = ownPassword
    ? []
    : typedFields([...inputs, ...elementsNamed(document, 'textarea')].filter(isInContent))
  if (names.some((one) => one.name === 'textarea' || !ACCOUNT_FIELD.test(describe(one)))) return false
  const field = ownPassword ?? passwords[0] ?? names[0]
  if (!field || (!ownPassword && prose >= THIN_TEXT)) return false

  const hasOtherHeading = heading?.name === 'h1' && !inHeading
  const hasOtherText = ownPassword
    ? heading !== null && isBesideOtherText(content, heading, field, isSideBox)
    : prose >= BARE_TEXT
  const doubts = [
    !ownPassword,
    !ownPassword && (hasOtherHeading || passwords.length === 0),
    text.length >= THIN_TEXT || hasOtherText,
    hasOwnSubject(document, text, field, isSideBox),
  ]
  return inAddress + Number(inHeading) >= doubts.filter(Boolean).length
}
