import { tagScanner } from './tags.ts'

export interface SitemapEntry {
  kind: 'pages' | 'sitemaps'
  /** As written: not yet trimmed or unescaped. */
  address: string
  /** In XML, where entities are escaped and an address may be relative. */
  inXml: boolean
}

export interface SitemapParser {
  write(text: string): void
  /** Called only where the bytes were whole. Gives a problem if the document is not. */
  end(): string | null
}

type OnEntry = (entry: SitemapEntry) => void

/** Four times the protocol's 2,048 characters, to leave room for escapes and indentation. */
export const LONGEST_ADDRESS = 8192

const ROOT = /<(?:[\w.-]{1,40}:)?(?:urlset|sitemapindex|rss|feed|rdf)[\s/>]/i
const ROOTS = new Set(['urlset', 'sitemapindex', 'rss', 'feed', 'rdf'])
/** Elements whose own `loc` or `link` names something other than the entry's page. */
const ASIDES = new Set(['image', 'video', 'news', 'pagemap', 'source', 'content', 'summary', 'description'])
const ATTRIBUTE = /\s(href|rel)\s{0,9}=\s{0,9}(?:"([^"]*)"|'([^']*)')/gi

function attributesOf(written: string): Record<string, string | undefined> {
  const found = [...written.matchAll(ATTRIBUTE)]
  return Object.fromEntries(
    found.map(([, name = '', double, single]) => [name.toLowerCase(), double ?? single]),
  )
}

function localName(name: string): string {
  return name.slice(name.indexOf(':') + 1)
}

/** Sitemaps and their indexes, RSS and Atom. Namespaces are often wrong or missing, so only names count. */
function xmlReader(onEntry: OnEntry): SitemapParser {
  let root: string | null = null
  let rootClosed = false
  let entry: { name: string; prefix: string; kind: SitemapEntry['kind']; link: string; guid: string } | null =
    null
  let aside: string | null = null
  /** The text of an entry that has no elements in it so far: some generators leave `loc` out. */
  let bareText: string | null = null
  let reading: { name: string; text: string } | null = null

  function openEntry(name: string, local: string): void {
    const isSitemap = local === 'sitemap' || root === 'sitemapindex'
    const prefix = name.slice(0, -local.length)
    entry = { name, prefix, kind: isSitemap ? 'sitemaps' : 'pages', link: '', guid: '' }
  }

  function openInFeed(name: string, local: string, attributes: string): void {
    if (local === 'item' || local === 'entry') return openEntry(name, local)
    if (entry === null || (local !== 'link' && local !== 'guid')) return
    const { href, rel = 'alternate' } = attributesOf(attributes)
    if (href === undefined) reading = { name, text: '' }
    else if (rel === 'alternate') entry.link ||= href
  }

  function openInSitemap(name: string, local: string): void {
    if (local === 'url' || local === 'sitemap') {
      openEntry(name, local)
      bareText = ''
    } else if (name === 'loc' || name === `${entry?.prefix}loc`) {
      reading = { name, text: '' }
    }
  }

  function open(name: string, attributes: string): void {
    const local = localName(name)
    bareText = null
    if (root === null || rootClosed) {
      if (!ROOTS.has(local)) return
      root = local
      rootClosed = false
    } else if (reading === null && aside === null) {
      if (ASIDES.has(local)) aside = name
      else if (root === 'urlset' || root === 'sitemapindex') openInSitemap(name, local)
      else openInFeed(name, local, attributes)
    }
  }

  function finishReading(name: string, address: string): void {
    const local = localName(name)
    if (local === 'loc') {
      onEntry({ kind: entry?.kind ?? (root === 'urlset' ? 'pages' : 'sitemaps'), address, inXml: true })
    } else if (entry && local === 'link') {
      if (address.trim() !== '') entry.link ||= address
    } else if (entry && /^\s*https?:\/\//i.test(address)) {
      entry.guid = address
    }
    reading = null
  }

  function close(name: string): void {
    // The first end tag of any name ends an address, so that one unclosed `loc` does not lose the rest.
    if (reading) finishReading(reading.name, reading.text)
    if (name === aside) aside = null
    if (name === entry?.name) {
      const address = entry.link || entry.guid || bareText
      if (address?.trim()) onEntry({ kind: entry.kind, address, inXml: true })
      entry = null
      aside = null
    }
    if (localName(name) === root) rootClosed = true
  }

  function text(escaped: string): void {
    if (reading && reading.text.length <= LONGEST_ADDRESS) reading.text += escaped
    if (bareText !== null && bareText.length <= LONGEST_ADDRESS) bareText += escaped
  }

  const write = tagScanner({ open, close, text })
  return {
    write,
    end() {
      // An address whose end tag is cut in half is itself whole.
      write('>')
      return rootClosed ? null : 'The sitemap ends before its closing tag, so entries may be missing.'
    },
  }
}

function textReader(onEntry: OnEntry): SitemapParser {
  let carried = ''
  const take = (line: string): void => {
    if (line.trim() !== '' && !line.startsWith('#')) onEntry({ kind: 'pages', address: line, inXml: false })
  }
  return {
    write(text) {
      const lines = (carried + text).split(/[\r\n]+/)
      carried = (lines.pop() ?? '').slice(0, LONGEST_ADDRESS + 1)
      lines.forEach(take)
    },
    end() {
      take(carried)
      return null
    },
  }
}

/** Chooses by the start of the text. Null for markup of another kind, such as a "not found" page. */
export function parserFor(head: string, onEntry: OnEntry): SitemapParser | null {
  if (ROOT.test(head)) return xmlReader(onEntry)
  return /^\s*[<{]/.test(head) ? null : textReader(onEntry)
}
