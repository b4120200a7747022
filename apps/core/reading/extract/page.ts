import { isTag, type Document, type Element } from 'domhandler'
import type { PageWarning } from '../../jobs/outcomes.ts'
import { elementsNamed } from '../html/parse.ts'
import { selectOne } from '../html/select.ts'
import { visibleText } from '../html/text.ts'
import { knownLocale } from './values/locale.ts'
import { once } from './once.ts'
import {
  structuredDataOf,
  structuredDataOfJson,
  type StructuredData,
} from './structured-data/structured-data.ts'

interface Fetched {
  url: string
  /** The response's `Content-Language`. */
  language: string | null
  /** What the source `input` reads. */
  inputs?: Record<string, unknown>
}

export interface MarkupSource extends Fetched {
  kind: 'html'
  document: Document
  baseUrl: string
  isXml?: boolean
}

interface JsonSource extends Fetched {
  kind: 'json'
  value: unknown
  /** What the value was parsed from. */
  text?: string
  /** It was a CSV, whose cells are written for people. */
  isTable?: boolean
}

export type ExtractSource = MarkupSource | JsonSource

/** Where a record's `css` and `json` rules are read. */
export type Scope =
  { kind: 'html'; root: Document | Element } | { kind: 'json'; root: unknown; parent?: unknown }

/** What the fields of one page share. Each part is worked out once, when a field first needs it. */
export interface Page {
  source: ExtractSource
  /** The JSON that rules have found in elements, by its text. */
  parsedJson: Map<string, unknown>
  /** Null for JSON. */
  root: Document | Element | null
  url: string
  baseUrl: string
  /** It is one entry of a listing, which the page's address does not identify. */
  isEntry: boolean
  structuredData: StructuredData
  locale: () => string | null
  heading: () => Element | null
  /** The text of `<title>`. */
  title: () => string
  /** The contents of the `<meta>` tags of that name. */
  meta: (name: string) => string[]
  /** Tells the user that a value is not whole or not sure. The message must not quote the page's text. */
  warn: (warning: PageWarning) => void
}

function metaContents(document: Document | null): Map<string, string[]> {
  const contents = new Map<string, string[]>()
  for (const { attribs } of document ? elementsNamed(document, 'meta') : []) {
    const content = attribs.content ?? attribs.value
    if (content === undefined) continue
    const names = [
      attribs.name,
      attribs['http-equiv'],
      attribs.itemprop,
      ...(attribs.property?.split(/\s+/) ?? []),
    ]
    for (const name of new Set(names.map((written) => written?.trim().toLowerCase()))) {
      if (name && contents.has(name)) contents.get(name)?.push(content)
      else if (name) contents.set(name, [content])
    }
  }
  return contents
}

export function openPage(
  source: ExtractSource,
  jobLocale: string | undefined,
  warn: Page['warn'] = () => {},
): Page {
  const document = source.kind === 'html' ? source.document : null
  const contents = once(() => metaContents(document))
  const meta = (name: string): string[] => contents().get(name.trim().toLowerCase()) ?? []
  const locale = once(() => {
    const root = document?.children.find(isTag)?.attribs
    return (
      knownLocale(jobLocale) ??
      knownLocale(root?.lang ?? root?.['xml:lang']) ??
      knownLocale(meta('content-language')[0]) ??
      knownLocale(source.language) ??
      knownLocale(meta('og:locale')[0])
    )
  })
  return {
    source,
    parsedJson: new Map(),
    root: document,
    url: source.url,
    isEntry: false,
    baseUrl: source.kind === 'html' ? source.baseUrl : source.url,
    structuredData:
      source.kind === 'html' ? structuredDataOf(source.document) : structuredDataOfJson(source.value),
    locale,
    heading: once(() => (document && elementsNamed(document, 'h1')[0]) ?? null),
    title: () => {
      const title = document && elementsNamed(document, 'title')[0]
      return title ? visibleText(title) : ''
    },
    meta,
    warn,
  }
}

/** One match of `each`, seen as a page of its own, so that a preset reads that entry and not its neighbours. */
export function entryPage(page: Page, scope: Scope): Page {
  const entry = { ...page, isEntry: true, title: () => '', meta: () => [] }
  if (scope.kind === 'json') return { ...entry, structuredData: structuredDataOfJson(scope.root) }
  const { root } = scope
  const heading = once(() => selectOne('h1, h2, h3, h4, h5, h6, [class*=title i], [class*=name i]', root))
  return { ...entry, root, structuredData: structuredDataOf(root), heading }
}
