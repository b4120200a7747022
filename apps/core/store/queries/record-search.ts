import type { Parameters } from './parameters.ts'
import { urlPattern } from './url-search.ts'

/** SQL for the URL of the record `r`, once its series page has been deleted. */
export const LAST_PAGE_URL =
  '(select page_url from record_versions where record_id = r.id order by at desc, id desc limit 1)'

const PAGE_URL = `coalesce(
  (select url from series_pages where series_host_id = r.series_host_id and url_key = r.url_key), ${LAST_PAGE_URL})`

/** A shorter text is in nearly every URL. */
const LEAST_BYTES_FOR_URL = 3

function casesOf(character: string): string[] {
  const cases = new Set([character, character.toLowerCase(), character.toUpperCase()])
  return [...cases].filter((each) => each.length === character.length)
}

/** A pattern for the text in either case. ILIKE knows only ASCII letters in a database with the C locale. */
function inAnyCase(text: string): string {
  const patterns = Array.from(text, (character) => {
    const cases = casesOf(character)
    return cases.length > 1 ? `[${cases.join('')}]` : character.replace(/[\\^$.*+?()[\]{}|]/, '\\$&')
  })
  return patterns.join('')
}

/** SQL for whether one of the values in `fields` has the text. */
export function inValues(fields: string, text: string, parameters: Parameters): string {
  const asStored = JSON.stringify(text).slice(1, -1)
  // The first test saves parsing most records. Alone, it would also find the names of fields.
  return `case when ${fields}::text ~ ${parameters.add(inAnyCase(asStored), 'text')} then exists (
      select from jsonb_path_query(${fields}::jsonb, '$.*[*]') item
      where item #>> '{}' ~ ${parameters.add(inAnyCase(text), 'text')})
    else false end`
}

/** SQL for whether the record `r`, or in the past its version `v`, has the text in a value or in its page's URL. */
export function hasText(text: string, isPast: boolean, parameters: Parameters): string {
  const [fields, url] = isPast ? ['v.fields', 'v.page_url'] : ['r.fields', PAGE_URL]
  const test = inValues(fields, text, parameters)
  if (Buffer.byteLength(text) < LEAST_BYTES_FOR_URL) return test
  return `(${test} or ${url} ~* ${parameters.add(urlPattern(text), 'text')})`
}
