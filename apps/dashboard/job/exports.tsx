import type { ReactNode } from 'react'
import type { Change, Job } from '../../client/index.ts'
import type { ExportFormat } from '../../core/exports/formats.ts'
import { hasFields } from '../jobs/job-facts.ts'
import { api } from '../service/client.ts'
import { useKey } from '../service/key.ts'
import { saveFile } from '../service/save-file.ts'
import { ActionButton } from '../ui/action-button.tsx'
import { Icon } from '../ui/icon.tsx'

async function download(id: string, format: ExportFormat, change?: Change): Promise<void> {
  const response = await api().raw('exportJob', { path: { id }, query: { format, change } })
  const name = /filename="(.+)"/.exec(response.headers.get('content-disposition') ?? '')?.[1]
  saveFile(name ?? `job-${id}.${format}`, await response.blob())
}

/** A link streams straight to disk, but cannot carry a key. With a key the file is fetched first. */
function Export({ job, format, change }: { job: Job; format: ExportFormat; change?: Change }): ReactNode {
  const { key } = useKey()
  const label = (
    <>
      <Icon name="download" />
      <span className="unseen">Download </span>
      {format.toUpperCase()}
    </>
  )
  if (key) return <ActionButton run={() => download(job.id, format, change)}>{label}</ActionButton>
  const query = new URLSearchParams({ format, ...(change && { change }) })
  return (
    <a className="button" href={`/jobs/${job.id}/export?${query.toString()}`} download>
      {label}
    </a>
  )
}

export function Exports({ job, change }: { job: Job; change?: Change }): ReactNode {
  const formats: ExportFormat[] = hasFields(job) ? ['csv', 'jsonl'] : []
  if (job.spec.snapshots) formats.push('warc')
  return (
    <div className="row">
      {formats.map((format) => (
        <Export key={format} job={job} format={format} change={change} />
      ))}
    </div>
  )
}
