import type { Element } from 'domhandler'
import { getEncoding } from 'encoding-sniffer'
import { descendants } from '../html/elements.ts'
import { selectAll } from '../html/select.ts'
import { MAX_URL_LENGTH, withoutFragment } from '../urls.ts'
import { captionOf, isButton, isDisabled, isSubmitButton } from './controls.ts'
import { encodeForm, type Entry, outputCharset, resolveUrl, urlEncoded } from './encoding.ts'
import { entryList, fieldsOf, fillIn, initialValues } from './entries.ts'
import { type Form, formOf, type FormPage, lineage } from './forms.ts'
import type { FormRefusal, Step, Submission } from './navigation.ts'
import { EVENT_ARGUMENT, EVENT_TARGET, postbackOf } from './postback.ts'
import { actionRefusal, formRefusal, listed, quoted, refused } from './refusals.ts'
import { selectorOf } from './selectors.ts'

/** A view state of 1 MB is not rare, and percent-encoding adds to it. */
const MAX_FORM_BYTES = 4 * 1024 * 1024
/** More are not named in a message. */
const MAX_NAMED = 30

/** The standard name of the first charset in `accept-charset` that exists, or else of the page's. */
function charsetFor(page: FormPage, form: Form): string {
  const nameOf = (label: string, fallback: string): string =>
    getEncoding(new Uint8Array(), { transportLayerEncodingLabel: label, defaultEncoding: fallback })
  const labels = form.element.attribs['accept-charset']?.split(/[\s,]+/, 20) ?? []
  const accepted = labels.find((label) => nameOf(label, 'utf-8') === nameOf(label, 'windows-1252'))
  return nameOf(outputCharset(nameOf(accepted ?? page.charset, 'utf-8').toLowerCase()), 'utf-8')
}

/** Where and how a form is sent. */
export interface Route {
  kind: 'route'
  method: 'GET' | 'POST'
  action: URL
  enctype: string
}

export function routeOf(page: FormPage, form: Form, clicked: Element | null): Route | FormRefusal {
  const postback = clicked && postbackOf(clicked)
  const button = postback?.sendsButton === false ? null : clicked
  const attribute = (name: string): string | undefined =>
    button?.attribs[`form${name}`] ?? form.element.attribs[name]
  const method = attribute('method')?.toLowerCase()
  if (method === 'dialog') return refused('form_refused', 'The form only closes a dialog, and sends nothing.')
  const action = resolveUrl(
    (postback?.action ?? attribute('action'))?.trim() || page.url,
    page.baseUrl,
    page.charset,
  )
  if (!action) return refused('form_refused', "The form's action is not a URL.")
  const enctype = attribute('enctype')?.toLowerCase() ?? ''
  return { kind: 'route', method: method === 'post' ? 'POST' : 'GET', action, enctype }
}

function tooLarge(): FormRefusal {
  return refused('form_refused', `The form's data is over the limit of ${MAX_FORM_BYTES / 1024 / 1024} MB.`)
}

function encoded({ method, action, enctype }: Route, entries: Entry[], charset: string): Submission {
  if (entries.reduce((sum, [name, value]) => sum + name.length + value.length, 0) > MAX_FORM_BYTES)
    return tooLarge()
  const plain = withoutFragment(action.href)
  const url = method === 'POST' ? plain : `${plain.split('?', 1)[0]}?${urlEncoded(entries, charset)}`
  if (url.length > MAX_URL_LENGTH) {
    return refused('form_refused', `The form's URL would be longer than ${MAX_URL_LENGTH} characters.`)
  }
  if (method === 'GET') return { kind: 'form', target: { url } }
  const post = encodeForm(entries, enctype, charset)
  const size = Buffer.byteLength(post.body, post.isBase64 ? 'base64' : 'utf8')
  return size > MAX_FORM_BYTES ? tooLarge() : { kind: 'form', target: { url, post } }
}

/** The request that a browser would send. `clicked` is a submit button, a postback link, or null for neither. */
export function submit(
  page: FormPage,
  form: Form,
  clicked: Element | null,
  set: Step['set'] = {},
): Submission {
  const route = formRefusal(page, form) ?? routeOf(page, form, clicked)
  if (route.kind === 'refused') return route
  const charset = charsetFor(page, form)
  const values = initialValues(form, charset)
  const refusal = actionRefusal(page, route.action) ?? fillIn(page, form, values, set)
  if (refusal) return refusal

  const postback = clicked && postbackOf(clicked)
  const entries = entryList(form, values, postback?.sendsButton === false ? null : clicked)
  if (postback?.event) {
    const event: Entry[] = [
      [EVENT_TARGET, postback.event.target],
      [EVENT_ARGUMENT, postback.event.argument],
    ]
    for (const entry of event) {
      const at = entries.findIndex(([name]) => name === entry[0])
      entries[at === -1 ? entries.length : at] = entry
    }
  }
  return encoded(route, entries, charset.toLowerCase())
}

export function submitsForm(element: Element): boolean {
  return isSubmitButton(element) || postbackOf(element) !== null
}

/** A postback goes through the page's one server form, wherever its link stands. */
export function formSentBy(page: FormPage, clicked: Element): Form | undefined {
  const own = formOf(page, clicked)
  if (!postbackOf(clicked)?.event) return own
  const serverForm = [...(own ? [own] : []), ...page.forms].find((form) => fieldsOf(form).has(EVENT_TARGET))
  return serverForm ?? own ?? page.forms[0]
}

/** The button that Enter presses. A form with no submit button may have one that posts back. */
export function defaultButton(form: Form): Element | null {
  const enabled = form.controls.filter((control) => isButton(control) && !isDisabled(control))
  return enabled.find(isSubmitButton) ?? enabled.find(submitsForm) ?? null
}

/** Of several forms, the first that has the fields to set. */
function findForm(page: FormPage, { form: selector, set = {} }: Step): Form | undefined {
  const matches = new Set(selectAll(selector, page.document))
  const groups = [
    page.forms.filter(({ element }) => matches.has(element)),
    page.forms.filter(({ contents }) => [...contents].some((element) => matches.has(element))),
    page.forms.filter(({ element }) => lineage(element).some((ancestor) => matches.has(ancestor))),
  ]
  const forms = groups.find((group) => group.length > 0) ?? []
  const hasFields = (form: Form): boolean => {
    const fields = fieldsOf(form)
    return Object.keys(set).every((name) => fields.has(name))
  }
  return forms.find(hasFields) ?? forms[0]
}

function findButton(page: FormPage, form: Form, selector: string): Element | undefined {
  const matches = selectAll(selector, page.document)
  const sends = (element: Element): boolean => submitsForm(element) && formSentBy(page, element) === form
  const own = matches.filter(sends)
  if (own.length > 0) return own.find((button) => !isDisabled(button)) ?? own[0]
  for (const match of matches) {
    const near = lineage(match).find(sends) ?? descendants(match).find(sends)
    if (near) return near
  }
  return undefined
}

function missingButton(page: FormPage, form: Form, selector: string): FormRefusal {
  const buttons = [...form.contents].filter(submitsForm).slice(0, MAX_NAMED)
  const names = buttons.map((button) =>
    `${selectorOf(page.document, button)} (${captionOf(button)})`.replace(' ()', ''),
  )
  return refused(
    'form_not_found',
    `"click" (${quoted(selector)}) finds no submit button or postback link of the form. It has: ${listed(names)}.`,
  )
}

export function submitStep(page: FormPage, step: Step): Submission {
  const form = findForm(page, step)
  if (!form) {
    const names = page.forms.slice(0, MAX_NAMED).map(({ element }) => selectorOf(page.document, element))
    return refused(
      'form_not_found',
      `No form matches ${quoted(step.form)}. The page's forms are: ${listed(names)}.`,
    )
  }
  const clicked = step.click === undefined ? defaultButton(form) : findButton(page, form, step.click)
  if (clicked === undefined) return formRefusal(page, form) ?? missingButton(page, form, step.click ?? '')
  // A disabled button is pressed all the same: a script enables it once the form is filled in.
  return submit(page, form, clicked, step.set)
}
