import type { Reason } from '../../core/jobs/outcomes.ts'
import { matchesAny } from '../../core/politeness/patterns.ts'
import type { ReceivedPage } from '../../core/reading/reading.ts'
import { decodeText } from '../../core/text.ts'
import { isSameSite } from './headers.ts'
import { refusal } from './refusals.ts'

/** A POST that a page's script wants to send. */
export interface Post {
  url: string
  headers: Record<string, string>
  /** Null where the browser does not show it, as for a stream. */
  body: Uint8Array | null
}

export const LARGEST_POST_BYTES = 256 * 1024

const NOT_ALLOWED = refusal('If it only asks for data, add its path to render.allowPost.')
const OTHER_SITE = refusal("A POST goes only to the page's own site, whatever render.allowPost says.")
const TOO_LARGE = refusal(`The body of a POST may have ${LARGEST_POST_BYTES / 1024} KiB at most.`)
const UNREADABLE = refusal('Its body could not be checked for a password or a file.')
const HAS_FILE = refusal('Its body has a file, and we never upload one.')
const HAS_PASSWORD = refusal('Its body has a password field, and we never log in.')

const FILE_TYPE = /^(?:(?:image|audio|video)\/|application\/(?:octet-stream|pdf|zip))/i
/** `user[password]`, `newPassword` and `password_confirmation`, but not `passport` or `passwordProtected`. */
const PASSWORD_NAME =
  /(?:passw(?:or[dt]|d)|passphrase|passcode|pwd|(?:^|[^a-z])(?:pass|pw))(?:[_-]?confirm(?:ation)?|\d)?\]?$/i
/** An element in XML; a key in JSON, also in JSON inside a string; an argument in GraphQL; a parameter. */
const NAME_IN_TEXT = /<(?:\w{1,40}:)?([\w.-]{1,200})|(?<![\w$.[\]-])([\w$.[\]-]{1,200})\\*["']?\s{0,20}[:=]/g

/** A password box may have any name. The browser cannot be asked, since it may be waiting for this very request. */
function passwordBoxesIn({ bytes }: ReceivedPage): string[] {
  return (decodeText(bytes).match(/<input\s[^<>]*/gi) ?? [])
    .filter((tag) => /\stype=["']?password/i.test(tag))
    .flatMap((tag) => /\sname=["']?([^\s"']+)/i.exec(tag)?.[1] ?? [])
}

function namesInText(text: string): string[] {
  return Array.from(text.matchAll(NAME_IN_TEXT), ([, element, key]) => element ?? key ?? '')
}

/** A body that is no form is one field without a name. Null for a broken form. */
async function fieldsOf(body: Uint8Array, type: string): Promise<[string, unknown][] | null> {
  if (!/^(?:multipart\/|application\/x-www-form-urlencoded)/i.test(type)) return [['', decodeText(body)]]
  const form = new Response(body, { headers: { 'content-type': type } }).formData()
  return form.then(
    (fields) => [...fields],
    () => null,
  )
}

/** Gives a check that says why the page may not send a POST, or null if it may. */
export function createPostCheck(
  page: ReceivedPage,
  allowPost: string[],
): (post: Post) => Promise<Reason | null> {
  let passwordBoxes: Set<string> | undefined
  return async ({ url, headers, body }) => {
    if (!isSameSite(url, page.url)) return OTHER_SITE
    if (!matchesAny(allowPost, url)) return NOT_ALLOWED
    if (!body || headers['content-encoding']) return UNREADABLE
    if (body.length > LARGEST_POST_BYTES) return TOO_LARGE
    const type = headers['content-type'] ?? ''
    if (FILE_TYPE.test(type)) return HAS_FILE
    const fields = await fieldsOf(body, type)
    if (!fields) return UNREADABLE
    if (fields.some(([, value]) => typeof value !== 'string')) return HAS_FILE
    // Scripts often send JSON under a form's type, or as the value of a field.
    const names = fields.flatMap(([name, value]) => [
      name,
      ...namesInText(name),
      ...namesInText(String(value)),
    ])
    const boxes = (passwordBoxes ??= new Set(passwordBoxesIn(page)))
    return names.some((name) => PASSWORD_NAME.test(name) || boxes.has(name)) ? HAS_PASSWORD : null
  }
}
