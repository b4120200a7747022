// These work on a URL's text, since `URLSearchParams` would write its other parameters anew.

export interface SplitUrl {
  /** All that stands before the query. */
  path: string
  /** Each as `name=value`, still escaped. */
  parameters: string[]
}

const PAGE_NAMES = 'page|paged|pg|seite|pagina'
const OFFSET_NAMES = 'offset|start'

/** The names under which a listing counts its pages or its items, as a part of a regular expression. */
export const PAGING_NAMES = `${PAGE_NAMES}|${OFFSET_NAMES}`

const FIRST_PAGE = new RegExp(`^(?:(?:${PAGE_NAMES})=[01]|(?:${OFFSET_NAMES})=0)$`, 'i')
const PAGE_NUMBER = new RegExp(String.raw`[?&/](?:${PAGING_NAMES})[=/](\d+)/?(?=[?&]|$)`, 'i')

export function splitUrl(url: string): SplitUrl {
  const at = url.indexOf('?')
  if (at === -1) return { path: url, parameters: [] }
  return { path: url.slice(0, at), parameters: url.slice(at + 1).split('&') }
}

export function joinUrl({ path, parameters }: SplitUrl): string {
  return parameters.length === 0 ? path : `${path}?${parameters.join('&')}`
}

export function nameOf(parameter: string): string {
  return parameter.split('=', 1)[0] ?? ''
}

export function isFirstPageParameter(parameter: string): boolean {
  return FIRST_PAGE.test(parameter)
}

/** Whether the two differ only in their page number, and `url` has the higher one. */
export function isLaterPage(url: string, pageUrl: string): boolean {
  const numberOf = (one: string): number => Number(PAGE_NUMBER.exec(one)?.[1] ?? 1)
  const listingOf = (one: string): string =>
    one
      .replace(PAGE_NUMBER, '')
      .split(/\/?\?|&|\/$/)
      .filter(Boolean)
      .toSorted()
      .join()
  return numberOf(url) > numberOf(pageUrl) && listingOf(url) === listingOf(pageUrl)
}
