import type { Element } from 'domhandler'
import { isHidden } from '../html/text.ts'
import { withoutSessionIds } from '../subject/session-ids.ts'
import { captionOf, choicesOf, isButton, isSubmitButton, isTickable, labelOf, typeOf } from './controls.ts'
import { fieldsOf } from './entries.ts'
import type { Form, FormPage } from './forms.ts'
import type { SearchField, SearchForm } from './findings.ts'
import { actionRefusal, excerpt, formRefusal } from './refusals.ts'
import { selectorOf } from './selectors.ts'
import { defaultButton, routeOf, submitsForm } from './submit.ts'

const MAX_FORMS = 5
const MAX_FIELDS = 40
const MAX_OPTIONS = 30
const MAX_BUTTONS = 10
const MAX_ACTION = 500

const SEARCH_WORDS =
  /(?<!re)search|\bfind\b|look ?up|filter|\bsuche|finden|recherch|busca|búsqueda|pesquis|consulta|cerca|zoek|sök|søg|søk|szukaj|hledat|поиск|найти|検索|搜索|查询|查詢|검색|بحث/i
const QUERY_NAME = /^(?:q|s|query|keywords?|terms?)$/i
const OTHER_PURPOSE =
  /(?:log|sign)[ _-]?(?:in|on|up|out)(?![a-z])|sign me|openid|anmeld|subscri|newsletter|abonn|suscri|iscriv|(?<![a-z])cart(?![a-z])|addtocart|\badd\b|product-?(?:form|detail)|basket|to[ _-]bag|warenkorb|panier|carrito|carrello|winkelwagen|checkout|buy now|coupon|comment|contact|feedback|consent|gdpr|payment|cookie|currency|locali[sz]ation|donat|(?<![a-z])(?:vote|poll)(?![a-z])/i
const OTHER_FIELD = /mail|^(?:phone|qty|quantity|user(?:name)?|login|lang(?:uage)?|locale|currency)$/i

/** Hidden fields are left out, and so are boxes that are hidden to catch spam. Scripts hide selects to restyle them. */
function shownFields(form: Form): [string, Element[]][] {
  const isShown = (control: Element): boolean =>
    typeOf(control) !== 'hidden' && (control.name === 'select' || isTickable(control) || !isHidden(control))
  return [...fieldsOf(form)]
    .map(([name, controls]): [string, Element[]] => [name, controls.filter(isShown)])
    .filter(([, controls]) => controls.length > 0)
}

function wordsOf({ attribs }: Element): string {
  const { id, name, role, placeholder, action } = attribs
  return [id, name, attribs.class, role, attribs['aria-label'], placeholder, action?.split('?', 1)[0]].join(
    ' ',
  )
}

/** 2 where the form says that it searches, 1 where nothing says otherwise, and 0 for any other form. */
function searchRank(form: Form): number {
  const fields = shownFields(form).flatMap(([, controls]) => controls)
  if (fields.length === 0) return 0
  const buttons = form.controls
    .filter(isButton)
    .map((button) => `${captionOf(button)} ${button.attribs.name ?? ''}`)
  const asksForQuery = (field: Element): boolean =>
    typeOf(field) === 'search' || QUERY_NAME.test(field.attribs.name!)
  // A form may hold a whole page, with a search beside a sign-in.
  if (
    fields.some(asksForQuery) ||
    buttons.some((words) => SEARCH_WORDS.test(words) && !OTHER_PURPOSE.test(words))
  )
    return 2
  const isForOther = (field: Element): boolean => /^(?:password|email|file)$/.test(typeOf(field))
  if (form.controls.some(isForOther) || OTHER_PURPOSE.test([wordsOf(form.element), ...buttons].join(' ')))
    return 0
  if (SEARCH_WORDS.test([form.element, ...fields].map(wordsOf).join(' '))) return 2
  if (isHidden(form.element)) return 0
  return fields.some((field) => field.name === 'textarea' || OTHER_FIELD.test(field.attribs.name!)) ? 0 : 1
}

function fieldOf(page: FormPage, name: string, controls: Element[]): SearchField {
  const first = controls[0]!
  const choices = controls.flatMap((control) => choicesOf(page, control))
  const isGroup = isTickable(first) && controls.length > 1
  return {
    name: excerpt(name),
    type: typeOf(first),
    label: isGroup ? '' : excerpt(labelOf(page, first)),
    options: choices
      .slice(0, MAX_OPTIONS)
      .map(({ value, label }) => ({ value: excerpt(value), label: excerpt(label) })),
    optionCount: choices.length,
  }
}

function describe(page: FormPage, form: Form): SearchForm {
  const route = routeOf(page, form, defaultButton(form))
  const refusal =
    formRefusal(page, form) ?? (route.kind === 'refused' ? route : actionRefusal(page, route.action))
  const action = route.kind === 'route' && /^https?:$/.test(route.action.protocol) ? route.action : null
  const buttons = [...form.contents].filter(submitsForm)
  return {
    form: selectorOf(page.document, form.element),
    method: route.kind === 'route' ? route.method : null,
    action: action && excerpt(withoutSessionIds(action.origin + action.pathname + action.search), MAX_ACTION),
    fields: shownFields(form)
      .slice(0, MAX_FIELDS)
      .map(([name, controls]) => fieldOf(page, name, controls)),
    buttons: [...buttons.filter(isSubmitButton), ...buttons.filter((button) => !isSubmitButton(button))]
      .slice(0, MAX_BUTTONS)
      .map((button) => ({ click: selectorOf(page.document, button), label: excerpt(captionOf(button)) })),
    refusal: refusal?.reason ?? null,
  }
}

/** The page's search forms. The fullest come first, so that a site's own search box follows the page's form. */
export function searchForms(page: FormPage): SearchForm[] {
  return page.forms
    .map((form) => ({ form, rank: searchRank(form), size: shownFields(form).length }))
    .filter(({ rank }) => rank > 0)
    .sort((one, other) => other.size - one.size || other.rank - one.rank)
    .slice(0, MAX_FORMS)
    .map(({ form }) => describe(page, form))
}
