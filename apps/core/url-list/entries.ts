import { parse as parseHost } from 'tldts'
import { hostOf } from '../host-name.ts'
import { tidyStartUrl } from '../reading/urls.ts'

/** What should be a URL, with the line that it stands on. */
export interface Entry {
  line: number
  /** Where a row ends whose values have line breaks in them. */
  lastLine?: number
  text: string
  meta?: Record<string, string>
  /** Why it is left out, as a title or a total is. */
  leftOut?: string
  /** Why it cannot be used. */
  problem?: string
}

export class LineError extends Error {
  constructor(line: number, problem: string) {
    super(`line ${line}: ${problem}.`)
  }
}

export const NO_URL = 'it has no URL'

const HEADING = /(?:^|[^a-z])(?:ur[li]|link|href|web ?site|web ?page|address)(?:e?s)?(?:$|[^a-z])/i
const PRIVATE_SUFFIX = /^(?:example|test|localhost|local|internal|lan|invalid)$/

export function hasScheme(text: string): boolean {
  return /^\W{0,3}https?:\/\//i.test(text)
}

/** Stricter than a job, which takes "prices.csv" and "Mr.Smith" for hosts. */
export function isUrl(text: string = ''): boolean {
  const tidied = tidyStartUrl(text)
  if ('problem' in tidied) return false
  if (hasScheme(text) || /[a-z]:\d+\//i.test(text)) return true
  const { isIcann, isIp, publicSuffix } = parseHost(tidied.url)
  return Boolean(isIcann) || Boolean(isIp) || PRIVATE_SUFFIX.test(publicSuffix ?? '')
}

/** With a scheme or a path, so that it is not a shop's name in another column. */
export function isWholeUrl(text: string): boolean {
  return hasScheme(text) || (text.includes('/') && isUrl(text))
}

/** A URL as it would be stored, with the name of its host. */
export function siteOf(text: string): { url: string; host: string } | undefined {
  const tidied = tidyStartUrl(text, true)
  return 'url' in tidied ? { url: tidied.url, host: hostOf(tidied.url) } : undefined
}

/** A mistyped URL has to stop the crawl, whereas a title or a total can be left out. */
export function isMeantAsUrl(text: string): boolean {
  return /:\/\/|\bwww\.|^https?[:/;]|^\/\S|^[\w-]+[.,][a-z][\w.-]*\/|^mailto:/i.test(text) || isUrl(text)
}

/** "URL", "Product link", "productUrl". */
export function namesUrls(text: string): boolean {
  return (
    text.length <= 60 && HEADING.test(text.replaceAll(/(?<=[a-z])(?=[A-Z])/g, ' ')) && !isMeantAsUrl(text)
  )
}
