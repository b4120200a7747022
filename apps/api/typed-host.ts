import { hostOf } from '../core/host-name.ts'
import { tidyStartUrl } from '../core/reading/urls.ts'
import { RequestError, type RequestErrorKind } from '../core/request-error.ts'
import { shortened } from './explain.ts'

/** The stored name of a host that was typed in any case, with accents, `www.` or a port, or as its home page. */
export function checkedHost(typed: string, errorKind: RequestErrorKind = 'invalid'): string {
  const tidied = tidyStartUrl(typed.includes('://') ? typed : `https://${typed.trim()}`)
  // A path is refused: someone who gives one may not mean to change or erase the whole host.
  if ('url' in tidied && tidied.url === `${new URL(tidied.url).origin}/`) return hostOf(tidied.url)
  throw new RequestError(errorKind, `host must be a name such as shop.example, not "${shortened(typed)}".`)
}
