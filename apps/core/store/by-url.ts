/** Some of a host's URLs, or with `urls` null all of them. */
export interface UrlSet {
  host: string
  urls: string[] | null
}

/** SQL for whether `column` is one of the array `urls`, in the form that the indexes on hashtext(url) serve. */
export function isAmong(column: string, urls: string): string {
  return `hashtext(${column}) = ANY(ARRAY(SELECT hashtext(unnest(${urls}::text[])))) AND ${column} = ANY(${urls}::text[])`
}

/** SQL for whether a row of `table` is in the UrlSet whose host and URLs are $1 and $2. */
export function isInSet(table: string): string {
  return `${table}.host = $1 AND ($2::text[] IS NULL OR (${isAmong(`${table}.url`, '$2')}))`
}
