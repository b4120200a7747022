import { productTokenOf } from '../politeness/robots.ts'

export interface CrawlerName {
  name: string
  /** How the text was read, where that is not plain. */
  note?: string
}

/** What browsers call themselves and their systems. Many crawlers send these too, around their own name. */
const BROWSER_WORD = new RegExp(
  '^(?:Mozilla|compatible|AppleWebKit|KHTML|Gecko|Presto|Trident|MSIE|Version|Mobile|Build|Safari|Firefox|FxiOS|' +
    '(?:Headless)?Chrome|Chromium|CriOS|Edg(?:e|A|iOS)?|Opera|OPR|Vivaldi|\\w+Browser|Windows|Linux|Ubuntu|Android)$',
  'i',
)

/** Contact addresses, and "like Gecko" or "like OtherBot", name somebody else. */
const NOT_A_NAME = /(?:https?:\/\/|www\.)[^\s;)]*|[^\s;(]+@[^\s;)]+|\blike\s+[^\s;)]+/gi

/** Where a crawler's name stands in a User-Agent, the surest place first. */
const PLACES = [
  /^([\w-]+)/g,
  /\bcompatible\s*[;,]\s*([\w-]+)/gi,
  /(?<![\w./-])([\w-]*(?:[Bb]ot|[Cc]rawler|[Ss]pider)[\w-]*)/g,
  /(?<![\w./-])([a-z][\w-]*)\//gi,
]
const ANY_WORD = /(?<![\w./-])([a-z][\w-]*)/gi

function namesAt(places: RegExp[], text: string): string[] {
  const words = places.flatMap((place) => Array.from(text.matchAll(place), ([, word]) => word!))
  return [...new Set(words)].filter((word) => !BROWSER_WORD.test(word))
}

/**
 * The name to look for in a robots.txt, from a name or a whole User-Agent. Of several, one that `hasGroup` goes
 * first. Null if the text has none.
 */
export function crawlerNameIn(typed: string, hasGroup: (name: string) => boolean): CrawlerName | null {
  const bare = typed.replace(/^[\s"'`“‘]*(?:user[ -]?agent["']?\s*:)?[\s"'`“‘]*|[\s"'`”’]+$/gi, '')
  if (/^(?:\*|[\w-]+)$/.test(bare)) return { name: bare }
  const text = bare.replace(NOT_A_NAME, ' ').trim()
  const likely = namesAt(PLACES, text)
  const named = namesAt([...PLACES, ANY_WORD], text).filter(hasGroup)
  const [name, ...others] = new Set([...named, ...likely])
  if (name === undefined) {
    const first = productTokenOf(text)
    const note = `This is a browser’s User-Agent, with no crawler’s name in it. It was read as “${first}”.`
    return first === '' ? null : { name: first, note }
  }
  if (others.length === 0) return { name }
  const used =
    named.length > 0
      ? `“${name}” was used, as the first that has a group`
      : `None has a group, so “${name}” was used`
  const note = `The User-Agent has several names. ${used}. To test ${others.join(' or ')}, give that name alone.`
  return { name, note }
}
