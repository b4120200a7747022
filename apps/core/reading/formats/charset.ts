import { charsetOf, LATE_DECLARATION } from '../../text.ts'

const CHARSET_PARAMETER = /(charset\s*=\s*["']?\s*)([^\s;,"'>/]+)/i
const XML_DECLARATION = /^(\s*<\?xml\s[^>]{0,100}?encoding\s*=\s*["'])([^"'>]{1,40})/
/** Comments and raw text are matched whole, so that a `<meta>` inside them is ignored. */
const META_OR_SKIPPED =
  /<!--[^]*?(?:-->|$)|<(script|style|title|textarea)\b[^]*?(?:<\/\1|$)|<meta[\s/][^<>]*>/gi
/** Not a description or a keyword that happens to say "charset=". */
const DECLARING_META = /^<meta(?:(?![^]*\scontent\s*=)|[\s/]+charset|[^]*http-equiv\s*=\s*["']?content-type)/i

/** The charset that a Content-Type names, as it is written there. */
export function charsetLabel(contentType: string | undefined): string | undefined {
  return CHARSET_PARAMETER.exec(contentType ?? '')?.[2]
}

function toUtf8(whole: string, start: string, label: string): string {
  // An unknown label declares nothing, and also gives the default.
  return charsetOf(new Uint8Array(), label) === 'utf-8' ? whole : `${start}utf-8`
}

/** The markup with its own declarations saying UTF-8, ready to be stored as that. */
export function declaringUtf8(text: string): string {
  const head = text.slice(0, LATE_DECLARATION)
  const declared = head
    .replace(XML_DECLARATION, toUtf8)
    .replace(META_OR_SKIPPED, (tag) =>
      DECLARING_META.test(tag) ? tag.replace(CHARSET_PARAMETER, toUtf8) : tag,
    )
  return declared === head ? text : declared + text.slice(LATE_DECLARATION)
}
