import { type AnyNode, type Document, type Element, isTag, isText } from 'domhandler'
import { SALE } from '../politeness/wall-wording.ts'
import { schemaTypes } from './extract/structured-data/structured-data.ts'
import { allElements, elementsNamed, nextNode } from './html/elements.ts'
import { foldSpaces, visibleText } from './html/text.ts'
import {
  ancestorsOf,
  isFrame,
  isOverlay,
  isPageRoot,
  isProbablyHidden,
  mainHeadingOf,
} from './subject/page-parts.ts'

/** Characters of a page's own text: under the first it is thin, and over the second it is worth reading. */
const THIN_TEXT = 600
const LONG_PROSE = 1500
const LONGEST_NAME = 200

const SIGN_IN_PATH =
  /\/(?:wp-|user[_-]?)?(?:(?:log|sign)[_-]?[io]n|anmelden|connexion|iniciar-sesion|acceso|accedi|inloggen)(?:\.\w+)?(?:[/;]|$)/i
const SIGN_IN_HEADING =
  /^(?:(?:please|customer|members?|account|user) )?(?:log|sign)[ -]?[io]n(?: (?:to|or|with) .*| required)?$|^(?:anmelden|anmeldung|(?:kunden-?)?login|connexion|se connecter|inicia(?:r)? sesión|acceder|accedi|entrar|inloggen|zaloguj się|giriş yap|вход|ログイン|登录|로그인)$/i
const CONTENT_TYPE = /^(?:product|book|jobposting|\w*article|blogposting)$/i
const SIDE_BOX_NAME =
  /modal|pop-?(?:up|over)|drop-?down|drawer|off-?canvas|lightbox|flyout|(?<!(?:no|has|with)[-_])side-?bar|widget-area|top-?bar|masthead|(?:^|\s)(?:site[-_])?header(?:\s|$)/i
const SEARCH_FIELD = /^(?:q|s|query|keywords?)$|search/i

/** Hidden, or part of the site's frame or of a dialog. */
function isAside(element: Element): boolean {
  if (isPageRoot(element)) return false
  const isHidden = isProbablyHidden(element) || element.attribs['aria-hidden'] === 'true'
  return isHidden || element.name === 'header' || isFrame(element) || isOverlay(element)
}

/** Wider than `isAside`: a wrapper round the whole content may have such a name, so its text still counts. */
function isInSideBox(element: Element): boolean {
  return [element, ...ancestorsOf(element)].some(
    (at) => isAside(at) || (!isPageRoot(at) && SIDE_BOX_NAME.test(`${at.attribs.id} ${at.attribs.class}`)),
  )
}

function isPassword(input: Element): boolean {
  return input.attribs.type?.toLowerCase() === 'password'
}

function asksForName({ attribs: { type = 'text', name = '' } }: Element): boolean {
  return /^(?:text|email|tel)$/i.test(type) && !SEARCH_FIELD.test(name)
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
function contentOf(document: Document, heading: Element | null): Element | Document {
  const main = heading
    ? ancestorsOf(heading).find(({ name }) => name === 'main')
    : elementsNamed(document, 'main')[0]
  return main && !isInSideBox(main) ? main : document
}

/** The content's text, as far as is needed to tell that it is long. `prose` is the part outside links. */
function ownText(content: Element | Document): { text: string; prose: number } {
  let text = ''
  let prose = 0
  let node: AnyNode | null = content.children[0] ?? null
  while (node && prose <= LONG_PROSE) {
    if (isText(node)) {
      const words = foldSpaces(node.data)
      if (words !== '') text += `${words} `
      const { parent } = node
      if (![parent, parent?.parent].some((at) => at && isTag(at) && at.name === 'a')) prose += words.length
    }
    node = nextNode(node, content, isTag(node) && !isAside(node))
  }
  return { text, prose }
}

/** A short page may have a subject all the same: a headline below the form, or something for sale. */
function hasOwnSubject(document: Document, text: string, field: Element): boolean {
  const elements = allElements(document)
  const headline = elementsNamed(document, 'h1').findLast(
    (heading) => !ancestorsOf(heading).some(isAside) && !saysSignIn(visibleText(heading)),
  )
  if (headline && elements.indexOf(headline) > elements.indexOf(field)) return true
  if (headline && SALE.test(text.toLowerCase())) return true
  return schemaTypes(document).some((type) => CONTENT_TYPE.test(type))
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
  if (inAddress === 0 && passwords.every(isInSideBox)) return false

  const heading = mainHeadingOf(document, title)
  const inHeading = heading?.name === 'h1' && saysSignIn(visibleText(heading))
  const content = contentOf(document, heading)
  const isInContent = (input: Element): boolean =>
    !isInSideBox(input) && (!isTag(content) || ancestorsOf(input).includes(content))
  const ownPassword = passwords.find(isInContent)
  // Many forms ask for the password only on a second page.
  const field = ownPassword ?? passwords[0] ?? inputs.filter(asksForName).find(isInContent)
  if (!field) return false

  const { text, prose } = ownText(content)
  const hasOtherHeading = heading?.name === 'h1' && !inHeading
  if (!ownPassword && prose > LONG_PROSE) return false
  const doubts = [
    !ownPassword,
    !ownPassword && (hasOtherHeading || passwords.length === 0),
    text.length >= THIN_TEXT,
    hasOwnSubject(document, text, field),
  ]
  return inAddress + Number(inHeading) >= doubts.filter(Boolean).length
}
