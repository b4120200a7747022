import { readPage } from '../../../apps/core/reading/threads/operations.ts'

export const RULES = {
  follow: true,
  include: [],
  redact: true,
  redactSelectors: [],
  productToken: 'Treadlight',
}

export function bytesOf(...parts) {
  return Buffer.concat(parts.map((part) => Buffer.from(part)))
}

export function page(body, headers = {}, status = 200) {
  const url = 'https://shop.example/list/one'
  return { url, status, headers: { 'content-type': 'text/html', ...headers }, bytes: Buffer.from(body) }
}

/** Reads a page in this thread, and throws unless that works. */
export function read(body, rules = {}, headers = {}) {
  const outcome = readPage(page(body, headers), { ...RULES, ...rules }, { keepBody: true })
  if (outcome.kind !== 'read') throw new Error(JSON.stringify(outcome))
  return outcome
}
