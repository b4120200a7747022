import { useId, type ReactNode } from 'react'
import type { Extraction, ExtractRequest, ExtractRules } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { useLoad } from '../service/queries.ts'
import { Loaded } from '../ui/loaded.tsx'
import { Notice } from '../ui/notice.tsx'
import { recordColumns } from '../ui/record-columns.tsx'
import { Table } from '../ui/table.tsx'
import { useSettled } from '../ui/use-settled.ts'
import { inFormWords } from '../words/errors.ts'
import { counted } from '../words/numbers.ts'
import { TRIAL_LABELS } from './rule-words.ts'
import { keyDoubts, withValues } from './trial.ts'

const MOST_RECORDS = 10

type Request = Omit<ExtractRequest, 'html'>

interface Props {
  /** Pasted text. Give the component another `key` for another page. */
  html?: string
  request: Request
  notes: string[]
  onGiveExample: () => void
}

interface FoundProps extends Pick<Props, 'notes' | 'onGiveExample'> {
  found: Extraction
  extract: ExtractRules
}

function Found({ found, extract, notes, onGiveExample }: FoundProps): ReactNode {
  const records = withValues(found.records)
  const rows = records.slice(0, MOST_RECORDS).map((record) => ({ record }))
  const doubts = [...notes, ...found.warnings.map(({ message }) => message), ...keyDoubts(records, extract)]
  const isRead = !found.warnings.some(({ code }) => code === 'not_included')
  const mayBeListing =
    isRead && extract.preset !== undefined && extract.each === undefined && records.length <= 1
  const byExample = (
    <button type="button" className="button" onClick={onGiveExample}>
      Give an example
    </button>
  )
  return (
    <>
      <p role="status">
        {records.length === 0 ? 'These rules find no record' : counted(records.length, 'record')} on this page
        {records.length > MOST_RECORDS && `, of which these are the first ${MOST_RECORDS}`}.
      </p>
      {rows.length > 0 && <Table label="Values found" columns={recordColumns(rows)} rows={rows} />}
      {doubts.length > 0 && (
        <Notice tone="warn">
          {doubts.map((doubt) => (
            <p key={doubt}>{doubt}</p>
          ))}
        </Notice>
      )}
      {mayBeListing && (
        <Notice tone="info" title="Does this page list many things?" action={byExample}>
          It is read as a page about one. Type one item’s name, and every item becomes a record.
        </Notice>
      )}
    </>
  )
}

export function PreviewRecords({ html, request, ...rest }: Props): ReactNode {
  // An id stands for the page in the cache's key, which would otherwise hold megabytes for each edit.
  const page = useId()
  const settled = useSettled(JSON.stringify(request))
  const query = useLoad(
    ['preview', page, settled],
    async (signal) => {
      const body: Request = JSON.parse(settled)
      return {
        extract: body.extract,
        found: await api().call('extract', { body: { ...body, html }, signal }),
      }
    },
    { keepsLast: true, isFixed: true },
  )
  const refusal = query.error && inFormWords(query.error, TRIAL_LABELS)
  if (refusal && refusal !== query.error)
    return (
      <Notice tone="bad" isAlert>
        {refusal.message}
      </Notice>
    )
  return <Loaded query={query}>{(tried) => <Found {...tried} {...rest} />}</Loaded>
}
