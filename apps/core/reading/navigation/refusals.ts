import type { Element } from 'domhandler'
import { registrableDomain } from '../../jobs/scope.ts'
import { storable } from '../formats/body.ts'
import { foldSpaces, ownText } from '../html/text.ts'
import { redactText } from '../redaction/text.ts'
import { isButton, labelOf, typeOf } from './controls.ts'
import { type Form, type FormPage } from './forms.ts'
import type { FormRefusal } from './navigation.ts'

/** A field's name must be given whole, and those of server controls are long. */
const MAX_QUOTED = 160
const MAX_LISTED = 30

const CAPTCHA_NAME = /captcha|altcha|cf-turnstile|geetest|arkose|\bcap-widget/i
const CAPTCHA_SCRIPT =
  /\b(?:grecaptcha(?:\.enterprise)?|hcaptcha|turnstile)\.(?:render|execute)\(|<iframe[^>]{0,200}captcha/i
const NUMBER_WORD = String.raw`(?:\d\d?|one|two|three|four|five|six|seven|eight|nine|ten)`
const SUM = String.raw`\b${NUMBER_WORD} ?(?:[-−+×*x]|plus|minus|times|más|mais|più|moins) ?${NUMBER_WORD}`
const CAPTCHA_QUESTION = new RegExp(
  [
    'captcha|капч|验证码|驗證碼|画像認証|자동 ?입력 ?방지|sicherheits(?:code|abfrage)|код с картинки|anti-?spam|spam (?:check|protection)',
    '(?:not a|no soy un|pas un|kein) robot|(?:are you|you(?: are|.re)) (?:a )?human|security (?:code|question)',
    '(?:characters|letters|code|text|numbers|digits|words?) (?:\\w+ ){0,3}(?:in|from|on) the (?:image|picture)',
    '(?:characters|letters|code) (?:you see|shown|displayed)',
    '(?:code|caractères|caracteres|código|texto) (?:de l.image|de la imagen|da imagem)',
    `${SUM} ?(?:=|\\?|equals)|(?:what is|what.s|solve|wie ?viel ist|was ist|combien font|cuánto es):? ${SUM}|the sum of ${NUMBER_WORD} and`,
  ].join('|'),
  'i',
)

/** Crawled text, made fit for a message or a preflight. */
export function excerpt(text: string, max: number = MAX_QUOTED): string {
  const safe = redactText(foldSpaces(text.slice(0, max * 5)))
  return storable(safe.length > max ? `${safe.slice(0, max)}…` : safe)
}

export function quoted(text: string): string {
  return `"${excerpt(text)}"`
}

export function listed(texts: string[]): string {
  const distinct = [...new Set(texts)]
  const rest = distinct.length > MAX_LISTED ? ` and ${distinct.length - MAX_LISTED} more` : ''
  return (
    distinct
      .slice(0, MAX_LISTED)
      .map((text) => excerpt(text))
      .join(', ') + rest || 'none'
  )
}

export function refused(code: FormRefusal['reason']['code'], message: string): FormRefusal {
  return { kind: 'refused', reason: { code, message } }
}

function isCaptcha(page: FormPage, element: Element): boolean {
  const { name, attribs } = element
  if (name === 'script' || name === 'noscript') return CAPTCHA_SCRIPT.test(ownText(element))
  if (['a', 'link', 'option'].includes(name)) return false
  const names = [name, attribs.id, attribs.class, attribs.name, attribs.src?.slice(0, 300), attribs.alt].join(
    ' ',
  )
  if (CAPTCHA_NAME.test(names.replace(/(?:no|without)[-_]captcha/gi, '')) || 'data-sitekey' in attribs)
    return true
  if (name !== 'input' || typeOf(element) === 'hidden' || isButton(element)) return false
  return CAPTCHA_QUESTION.test(`${labelOf(page, element).slice(-300)} ${attribs.placeholder ?? ''}`)
}

/** Why this form is never sent, whatever is filled in. */
export function formRefusal(page: FormPage, form: Form): FormRefusal | null {
  const has = (type: string): boolean => form.controls.some((control) => typeOf(control) === type)
  if (has('password'))
    return refused('login_required', 'The form has a password field, and Treadlight never logs in.')
  if ([form.element, ...form.contents].some((element) => isCaptcha(page, element))) {
    return refused('form_refused', 'The form has a captcha, and Treadlight never solves one.')
  }
  return has('file')
    ? refused('form_refused', 'The form has a file field, and Treadlight never uploads.')
    : null
}

export function actionRefusal(page: FormPage, action: URL): FormRefusal | null {
  if (action.protocol !== 'http:' && action.protocol !== 'https:') {
    return refused(
      'form_refused',
      `The form's action is a ${quoted(action.protocol)} URL. Only http and https are sent.`,
    )
  }
  if (action.username !== '' || action.password !== '') {
    return refused(
      'login_required',
      "The form's action has a user name or password, and Treadlight never logs in.",
    )
  }
  if (registrableDomain(action.href) === registrableDomain(page.url)) return null
  return refused('form_refused', `The form sends to another site, ${excerpt(action.hostname)}.`)
}
