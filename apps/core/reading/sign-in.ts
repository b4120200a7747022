import type { Document, Element } from 'domhandler'
import { SALE } from '../politeness/wall-wording.ts'
import { schemaTypes } from './extract/structured-data/structured-data.ts'
import { allElements, elementsNamed } from './html/elements.ts'
import { selectAll, selectOne } from './html/select.ts'
import { isHidden, visibleText } from './html/text.ts'

/** Characters of text beside the form and the site's header, menus and footer. */
const SIGN_IN_PAGE_TEXT = 600
const SITE_FRAME = new Set(['header', 'nav', 'footer', 'aside', 'dialog'])

const SIGN_IN_PATH =
  /\/(?:wp-|user[_-]?)?(?:(?:log|sign)[_-]?[io]n|anmelden|connexion|iniciar-sesion|acceso|accedi|inloggen)(?:\.\w+)?(?:[/;]|$)/i
const SIGN_IN_HEADING =
  /^(?:(?:please|customer|members?|account|user) )?(?:log|sign)[ -]?[io]n(?: (?:to|or|with) .*| required)?$|^(?:anmelden|anmeldung|(?:kunden-?)?login|connexion|se connecter|inicia(?:r)? sesión|acceder|accedi|entrar|inloggen|zaloguj się|giriş yap|вход|ログイン|登录|로그인)$/i
const CONTENT_TYPE = /^(?:product|book|jobposting|\w*article|blogposting)$/i

function isOutOfTheWay(element: Element): boolean {
  for (let at: Element['parent'] = element; at && 'attribs' in at; at = at.parent) {
    if (SITE_FRAME.has(at.name) || isHidden(at) || at.attribs['aria-hidden'] === 'true') return true
  }
  return false
}

function typeOf(input: Element): string {
  return input.attribs.type?.toLowerCase() ?? 'text'
}

function hasSignInHeading(document: Document): boolean {
  return [...elementsNamed(document, 'title'), ...elementsNamed(document, 'h1')]
    .flatMap((heading) => visibleText(heading).split(/ [|·:–—-] /))
    .some((part) => SIGN_IN_HEADING.test(part))
}

function isThin(content: Element): boolean {
  const frame = selectAll([...SITE_FRAME, 'select'].join(), content).filter(
    ({ parent }) => !(parent && 'attribs' in parent && isOutOfTheWay(parent)),
  )
  const frameLength = frame.reduce(
    (sum, element) => sum + (isHidden(element) ? 0 : visibleText(element).length),
    0,
  )
  return visibleText(content).length - frameLength < SIGN_IN_PAGE_TEXT
}

/** A short page may have a subject all the same: a headline below the password box, or something for sale. */
function hasOwnSubject(document: Document, content: Element, password: Element): boolean {
  const elements = allElements(document)
  const headline = elementsNamed(document, 'h1').findLast((heading) => !isOutOfTheWay(heading))
  if (headline && elements.indexOf(headline) > elements.indexOf(password)) return true
  if (headline && SALE.test(visibleText(content).toLowerCase())) return true
  return schemaTypes(document).some((type) => CONTENT_TYPE.test(type))
}

/** A password box in a shop's header, or under an article, does not make the page a sign-in form. */
export function isSignInForm(document: Document, url: string): boolean {
  const inputs = elementsNamed(document, 'input')
  if (inputs.length === 0) return false
  const password = inputs.find((input) => typeOf(input) === 'password' && !isOutOfTheWay(input))
  const hasSignInPath = SIGN_IN_PATH.test(URL.parse(url)?.pathname ?? '')
  if (!password) {
    // Many forms ask for the password only on a second page.
    const asksForName = (input: Element): boolean => /^(?:text|email|tel)$/.test(typeOf(input))
    return hasSignInPath && inputs.some(asksForName) && hasSignInHeading(document)
  }
  if (hasSignInPath || hasSignInHeading(document)) return true
  const content = selectOne('main', document) ?? selectOne('body', document)
  return content !== null && isThin(content) && !hasOwnSubject(document, content, password)
}
