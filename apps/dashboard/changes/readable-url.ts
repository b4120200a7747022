import { printedUrl } from '../records/record-words.ts'
import { clipped } from '../words/urls.ts'

const MOST_CHARACTERS = 120

/** A URL as a table prints it. Invisible characters stay encoded, since some reorder the text around them. */
export function readableUrl(url: string): string {
  return clipped(printedUrl(url).replaceAll(/[\p{Cc}\p{Cf}]/gu, encodeURIComponent), MOST_CHARACTERS)
}
