import { textBefore, unescaped } from './escapes.ts'

const REACH = 200
const PERCENT = /%(?:25)?([0-7][\da-f])/gi

const USER_IN_URL = /^[\w.~+-]*(?:%40[\w.-]+(?=:))?(?::[^\s/?#"'<>,;&|\\]*)?$/
const SCHEME = /[a-z\d]:$/i
const MAIL_SCHEME = /(?:mail(?:to)?|xmpp|sips?|acct|skype|facetime):$/i
/** In `smtp://desk%40shop.example:secret@host`, the user's name is an address. */
const LATER_SIGN = /^(?::[^\s/"'<>@]*)?@/
const WEB_SCHEME = /https?:$/i

/** As in `host:/srv`, `host:~`, `host:team/app.git` and `host:5432/app`. A bare `:a/b` may be a date or a password. */
const REMOTE_PATH = /^:(?:~|\/[\w.]|\d{4,5}[:/][a-z]|[\w./-]+\.git\b)/
const SYSTEM_USER = /^(?:git|hg|svn|root|deploy|user)$/
const SSH_COMMAND = /(?:^|[^\w-])(?:ssh|sftp|mosh|ssh-copy-id)(?: +-{1,2}\w[\w-]*(?:[ =][^\s-]\S*)?){0,6} +$/
const COPY_COMMAND = /\b(?:scp|rsync) /
const ID_LABEL = /(?:\b(?:message-id|in-reply-to|content-id)(?:: ?<?|\/[\w+=-]*)|\bcid:|(?:^|\n)UID:)$/i

/** Also a URL that stands in the query of another. */
function decoded(source: string): string {
  return unescaped(source).replace(PERCENT, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)))
}

function isUserInUrl(before: string, after: string): boolean {
  const slashes = before.lastIndexOf('//')
  if (slashes === -1 || LATER_SIGN.test(after)) return false
  const [lead, user] = [before.slice(0, slashes), before.slice(slashes + 2)]
  if (!USER_IN_URL.test(user) || MAIL_SCHEME.test(lead)) return false
  // Without a scheme, the slashes may start a comment.
  if (!SCHEME.test(lead)) return /["'=(]$/.test(lead) && /^[/:]/.test(after)
  // Editors and forms put http:// before an address that is typed as a link.
  return !WEB_SCHEME.test(lead) || user.includes(':') || /^(?::\d|\/[\w~%${])/.test(after)
}

function isShellLogin(before: string, user: string, after: string): boolean {
  if (REMOTE_PATH.test(after) || (SYSTEM_USER.test(user) && /^:\w/.test(after))) return true
  if (!/ssh|sftp|mosh|scp|rsync/.test(before)) return false
  const line = before.slice(before.lastIndexOf('\n') + 1).replace(/<\/?span\b[^<>]*>/g, '')
  return SSH_COMMAND.test(line) || (after.startsWith(':') && COPY_COMMAND.test(line))
}

/** Whether what looks like an email address is a login at a host, or the id of a message or an event. */
export function isNoAddress(text: string, start: number, sign: number, end: number): boolean {
  const user = text.slice(start, sign)
  const source = textBefore(text, start, REACH)
  const before = decoded(source)
  const after = decoded(text.slice(end, end + REACH / 2))
  return (
    isUserInUrl(before + decoded(user), after) ||
    // A password may hold an escaped slash.
    isUserInUrl(source + user, after) ||
    isShellLogin(before, user, after) ||
    (/(?:\d\D*){5}/.test(user) && ID_LABEL.test(before))
  )
}
