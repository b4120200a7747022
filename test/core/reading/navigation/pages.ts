import type { Paginate, Step } from '../../../../apps/core/reading/navigation/navigation.ts'
import { readPager, submitForm } from '../../../../apps/core/reading/threads/navigation.ts'

export const PAGE_URL = 'https://court.example/cases/list?q=a'

/** A string is HTML, and anything else JSON. */
export function received(content: unknown, headers: Record<string, string> = {}) {
  const isHtml = typeof content === 'string'
  return {
    url: PAGE_URL,
    status: 200,
    headers: { 'content-type': isHtml ? 'text/html' : 'application/json', ...headers },
    bytes: Buffer.from(isHtml ? content : JSON.stringify(content)),
  }
}

export const submitted = (markup: string, step: Partial<Step> = {}): any =>
  submitForm(received(markup), { form: 'form', ...step })

export const pagerOf = (content: unknown, paginate: Paginate, headers?: Record<string, string>): any =>
  readPager(received(content, headers), paginate, { productToken: 'treadlight' })
