import { findWall } from '../../politeness/walls.ts'
import {
  type Body,
  decodeBody,
  receiveBody,
  restoreBody,
  storable,
  withoutPersonalData,
} from '../formats/body.ts'
import { attemptsOf } from '../extract/fields.ts'
import { sha256 } from '../fingerprint.ts'
import { TooComplex } from '../html/limits.ts'
import { packBody } from '../packing.ts'
import { readBody, recordsOf } from '../read-body.ts'
import type {
  ExtractInput,
  ExtractOutcome,
  ReadFailure,
  ReadingRules,
  ReadOutcome,
  ReceivedPage,
  RereadOutcome,
  StoredPage,
  SurveyOutcome,
} from '../reading.ts'
import { redactText } from '../redaction/text.ts'
import { surveyBody } from '../survey.ts'
import { REDACTION_VERSION } from '../versions.ts'

/** Whatever goes wrong with one page is that page's failure. */
export function failure(error: unknown): ReadFailure {
  if (error instanceof TooComplex) return { kind: 'failed', code: 'too_complex', message: error.message }
  const cause = storable(redactText((error instanceof Error ? error.message : String(error)).slice(0, 300)))
  // A RangeError is an overflow of the stack, a string or a list.
  const code = error instanceof RangeError ? 'too_complex' : 'bad_response'
  return { kind: 'failed', code, message: `The page could not be read: ${cause}` }
}

function isWholeRange(range = ''): boolean {
  const [, last, size] = /^bytes 0-(\d+)\/(\d+)$/i.exec(range) ?? []
  return range === '' || Number(last) + 1 === Number(size)
}

/** Why the response is no page to read, if it is not. Walls come with any status, so they are looked for first. */
function whyUnreadable(page: ReceivedPage, body: Body): Exclude<ReadOutcome, { kind: 'read' }> | null {
  const evidence = findWall(page.status, page.headers, body.text)
  if (evidence) return { kind: 'wall', evidence: storable(redactText(evidence)) }
  if (page.status < 200 || page.status > 299) return { kind: 'error_page' }
  if (page.status === 206 && !isWholeRange(page.headers['content-range'])) {
    return { kind: 'failed', code: 'bad_response', message: 'The response is only a part of the page (206).' }
  }
  const isEmpty = body.format ? !/\S/.test(body.text) : body.bytes.length === 0
  return isEmpty ? { kind: 'failed', code: 'bad_response', message: 'The response has an empty body.' } : null
}

export function readPage(
  page: ReceivedPage,
  rules: ReadingRules,
  options: { keepBody: boolean },
): ReadOutcome {
  try {
    const received = receiveBody(page)
    const unreadable = whyUnreadable(page, received)
    if (unreadable) return unreadable
    const { body, removed } = withoutPersonalData(received, rules)
    const reading = readBody(body, page.url, rules)
    const facts = {
      hash: sha256(body.bytes),
      size: body.bytes.length,
      charset: body.charset,
      headers: body.headers,
      // Nothing is taken out of a binary body, so it must not be marked as redacted.
      redaction: rules.redact && body.format ? REDACTION_VERSION : null,
      removed,
    }
    return { kind: 'read', facts, packed: options.keepBody ? packBody(body.bytes) : null, reading }
  } catch (error) {
    return failure(error)
  }
}

export async function rereadPage(page: StoredPage, rules: ReadingRules): Promise<RereadOutcome> {
  try {
    const stored = await restoreBody(page)
    // Earlier releases redacted a table as plain text, which left its phone columns.
    const body = stored.format?.isTable ? withoutPersonalData(stored, rules).body : stored
    return { kind: 'read', reading: readBody(body, page.url, rules) }
  } catch (error) {
    return failure(error)
  }
}

/** Pasted text has no Content-Type. Where it is neither markup nor JSON, the rules say what it is meant to be. */
function pastedType(text: string, { fields = {} }: ExtractInput['extract']): string {
  if (/^\s*<\?xml/.test(text)) return 'application/xml'
  if (/^\s*[<{[]/.test(text)) return 'text/html'
  const attempts = Object.values(fields).flatMap(attemptsOf)
  if (attempts.some(({ css, schema, meta }) => css ?? schema ?? meta)) return 'text/html'
  if (attempts.some(({ json }) => json)) return 'text/csv'
  return attempts.some(({ pattern }) => pattern) ? 'text/plain' : 'text/html'
}

export function extractFromText({ html, url, extract, inputs }: ExtractInput): ExtractOutcome {
  try {
    const type = pastedType(html, extract)
    const { body } = withoutPersonalData(decodeBody(Buffer.from(html), 'utf-8', { 'content-type': type }))
    return { kind: 'read', records: recordsOf(body, url, extract, inputs) }
  } catch (error) {
    return failure(error)
  }
}

export function surveyPage(page: ReceivedPage, productToken: string): SurveyOutcome {
  try {
    const received = receiveBody(page)
    const unreadable = whyUnreadable(page, received)
    if (unreadable) return unreadable
    const { body, removed } = withoutPersonalData(received)
    return { kind: 'surveyed', survey: surveyBody(body, page.url, productToken, removed) }
  } catch (error) {
    return failure(error)
  }
}
