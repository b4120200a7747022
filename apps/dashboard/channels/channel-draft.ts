import type { Channel, ChannelRequest, ChannelType } from '../../client/index.ts'
import { errorWords, inFormWords } from '../words/errors.ts'
import { webUrl } from '../words/urls.ts'
import { CHANNEL_TYPES } from './channel-types.ts'

/** It holds secrets, so it must never be put in the browser's storage. */
export interface ChannelDraft {
  type: ChannelType
  name: string
  url: string
  secret: string
  to: string
}

export function channelDraftOf(channel?: Channel): ChannelDraft {
  const { type = 'slack', name = '', to } = channel ?? {}
  return { type, name, url: '', secret: '', to: to?.join(', ') ?? '' }
}

export function newSecret(): string {
  return `whsec_${btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(32))))}`
}

/** A blank name becomes the type's. Throws a sentence in the form's words. */
export function channelNameOf({ name, type }: ChannelDraft): string {
  const tidy = name.trim().replace(/^#/, '').replace(/\s+/g, '-') || type
  if (/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,99}$/u.test(tidy)) return tidy
  throw new Error(
    '“Channel name” takes up to 100 letters, digits, dots, dashes and underscores, as in price-drops.',
  )
}

/** Throws a sentence in the form's words. */
export function channelRequestOf({ type, url, secret, to }: ChannelDraft): ChannelRequest {
  const { label, example } = CHANNEL_TYPES[type]
  if (type === 'email') {
    const addresses = to.split(/[\s,;]+/).filter(Boolean)
    if (addresses.length === 0) throw new Error(`“${label}” needs an address, such as ${example}.`)
    return { type, to: addresses }
  }
  if (!webUrl(url.trim())) throw new Error(`“${label}” needs a whole URL, such as ${example}`)
  if (type !== 'webhook') return { type, url }
  if (secret.trim() === '')
    throw new Error('“Signing secret” is empty. Paste one, or choose “Make a secret”.')
  return { type, url, secret }
}

/** The API's refusal of a channel, in the form's words. */
export function refusalOf(error: Error, type: ChannelType): Error {
  const { label } = CHANNEL_TYPES[type]
  const message = errorWords(inFormWords(error, { url: label, to: label, secret: 'Signing secret' }))
    .replace(/Make one with: .*/, 'Or choose “Make a secret”.')
    .replace(/^An email channel needs/, 'The service has no mail server yet. Email needs the settings')
  return new Error(message, { cause: error })
}
