import { useMemo, type ReactNode } from 'react'
import { api } from '../service/client.ts'
import { useLoad } from '../service/queries.ts'
import { Loaded } from '../ui/loaded.tsx'
import { recordColumns } from '../ui/record-columns.tsx'
import { Table } from '../ui/table.tsx'
import { counted } from '../words/numbers.ts'

const MOST_RECORDS = 10

let pagesTried = 0

/** `rules` is JSON, or empty while there are none. */
export function PreviewRecords({
  html,
  url,
  rules,
}: {
  html: string
  url?: string
  rules: string
}): ReactNode {
  // A number stands for the page in the cache's key, which would otherwise hold megabytes for each edit.
  const page = useMemo(() => html && ++pagesTried, [html])
  const query = useLoad(
    ['preview', page, url, rules],
    (signal) => api().call('extract', { body: { html, url, extract: JSON.parse(rules) }, signal }),
    { enabled: rules !== '', keepsLast: true, isFixed: true },
  )
  if (rules === '') return <p className="quiet">Write a field to see its value here.</p>
  return (
    <Loaded query={query}>
      {({ records, warnings }) => {
        if (records.length === 0) return <p className="quiet">These rules find no record on this page.</p>
        const rows = records.slice(0, MOST_RECORDS).map((record) => ({ record }))
        return (
          <>
            <Table label="Values found" columns={recordColumns(rows)} rows={rows} />
            {warnings.map(({ message }) => (
              <p key={message} className="quiet small">
                Warning: {message}
              </p>
            ))}
            {records.length > MOST_RECORDS && (
              <p className="quiet small">and {counted(records.length - MOST_RECORDS, 'more record')}</p>
            )}
          </>
        )
      }}
    </Loaded>
  )
}
