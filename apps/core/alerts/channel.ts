import { refuse } from '../request-error.ts'
import type { Settings } from '../settings.ts'
import { checkedSecret } from '../outbox/signature.ts'

export const CHANNEL_TYPES = ['slack', 'ntfy', 'apprise', 'email', 'webhook'] as const

export type ChannelType = (typeof CHANNEL_TYPES)[number]

/** Where messages go. Stored: only ever add optional keys. */
export type Destination =
  | { type: 'slack' | 'ntfy' | 'apprise'; url: string }
  | { type: 'webhook'; url: string; secret: string }
  | { type: 'email'; to: string[] }

export interface ChannelRequest {
  type: ChannelType
  url?: string
  secret?: string
  to?: string | string[]
}

const KEYS: Record<ChannelType, (keyof ChannelRequest)[]> = {
  slack: ['url'],
  ntfy: ['url'],
  apprise: ['url'],
  email: ['to'],
  webhook: ['url', 'secret'],
}

const EXAMPLE_URLS = {
  slack: 'https://hooks.slack.com/services/…',
  ntfy: 'https://ntfy.sh/TOPIC',
  apprise: 'http://apprise:8000/notify/KEY',
  webhook: 'https://tool.example/hook',
}

const MAIL_ADDRESS = /^[^\s\p{C}@<>(),;:"\\[\]]+@[\p{L}\p{N}][\p{L}\p{N}.-]*$/u

export function isMailAddress(text: string): boolean {
  return MAIL_ADDRESS.test(text)
}

export function checkChannelName(name: string): void {
  if (/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,99}$/u.test(name)) return
  refuse(
    "A channel's name has up to 100 letters, digits, dots, dashes and underscores, and starts with a letter or digit.",
  )
}

/** The URL is a secret, so the error does not repeat it. */
function checkedChannelUrl(type: keyof typeof EXAMPLE_URLS, typed: string): string {
  const url = URL.parse(typed.trim())
  const example = `such as ${EXAMPLE_URLS[type]}`
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:')
    refuse(`url must be an http or https URL, ${example}`)
  if (type !== 'webhook' && url.pathname === '/') refuse(`url has no path. Give the whole URL, ${example}`)
  // ntfy answers 404 to a topic with a slash after it.
  if (type === 'ntfy') url.pathname = url.pathname.replace(/\/$/, '')
  return url.href
}

function checkedRecipients(to: string | string[], { mail }: Pick<Settings, 'mail'>): string[] {
  if (!mail)
    refuse(
      'An email channel needs TREADLIGHT_SMTP_URL and TREADLIGHT_MAIL_FROM. Set them, then restart the service.',
    )
  const addresses = [to].flat().flatMap((entry) => entry.split(',').map((address) => address.trim()))
  const bad = addresses.find((address) => !isMailAddress(address))
  if (bad !== undefined) {
    refuse(
      `to has ${JSON.stringify(bad.slice(0, 100))}, which is not an address such as team@company.example.`,
    )
  }
  return [...new Set(addresses)]
}

export function destinationOf(request: ChannelRequest, settings: Pick<Settings, 'mail'>): Destination {
  const { type, url = '', secret = '', to = [] } = request
  for (const key of ['url', 'secret', 'to'] as const) {
    const isNeeded = KEYS[type].includes(key)
    if (isNeeded === (request[key] !== undefined)) continue
    const fault = isNeeded ? 'is required' : 'is not used'
    refuse(`${key} ${fault}: a channel of the type ${type} takes ${KEYS[type].join(' and ')}.`)
  }
  if (type === 'email') return { type, to: checkedRecipients(to, settings) }
  if (type === 'webhook')
    return { type, url: checkedChannelUrl(type, url), secret: checkedSecret('secret', secret) }
  return { type, url: checkedChannelUrl(type, url) }
}
