import type { Document } from 'domhandler'
import { matchesAny } from '../politeness/patterns.ts'
import { type Body, sentCharset, storable } from './formats/body.ts'
import { extractRecords } from './extract/records.ts'
import type { ExtractRules, FieldRecord, FieldValue } from './extract/rules.ts'
import { fingerprintOf } from './fingerprint.ts'
import { baseUrlOf, findLinks } from './links.ts'
import type { Reading, ReadingRules } from './reading.ts'
import { pageSignals, robotsDirectives } from './signals.ts'
import { canonicalUrl } from './subject/canonical.ts'
import { readSubject } from './subject/read-subject.ts'
import { shownContent } from './subject/shown-content.ts'

/** Made once, and kept on the body. Null for a format that has no tree. */
function documentOf(body: Body): Document | null {
  if (body.format && 'parseTree' in body.format) body.document ??= body.format.parseTree(body.text)
  return body.document
}

/** The body's tree, if it is a web page. */
export function webPageOf(body: Body): Document | null {
  return body.format?.isWebPage ? documentOf(body) : null
}

function storableValue(value: FieldValue): FieldValue {
  if (Array.isArray(value)) return value.map((item) => (typeof item === 'string' ? storable(item) : item))
  return typeof value === 'string' ? storable(value) : value
}

function rawRecords(body: Body, url: string, rules: ExtractRules): FieldRecord[] {
  const language = body.headers['content-language'] ?? null
  if (body.format && 'parseValue' in body.format) {
    const value = body.format.parseValue(body.text, (warnings) => (body.warnings = warnings))
    return extractRecords({ kind: 'json', value, url, language }, rules)
  }
  const document = documentOf(body)
  return document
    ? extractRecords({ kind: 'html', document, url, baseUrl: baseUrlOf(document, url), language }, rules)
    : []
}

export function recordsOf(body: Body, url: string, rules: ExtractRules): FieldRecord[] {
  return rawRecords(body, url, rules).map((record) =>
    Object.fromEntries(Object.entries(record).map(([name, value]) => [name, storableValue(value)])),
  )
}

function appliesTo(url: string, { include }: ExtractRules): boolean {
  return include === undefined || include.length === 0 || matchesAny(include, url)
}

function comparedContent(body: Body, url: string): string | Uint8Array {
  const document = webPageOf(body)
  return document ? shownContent(document, url) : (body.format?.withoutNoise?.(body.text) ?? body.bytes)
}

export function readBody(body: Body, url: string, rules: ReadingRules): Reading {
  const { extract } = rules
  const document = webPageOf(body)
  const directives = robotsDirectives(document, body.headers, rules.productToken)
  const records = extract && body.format && appliesTo(url, extract) ? recordsOf(body, url, extract) : null
  const links = document ? findLinks(document, baseUrlOf(document, url), rules, sentCharset(body)) : []
  const isNofollow = directives.has('nofollow') && links.length > 0
  return {
    records,
    links: isNofollow ? [] : links,
    isNofollow,
    signals: pageSignals(document, body.text, url, directives),
    fingerprint: records ? null : fingerprintOf(comparedContent(body, url)),
    subject: document && readSubject(document),
    canonical: canonicalUrl(document, body.headers.link, url),
    warnings: body.warnings,
  }
}
