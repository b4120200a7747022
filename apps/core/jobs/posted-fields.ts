import { parseStrictJson } from '../json.ts'
import { asBuffer } from '../text.ts'
import type { CrawlRequest } from './request.ts'

export const MOST_POSTED_FIELDS = 50

function namesIn(type: string, body: string): string[] {
  if (type.includes('urlencoded')) return [...new URLSearchParams(body).keys()]
  if (type.includes('multipart'))
    return Array.from(body.matchAll(/^content-disposition:[^"\n]*"([^"\n]*)"/gim), ([, name = '']) => name)
  const json = parseStrictJson(body)
  return typeof json === 'object' && json !== null ? Object.keys(json) : []
}

/** The names of a POST's fields, for the request log. Null for any other request. */
export function postedFields({ method, headers, body = '' }: CrawlRequest): string[] | null {
  if (method !== 'POST') return null
  const names = namesIn(
    headers?.['content-type'] ?? '',
    typeof body === 'string' ? body : asBuffer(body).toString(),
  )
  return [...new Set(names)]
    .slice(0, MOST_POSTED_FIELDS)
    .map((name) => name.slice(0, 80).replace(/\p{Cc}|\p{Cs}/gu, ''))
}
