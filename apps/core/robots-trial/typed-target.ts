import { checkedUrl } from '../jobs/checks.ts'
import { isUrl } from '../url-list/entries.ts'
import { shortened } from '../words.ts'

export interface TargetReading {
  url: string
  /** How the text was read, where that is not plain. */
  note?: string
}

/** Such text is a URL, or is refused with the reason. It is never tried as a path. */
const NO_PATH = /^$|^[a-z][a-z\d+.-]*:\/\/|^https?(?::|\/\/)|^mailto:|\s\//i
const HOST_BY_SHAPE = /^(?:\/\/)?(?:www\.|[^/?#:]+:\d+(?:[/?#]|$))/i
/** These endings of files are top-level domains too. */
const FILE_OR_HOST = /^[^/?#:]+\.(?:zip|mov|md|sh|py|pl|pm|rs|do|cc|ps|so|ai|java|map|cab)(?:[?#]|$)/i

function urlOfPath(path: string): string {
  return checkedUrl('url', `https://site.example${path}`)
}

/** The ways to read a URL, a host or a path as someone typed it. There are two where its shape does not tell. */
export function readingsOf(typed: string): [TargetReading, ...TargetReading[]] {
  const text = typed.replace(/^[\s"'`<“‘\u200b]+|[\s"'`>”’\u200b]+$/g, '').replace(/^\\/, '/')
  if (/^\/(?!\/)/.test(text)) return [{ url: urlOfPath(text) }]
  if (NO_PATH.test(text)) return [{ url: checkedUrl('url', text) }]

  const start = `“${shortened(/^\/*[^/?#]*/.exec(text)![0] || text)}”`
  const asPath = (): TargetReading => ({
    url: urlOfPath(text.startsWith('/') ? text : `/${text}`),
    note: `${start} was read as part of the path. If it is a host, start with https://.`,
  })
  const asHost = (): TargetReading => ({
    url: checkedUrl('url', text),
    note: `${start} was read as a host. If it is part of the path, start with one /.`,
  })
  if (HOST_BY_SHAPE.test(text)) return [asHost()]
  if (!isUrl(text)) return [asPath()]
  return FILE_OR_HOST.test(text) ? [asPath(), asHost()] : [asHost()]
}
