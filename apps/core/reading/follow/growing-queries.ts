import { unescape } from 'node:querystring'
import { joinUrl, nameOf, PAGING_NAMES, splitUrl } from '../query.ts'

/** Links in a row, each with a longer query than its page's. A search that is narrowed step by step has fewer. */
const MOST_GROWTH = 10
/** Values of one parameter, as when each filter of a listing links to itself with every other one added. */
const MOST_REPEATS = 3

const PAGING_NAME = new RegExp(`^(?:${PAGING_NAMES})$`, 'i')

export interface CheckedQuery {
  /** The link without what it copies from its page once more. Null if there is no such way on. */
  url: string | null
  growth?: number
}

function plain(parameter: string): string {
  return unescape(parameter.replaceAll(/%(?:25)+(?=[\da-f]{2})/gi, '%'))
}

/** The parameter is the page's `own`, escaped once more, or inside a return address that it is the value of. */
function wraps(parameter: string, own: string, inner: string): boolean {
  if (parameter.length <= own.length) return false
  const outer = plain(parameter)
  return outer === inner
    ? parameter.includes('%25')
    : outer.includes(`?${inner}`) || outer.includes(`&${inner}`)
}

function byName(parameters: string[]): Map<string, string[]> {
  const groups = new Map<string, string[]>()
  for (const parameter of parameters) {
    const name = nameOf(parameter)
    if (groups.get(name)?.push(parameter) === undefined) groups.set(name, [parameter])
  }
  return groups
}

/**
 * Gives a function that cuts off the links of a page whose queries would grow for ever. `growth` is what this page had
 * from the link that led to it.
 */
export function queryChecker(pageUrl: string, growth: number = 0): (url: string) => CheckedQuery {
  const page = splitUrl(pageUrl)
  const own = byName(page.parameters)
  const unescaped = new Map(Array.from(own, ([name, [first = '']]) => [name, plain(first)]))
  const known = new Set(page.parameters)
  return (found) => {
    if (own.size === 0 || !found.includes('?')) return { url: found }
    const { path, parameters } = splitUrl(found)
    const theirs = byName(parameters)
    const onlyRepeats = parameters.every((one) => known.has(one) || PAGING_NAME.test(nameOf(one)))
    const seen = new Set<string>()
    const kept = parameters.flatMap((parameter) => {
      const name = nameOf(parameter)
      const [before = [], now = []] = [own.get(name), theirs.get(name)]
      if (!before[0]) return parameter
      if (now.length <= before.length)
        return wraps(parameter, before[0], unescaped.get(name) ?? '') ? before[0] : parameter
      // A pager that adds its number to the page's query relies on the last one to count.
      const isPaging = PAGING_NAME.test(name)
      if (isPaging && parameter !== now.at(-1)) return []
      if (seen.has(parameter) && (isPaging || onlyRepeats)) return []
      seen.add(parameter)
      return parameter
    })
    const hasMore = ([name, { length }]: [string, string[]]): boolean =>
      length > MOST_REPEATS && length === (own.get(name)?.length ?? 0) + 1
    if ([...byName(kept)].some(hasMore)) return { url: null }

    const url = joinUrl({ path, parameters: kept })
    // Shortening a link does not end a run of growing ones.
    if (url.length - path.length <= pageUrl.length - page.path.length)
      return url === found ? { url } : { url, growth }
    return growth < MOST_GROWTH ? { url, growth: growth + 1 } : { url: null }
  }
}
