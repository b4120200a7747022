import { isMailAddress } from '../core/alerts/channel.ts'
import type { MailSettings, Settings } from '../core/settings.ts'
import { invalid, textOf, urlOf, type Environment } from './variables.ts'

function publicUrlOf(env: Environment): string | undefined {
  const example = 'https://treadlight.company.example'
  const text = urlOf(env, 'TREADLIGHT_PUBLIC_URL', ['http', 'https'], example)
  if (text === undefined) return undefined
  const url = URL.parse(text)
  if (!url || url.username || url.password || url.search) {
    throw invalid(
      `TREADLIGHT_PUBLIC_URL goes into messages. Give it without a login or a query, as in ${example}.`,
    )
  }
  return (url.origin + url.pathname).replace(/\/$/, '')
}

function senderOf(text: string): MailSettings['from'] {
  const [, name = '', address = text] = /^"?([^<>"\r\n]*?)"?\s*<(.*)>$/.exec(text) ?? []
  if (isMailAddress(address)) return { name, address }
  throw invalid(
    `TREADLIGHT_MAIL_FROM is "${text}". Set it to an address, as in Treadlight <alerts@company.example>.`,
  )
}

function mailOf(env: Environment): MailSettings | undefined {
  const example = 'smtps://user:password@mail.example:465'
  const smtpUrl = urlOf(env, 'TREADLIGHT_SMTP_URL', ['smtp', 'smtps'], example)
  const from = textOf(env, 'TREADLIGHT_MAIL_FROM')
  if (smtpUrl === undefined && from === undefined) return undefined
  if (smtpUrl === undefined)
    throw invalid('TREADLIGHT_MAIL_FROM is set without TREADLIGHT_SMTP_URL. Set both.')
  if (from === undefined) throw invalid('TREADLIGHT_SMTP_URL is set without TREADLIGHT_MAIL_FROM. Set both.')
  if (!URL.parse(smtpUrl)?.hostname)
    throw invalid(`TREADLIGHT_SMTP_URL has no host. Give a URL such as ${example}.`)
  return { smtpUrl, from: senderOf(from) }
}

export function readAlertSettings(env: Environment): Pick<Settings, 'publicUrl' | 'mail'> {
  return { publicUrl: publicUrlOf(env), mail: mailOf(env) }
}
