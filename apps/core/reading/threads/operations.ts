import { Document } from 'domhandler'
import { findWall } from '../../politeness/walls.ts'
import {
  type Body,
  decodeBody,
  pdfAsText,
  receiveBody,
  restoreBody,
  storable,
  withoutPersonalData,
} from '../formats/body.ts'
import { attemptsOf } from '../extract/fields.ts'
import { FORMATS } from '../formats/formats.ts'
import { isPdf } from '../formats/sniff.ts'
import { sha256 } from '../fingerprint.ts'
import { TooComplex } from '../html/limits.ts'
import { packBody } from '../packing.ts'
import { readBody, recordsOf, webPageOf } from '../read-body.ts'
import type {
  ExtractInput,
  ExtractOutcome,
  ReadFailure,
  Reading,
  ReadingRules,
  ReadOutcome,
  ReceivedPage,
  RereadOutcome,
  StoredPage,
  SurveyOutcome,
} from '../reading.ts'
import { PHONE_MARK } from '../redaction/edits.ts'
import { redactText } from '../redaction/text.ts'
import { MAY_REFRESH, refreshTarget } from '../refresh.ts'
import { MB, MOST_RESULT_BYTES, sizeGuard } from '../size.ts'
import { readsFields } from '../stored-form.ts'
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

/** Read before redaction, like a redirect's Location. */
function refreshIn(page: Pick<ReceivedPage, 'url' | 'method' | 'headers'>, body: Body): string | null {
  if (page.headers.refresh === undefined && !(body.format?.isWebPage && MAY_REFRESH.test(body.text)))
    return null
  const document = webPageOf(body) ?? (body.text.trim() === '' && body.format ? new Document([]) : null)
  return document && refreshTarget(document, page)
}

/** Why the response is no page to read, if it is not. Walls come with any status, so they are looked for first. */
function whyUnreadable(page: ReceivedPage, body: Body): Exclude<ReadOutcome, { kind: 'read' }> | null {
  const evidence = findWall(page.status, page.headers, body.text)
  if (evidence) return { kind: 'wall', evidence: storable(redactText(evidence)) }
  if (page.status < 200 || page.status > 299) return { kind: 'error_page' }
  if (page.status === 206 && !isWholeRange(page.headers['content-range'])) {
    return { kind: 'failed', code: 'bad_response', message: 'The response is only a part of the page (206).' }
  }
  const location = refreshIn(page, body)
  if (location) return { kind: 'refresh', location }
  const isEmpty = body.format ? !/\S/.test(body.text) : body.bytes.length === 0
  return isEmpty ? { kind: 'failed', code: 'bad_response', message: 'The response has an empty body.' } : null
}

/**
 * Fingerprints with different tags are never compared. These get a tag of their own, since the same file has had
 * another fingerprint: a PDF is otherwise compared by its bytes, and earlier releases left a table's phone columns.
 */
function fingerprintTag(body: Body): string {
  const isRedactedTable = body.format?.isTable && body.text.includes(PHONE_MARK)
  return body.format === FORMATS.pdf ? 'pdf-' : isRedactedTable ? 'table-' : ''
}

/** Earlier releases read a table as plain text, and rules such as `{ text: 'pre' }` were written for that. */
function hasOnlySelectors({ extract }: ReadingRules): boolean {
  const attempts = Object.values(extract?.fields ?? {}).flatMap((rule) => attemptsOf(rule))
  return attempts.length > 0 && attempts.every(({ css }) => css !== undefined)
}

function readingOf(body: Body, url: string, rules: ReadingRules): Reading {
  const asText = body.format?.isTable && hasOnlySelectors(rules)
  const reading = readBody(asText ? { ...body, format: FORMATS.text } : body, url, rules)
  return { ...reading, fingerprint: reading.fingerprint && fingerprintTag(body) + reading.fingerprint }
}

/** `file` is stored in place of the body that was read, if it is given. */
function readAndPack(
  received: Body,
  page: ReceivedPage,
  rules: ReadingRules,
  { keepBody, file }: { keepBody: boolean; file?: Body },
): ReadOutcome {
  const { body, removed } = withoutPersonalData(received, rules)
  const reading = readingOf(body, page.url, rules)
  const { bytes, charset, headers, format } = file ?? body
  // Nothing is taken out of a binary body, so it must not be marked as redacted.
  const redaction = rules.redact && format ? (rules.redaction ?? REDACTION_VERSION) : null
  const hash = sha256(bytes)
  const originalHash = bytes === page.bytes ? hash : sha256(page.bytes)
  const facts = { hash, originalHash, size: bytes.length, charset, headers, redaction, removed }
  return { kind: 'read', facts, packed: keepBody ? packBody(bytes) : null, reading }
}

function isPdfToRead(
  { bytes, headers }: Pick<Body, 'bytes' | 'headers'>,
  url: string,
  rules: ReadingRules,
): boolean {
  return readsFields(url, rules) && isPdf(bytes, headers['content-type'])
}

/** Reads any page but a PDF whose text is wanted. */
export function readPage(
  page: ReceivedPage,
  rules: ReadingRules,
  options: { keepBody: boolean },
): ReadOutcome {
  try {
    const received = receiveBody(page)
    return whyUnreadable(page, received) ?? readAndPack(received, page, rules, options)
  } catch (error) {
    return failure(error)
  }
}

export async function readResponse(
  page: ReceivedPage,
  rules: ReadingRules,
  options: { keepBody: boolean },
): Promise<ReadOutcome> {
  if (!isPdfToRead(page, page.url, rules)) return readPage(page, rules, options)
  try {
    const pdf = receiveBody(page)
    // This comes before the text is known, so that a document that quotes a wall is not taken for one.
    const unreadable = whyUnreadable(page, pdf)
    if (unreadable) return unreadable
    // A PDF cannot be redacted, so only a job that keeps personal data stores the file.
    const file = rules.redact ? undefined : pdf
    return readAndPack(await pdfAsText(pdf), page, rules, { ...options, file })
  } catch (error) {
    return failure(error)
  }
}

/** A snapshot's body as these rules read it. */
export async function storedBody(
  page: StoredPage,
  rules: ReadingRules,
): Promise<{ body: Body; isEdited: boolean }> {
  const stored = await restoreBody(page)
  const isFile = stored.format !== FORMATS.pdf && isPdfToRead(stored, page.url, rules)
  const text = isFile ? await pdfAsText(stored) : stored
  const isOfOtherVersion =
    page.redaction !== null && page.redaction !== (rules.redaction ?? REDACTION_VERSION)
  // A stored PDF was never redacted, and a table from an earlier release still has its phone columns.
  const needsRedaction = isFile || isOfOtherVersion || text.format?.isTable
  // Selectors have been applied, and could match other elements in what they left.
  const body = needsRedaction ? withoutPersonalData(text, { ...rules, redactSelectors: [] }).body : text
  return { body, isEdited: isOfOtherVersion && body.text !== text.text }
}

export async function rereadPage(page: StoredPage, rules: ReadingRules): Promise<RereadOutcome> {
  try {
    const { body, isEdited } = await storedBody(page, rules)
    return {
      kind: 'read',
      reading: readingOf(body, page.url, rules),
      isRefresh: refreshIn(page, body) !== null,
      ...(isEdited && { isEdited }),
    }
  } catch (error) {
    return failure(error)
  }
}

/** Pasted text has no Content-Type. Where it is neither markup nor JSON, the rules say what it is meant to be. */
function pastedType(text: string, { fields = {}, preset }: ExtractInput['extract']): string {
  if (/^\s*<\?xml/.test(text)) return 'application/xml'
  if (/^\s*[<{[]/.test(text)) return 'text/html'
  const attempts = Object.values(fields).flatMap(attemptsOf)
  if (attempts.some(({ css, schema, meta }) => css ?? schema ?? meta)) return 'text/html'
  if (attempts.some(({ json }) => json)) return 'text/csv'
  const isProse = preset === 'article' && !/<[a-z]/i.test(text)
  return isProse || attempts.some(({ pattern }) => pattern) ? 'text/plain' : 'text/html'
}

export function pastedBody(text: string, rules: ExtractInput['extract']): Body {
  return decodeBody(Buffer.from(text), 'utf-8', { 'content-type': pastedType(text, rules) })
}

export function extractFromText({
  html,
  url,
  extract,
  inputs,
  redact = true,
  redactSelectors = [],
}: ExtractInput): ExtractOutcome {
  try {
    const { body } = withoutPersonalData(pastedBody(html, extract), { redact, redactSelectors })
    return { kind: 'read', ...recordsOf(body, url, extract, inputs) }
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
    const counted = sizeGuard(
      `The page's forms and links come to more than the limit of ${MOST_RESULT_BYTES / MB} MB.`,
    )
    return { kind: 'surveyed', survey: counted(surveyBody(body, page.url, productToken, removed)) }
  } catch (error) {
    return failure(error)
  }
}
