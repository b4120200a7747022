import { VERSION } from '../core/package-root.ts'
import { productTokenOf } from '../core/politeness/robots.ts'
import { invalid, textOf, urlOf, type Environment } from './variables.ts'

const BROWSER_NAME =
  /\b(mozilla|chrome|chromium|safari|firefox|gecko|(apple)?webkit|msie|trident|opera|(edge?|opr)(?=\/))\b/i

/** Not the "@" of a profile's path, as in https://social.example/@team. */
const EMAIL_ADDRESS = /[\w.+-](@|%40)[\w-]+\.\w|mailto:/i

function nameOf(env: Environment): string {
  const name = textOf(env, 'TREADLIGHT_USER_AGENT') ?? `Treadlight/${VERSION}`
  const browser = BROWSER_NAME.exec(name)?.[0]
  if (browser) {
    throw invalid(
      `TREADLIGHT_USER_AGENT names a browser (${browser}). Give your crawler's own name, such as PriceWatch/1.0.`,
    )
  }
  if (EMAIL_ADDRESS.test(name)) {
    throw invalid(
      'TREADLIGHT_USER_AGENT holds an email address. Take it out, and set TREADLIGHT_CONTACT_URL to a web page.',
    )
  }
  if (!/^[a-z][ -~]{0,255}$/i.test(name)) {
    throw invalid(
      'TREADLIGHT_USER_AGENT must be up to 256 ASCII characters that start with a name, such as PriceWatch/1.0.',
    )
  }
  return name
}

function contactOf(env: Environment): string | undefined {
  const text = urlOf(env, 'TREADLIGHT_CONTACT_URL', ['http', 'https'], 'https://company.example/crawler')
  if (text === undefined) return undefined
  const url = URL.parse(text)
  if (!url || url.username || url.password || EMAIL_ADDRESS.test(text)) {
    throw invalid(
      'TREADLIGHT_CONTACT_URL is sent to every site. Give a web page, with no email address or password in it.',
    )
  }
  return /^[!-~]+$/.test(text) ? text : url.href
}

/** How the crawler names itself to sites. */
export function readUserAgent(env: Environment): { userAgent: string; productToken: string } {
  const name = nameOf(env)
  const contact = contactOf(env)
  return { userAgent: contact ? `${name} (+${contact})` : name, productToken: productTokenOf(name) }
}
