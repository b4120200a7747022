import type { Reason } from '../../jobs/outcomes.ts'
import type { Sql } from '../db/database.ts'
import type { Row } from '../db/models.ts'
import { isPageByKey } from '../jobs/page-by-key.ts'
import { addRedirects, type Redirect } from './redirects.ts'

export interface WarnedVersion extends Pick<Row<'RecordVersion'>, 'state' | 'kind' | 'pageUrl'> {
  from: Date
  to: Date | null
  /** Why its page may not be the record's. */
  warning: Reason<string> | null
}

/** SQL for the warning on the page that the version `v` was read from, while its job is kept. */
export const PAGE_WARNING = `(
  select warning from pages, json_array_elements(pages.warnings) warning
  where ${isPageByKey('v.job_id', 'v.url_key')} and warning ->> 'code' in ('redirected', 'maybe_gone') limit 1)`

/** Also warns of each change that came with a new redirect, as the list of changes does. */
export async function warnOfRedirects(sql: Sql, series: string, versions: WarnedVersion[]): Promise<void> {
  const changed = versions.filter(({ kind, warning }) => !warning && (kind === 'changed' || kind === 'back'))
  const changes: { pageUrl: string; at: Date; redirect?: Redirect }[] = changed.map(({ pageUrl, from }) => ({
    pageUrl,
    at: from,
  }))
  await addRedirects(sql, series, changes)
  for (const [index, { redirect }] of changes.entries()) {
    if (!redirect) continue
    const message = `Its page led to ${redirect.to}, so the values may be those of something else.`
    changed[index]!.warning = { code: 'redirected', message }
  }
}
