import { createHash } from 'node:crypto'

const TOKEN_NAME =
  /\s(?:name|id)\s*=\s*["']?[^\s"'>]{0,80}?(?:csrf|xsrf|nonce|authenticity_token|verificationtoken|antiforgery|form_?(?:key|token|build_id)|__viewstate|__eventvalidation|(?<=[\s"'=[])_?token(?![\w-]))/i
const HIDDEN_OR_META = /^<meta|\stype\s*=\s*["']?hidden/i
const TAG_THAT_MAY_ROTATE = /<(?:input|meta)\s[^<>]*>/gi
const VALUE = /(\s(?:value|content)\s*=\s*)(?:"[^"]*"|'[^']*'|[^\s>]*)/gi
const NONCE = /(\snonce\s*=\s*)(?:"[^"<>]*"|'[^'<>]*'|[^\s<>]+)/gi

export function sha256(data: Uint8Array | string): string {
  return createHash('sha256').update(data).digest('hex')
}

/** A digest of a page that stays the same when only its nonces and anti-forgery tokens change. */
export function fingerprintHtml(html: string): string {
  const steady = html
    .replace(NONCE, '$1')
    .replace(TAG_THAT_MAY_ROTATE, (tag) =>
      HIDDEN_OR_META.test(tag) && TOKEN_NAME.test(tag) ? tag.replace(VALUE, '$1') : tag,
    )
  return sha256(steady)
}
