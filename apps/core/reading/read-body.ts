import { Document } from 'domhandler'
import type { PageWarning } from '../jobs/outcomes.ts'
import type { Body } from './formats/body.ts'
import { FORMATS } from './formats/formats.ts'
import { appliesTo } from './extract/fields.ts'
import { once } from './extract/once.ts'
import type { ExtractSource } from './extract/page.ts'
import { extractRecords, type Extraction } from './extract/records.ts'
import type { ExtractRules } from './extract/rules.ts'
import { fingerprintOf } from './fingerprint.ts'
import { findLinks } from './follow/find-links.ts'
import { withoutLinks } from './follow/found-link.ts'
import { elementsNamed } from './html/elements.ts'
import { baseUrlOf } from './links.ts'
import type { Reading, ReadingRules } from './reading.ts'
import { pageSignals, robotsDirectives } from './signals.ts'
import { canonicalUrl } from './subject/canonical.ts'
import { readSubject } from './subject/read-subject.ts'
import { shownContent } from './subject/shown-content.ts'

const ONLY_FRAMES: PageWarning = {
  code: 'not_whole',
  message: 'The page is made of frames, whose content was not read. Set follow to true, or give their URLs.',
}

/** Made once, and kept on the body. Null for a format that has no tree. */
export function documentOf(body: Body): Document | null {
  if (body.format && 'parseTree' in body.format) body.document ??= body.format.parseTree(body.text)
  return body.document
}

/** The body's tree, if it is a web page. */
export function webPageOf(body: Body): Document | null {
  return body.format?.isWebPage ? documentOf(body) : null
}

/** The tree or the value that rules read. */
export function sourceOf(body: Body, url: string, inputs?: Record<string, unknown>): ExtractSource {
  const { format, text } = body
  const fetched = { url, inputs, language: body.headers['content-language'] ?? null }
  if (format && 'parseValue' in format) {
    const value = format.parseValue(text, (warnings) => (body.warnings = warnings))
    return { ...fetched, kind: 'json', value, text, isTable: format.isTable }
  }
  const document = documentOf(body) ?? new Document([])
  return {
    ...fetched,
    kind: 'html',
    document,
    baseUrl: baseUrlOf(document, url),
    isXml: format === FORMATS.xml,
  }
}

export function recordsOf(
  body: Body,
  url: string,
  rules: ExtractRules,
  inputs?: ReadingRules['inputs'],
): Extraction {
  if (!body.format) return { records: [], warnings: [] }
  const { records, warnings } = extractRecords(sourceOf(body, url, inputs), rules)
  return { records, warnings: [...(body.warnings ?? []), ...warnings] }
}

function comparedContent(body: Body, url: string): string | Uint8Array {
  const document = webPageOf(body)
  return document ? shownContent(document, url) : (body.format?.withoutNoise?.(body.text) ?? body.bytes)
}

export function readBody(body: Body, url: string, rules: ReadingRules): Reading {
  const { extract } = rules
  const document = webPageOf(body)
  const directives = robotsDirectives(document, body.headers, rules.productToken)
  const source = once(() => sourceOf(body, url, rules.inputs))
  const extraction =
    extract && body.format && appliesTo(url, extract) ? extractRecords(source(), extract) : null
  const found = findLinks(body, url, rules, source)
  const isNofollow = directives.has('nofollow') && found.links.length > 0
  const isOnlyFrames =
    rules.follow === false && document !== null && elementsNamed(document, 'frameset').length > 0
  const warnings = [
    ...(isOnlyFrames ? [ONLY_FRAMES] : (body.warnings ?? [])),
    ...(extraction?.warnings ?? []),
  ]
  return {
    records: extraction?.records ?? null,
    ...(isNofollow ? withoutLinks(found) : found),
    isNofollow,
    signals: pageSignals(document, body.text, url, directives),
    fingerprint: extraction ? null : fingerprintOf(comparedContent(body, url)),
    subject: document && readSubject(document),
    canonical: canonicalUrl(document, body.headers.link, url),
    warnings: warnings.length > 0 ? warnings : undefined,
  }
}
