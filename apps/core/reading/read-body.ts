import type { Document } from 'domhandler'
import { escapeText } from 'entities'
import { matchesAny } from '../politeness/patterns.ts'
import { type Body, sentCharset, storable } from './formats/body.ts'
import { extractRecords } from './extract/records.ts'
import type { ExtractRules, FieldRecord, FieldValue } from './extract/rules.ts'
import { fingerprintHtml, sha256 } from './fingerprint.ts'
import { parseHtml } from './html/parse.ts'
import { parseXml } from './html/xml.ts'
import { parseJsonBody } from './formats/json.ts'
import { baseUrlOf, findLinks } from './links.ts'
import type { Reading, ReadingRules } from './reading.ts'
import { pageSignals, robotsDirectives } from './signals.ts'

/** Made once and kept on the body. Plain text is shown in a `<pre>`, as browsers do. */
export function documentOf(body: Body): Document {
  body.document ??=
    body.format === 'text'
      ? parseHtml(`<pre>${escapeText(body.text)}</pre>`)
      : (body.format === 'xml' && parseXml(body.text)) || parseHtml(body.text)
  return body.document
}

function storableValue(value: FieldValue): FieldValue {
  if (Array.isArray(value)) return value.map((item) => (typeof item === 'string' ? storable(item) : item))
  return typeof value === 'string' ? storable(value) : value
}

function rawRecords(body: Body, url: string, rules: ExtractRules): FieldRecord[] {
  const language = body.headers['content-language'] ?? null
  if (body.format !== 'json') {
    const document = documentOf(body)
    return extractRecords({ kind: 'html', document, url, baseUrl: baseUrlOf(document, url), language }, rules)
  }
  return extractRecords({ kind: 'json', value: parseJsonBody(body.text), url, language }, rules)
}

export function recordsOf(body: Body, url: string, rules: ExtractRules): FieldRecord[] {
  return rawRecords(body, url, rules).map((record) =>
    Object.fromEntries(Object.entries(record).map(([name, value]) => [name, storableValue(value)])),
  )
}

function appliesTo(url: string, { include }: ExtractRules): boolean {
  return include === undefined || include.length === 0 || matchesAny(include, url)
}

export function readBody(body: Body, url: string, rules: ReadingRules): Reading {
  const { extract } = rules
  const document = body.format === 'html' ? documentOf(body) : null
  const directives = robotsDirectives(document, body.headers, rules.productToken)
  const records =
    extract && body.format !== 'binary' && appliesTo(url, extract) ? recordsOf(body, url, extract) : null
  return {
    records,
    links:
      document && !directives.has('nofollow')
        ? findLinks(document, baseUrlOf(document, url), rules, sentCharset(body))
        : [],
    signals: pageSignals(document, body.text, url, directives),
    fingerprint: records ? null : document ? fingerprintHtml(body.text) : sha256(body.bytes),
  }
}
