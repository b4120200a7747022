import type { ChannelType } from './channel.ts'
import type { TextStyle } from './message.ts'

const ZERO_WIDTH_SPACE = '\u200b'
/** From an ASCII sign to its full-width form, which looks alike and means nothing to a parser. */
const TO_FULL_WIDTH = 0xfee0

/** An underscore inside a word is no markup, and is common in codes. */
const MARKUP = /[*~`|<>[\]\\]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu

function unchanged(text: string): string {
  return text
}

/** Breaks up @here and @everyone, and URLs, which a chat would link and fetch. */
function withoutMentions(text: string): string {
  return text.replace(/@|:(?=\/\/)/g, `$&${ZERO_WIDTH_SPACE}`)
}

function withoutMarkup(text: string): string {
  return text.replace(MARKUP, (sign) => String.fromCharCode(sign.charCodeAt(0) + TO_FULL_WIDTH))
}

/** A site chooses its URLs too. Percent-encoding keeps the link working. */
function plainUrl(url: string): string {
  const pathAt = url.indexOf('/', url.indexOf('//') + 2)
  const encoded = (sign: string): string => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`
  return url.slice(0, pathAt) + url.slice(pathAt).replace(/[@*`|<>[\]()]/g, encoded)
}

/** Slack reads these three as markup even with `mrkdwn: false`. */
function escapedForSlack(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
}

export const TEXT_STYLES: Record<Exclude<ChannelType, 'webhook'>, TextStyle> = {
  // Slack splits a text of over 4,000 characters into several messages.
  slack: {
    maxBytes: 4000,
    text: (text) => escapedForSlack(withoutMentions(text)),
    url: (url) => escapedForSlack(plainUrl(url)),
  },
  // ntfy turns a body of over 4,096 bytes into an attachment. It shows text as it is.
  ntfy: { maxBytes: 3800, text: unchanged, url: unchanged },
  // Apprise passes text on to services that each have their own markup. Discord takes 2,000 characters.
  apprise: { maxBytes: 1900, text: (text) => withoutMentions(withoutMarkup(text)), url: plainUrl },
  email: { maxBytes: 90_000, text: unchanged, url: unchanged },
}
