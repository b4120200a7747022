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

/** The names of the fields of a POST, or of a form that is sent by GET, for the request log. Null for any other request. */
export function postedFields({ method, url, headers, body = '', state }: CrawlRequest): string[] | null {
  if (method !== 'POST' && !state.referer) return null
  const names =
    method === 'POST'
      ? namesIn(headers?.['content-type'] ?? '', typeof body === 'string' ? body : asBuffer(body).toString())
      : new URL(url).searchParams.keys()
  return [...new Set(names)]
    .slice(0, MOST_POSTED_FIELDS)
    .map((name) => name.slice(0, 80).replace(/\p{Cc}|\p{Cs}/gu, ''))
}
