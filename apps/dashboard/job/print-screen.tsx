import type { ReactNode } from 'react'
import { jobLink } from '../jobs/job-facts.ts'
import { Printable } from '../report/printable.tsx'
import { api } from '../service/client.ts'

export function PrintScreen({ id }: { id: string }): ReactNode {
  return (
    <Printable
      fileName={`conduct-${id}.html`}
      load={(signal) => api().raw('getReport', { path: { id }, query: { format: 'html' }, signal })}
      back={{ label: 'Back to the job', link: jobLink({ id }, 'conduct') }}
    />
  )
}
