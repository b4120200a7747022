import type { UseQueryResult } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { FieldTally, Job, JobHealth } from '../../client/index.ts'
import { hasFields } from '../jobs/job-facts.ts'
import { api } from '../service/client.ts'
import { useLoad } from '../service/queries.ts'
import { Card } from '../ui/card.tsx'
import { Empty } from '../ui/empty.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { Meter } from '../ui/meter.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { whole } from '../words/numbers.ts'
import { resultsKey, whileMoving } from './job-queries.ts'

interface Row extends FieldTally {
  field: string
  warning?: string
}

const COLUMNS: Column<Row>[] = [
  { title: 'Field', cell: ({ field }) => <strong>{field}</strong> },
  {
    title: 'Found',
    kind: 'wide',
    cell: ({ field, filled, empty, warning }) => (
      <>
        <Meter
          label={`Records with ${field}`}
          total={filled + empty}
          parts={[[warning ? 'warn' : 'good', filled]]}
        />
        <span className={warning ? 'warn toned small' : 'quiet small'}>
          {warning ?? `In ${whole(filled)} of ${whole(filled + empty)} records`}
        </span>
      </>
    ),
  },
  { title: 'Empty', kind: 'end', cell: ({ empty }) => whole(empty) },
  { title: 'Out of range', kind: 'end', cell: ({ outOfRange }) => whole(outOfRange) },
]

export function useHealth(job: Job): UseQueryResult<JobHealth> {
  return useLoad(
    resultsKey(job, 'health'),
    (signal) => api().call('getJobHealth', { path: { id: job.id }, signal }),
    {
      ...whileMoving(job),
      enabled: hasFields(job) || job.warningCount > 0,
    },
  )
}

function rowsOf({ fields, warnings }: JobHealth): Row[] {
  return Object.entries(fields).map(([field, tally]) => ({
    ...tally,
    field,
    warning: warnings.find((warning) => warning.field === field)?.message,
  }))
}

export function FieldsTab({ job }: { job: Job }): ReactNode {
  return (
    <Card
      isFlush
      title="Field health"
      note="A field that is found much less often than in its host's last healthy run gets a warning, as does a price that is never found."
    >
      <Loaded query={useHealth(job)}>
        {(health) => {
          const rows = rowsOf(health)
          return rows.length > 0 ? (
            <Table label="Fields" columns={COLUMNS} rows={rows} />
          ) : (
            <Empty title="No records to count" />
          )
        }}
      </Loaded>
    </Card>
  )
}
