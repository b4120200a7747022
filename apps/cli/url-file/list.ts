import { LineError, NO_URL, hasScheme, isMeantAsUrl, isUrl, namesUrls, type Entry } from './cells.ts'

const COMMENT = /^#|^\/\/\s|^sep=.$|\s#(?:\s|[a-z]|$)/i
const BULLET = /^(?:[-*•]|\d+[.)])\s+/
/** Not a bare comma in a query, where `?from=a,https://…` may be one URL. */
const BETWEEN_URLS = /(?<!\s)\s+(?=\W?https?:\/\/)|[,;|](?=\W?https?:\/\/)(?<!\?\S{0,500})/i

function withoutComment(line: string): string {
  const text = line.trim()
  return text.slice(0, COMMENT.exec(text)?.index).trim().replace(BULLET, '')
}

/** A spreadsheet pads its one column with delimiters, and quotes a URL that has one. */
function unpadded(text: string): string {
  let end = text.length
  while (end > 0 && ',; \t'.includes(text.charAt(end - 1))) end--
  return text
    .slice(0, end)
    .replace(/^"([^"]*)"$/, '$1')
    .trim()
}

function entriesOn(text: string, line: number): Entry[] {
  const parts = hasScheme(text) ? text.split(BETWEEN_URLS) : [text]
  return parts.map(unpadded).map((part) => {
    if (!isUrl(part)) return { line, text: part, aside: isMeantAsUrl(part) ? undefined : NO_URL }
    if (!/\s/.test(part)) return { line, text: part }
    throw new LineError(line, 'the URL has a space in it. Write a space as %20, or put # before a note')
  })
}

/** In `https://shop.example/kettle,12` the comma may start a column, and nothing else in the file tells. */
function checkNotColumns(urls: Entry[], lines: string[]): void {
  const [first] = urls
  for (const delimiter of [',', ';', '|']) {
    const counts = new Set(urls.map(({ text }) => text.split(delimiter).length))
    if (!first || counts.has(1) || counts.size > 1 || lines[first.line - 1]?.startsWith('"')) continue
    throw new LineError(
      first.line,
      `"${delimiter}" may be a part of the URL, or start another column. ` +
        `Add a first line that says which: "url" alone, or "url${delimiter}name" with a name for each column`,
    )
  }
}

/** A URL to a line, with comments and bullets. */
export function readList(text: string): Entry[] {
  const lines = text.split('\n').map(withoutComment)
  const entries = lines.flatMap((line, index) => (unpadded(line) === '' ? [] : entriesOn(line, index + 1)))
  const firstUrl = entries.findIndex(({ aside }) => !aside)
  const header = entries.slice(0, Math.max(firstUrl, 0)).findLast((entry) => namesUrls(entry.text))
  const urls = entries.filter(({ aside }) => !aside)
  if (!header) checkNotColumns(urls, lines)
  return entries.filter((entry) => entry.text !== header?.text)
}
