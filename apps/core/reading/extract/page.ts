import { isTag, type Document, type Element } from 'domhandler'
import { elementsNamed } from '../html/parse.ts'
import { knownLocale } from './locale.ts'
import { once } from './once.ts'
import { structuredDataOf, structuredDataOfJson, type StructuredData } from './structured-data.ts'

/** `language` is the response's `Content-Language`. */
export type ExtractSource =
  | { kind: 'html'; document: Document; url: string; baseUrl: string; language: string | null }
  | { kind: 'json'; value: unknown; url: string; language: string | null }

/** What the fields of one page share. Each part is worked out once, when a field first needs it. */
export interface Page {
  document: Document | null
  url: string
  baseUrl: string
  structuredData: StructuredData
  locale: () => string | null
  heading: () => Element | null
  /** The contents of the `<meta>` tags of that name. */
  meta: (name: string) => string[]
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

export function openPage(source: ExtractSource, jobLocale: string | undefined): Page {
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
    document,
    url: source.url,
    baseUrl: source.kind === 'html' ? source.baseUrl : source.url,
    structuredData:
      source.kind === 'html' ? structuredDataOf(source.document) : structuredDataOfJson(source.value),
    locale,
    heading: once(() => (document && elementsNamed(document, 'h1')[0]) ?? null),
    meta,
  }
}
