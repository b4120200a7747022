import { useState, type ReactNode } from 'react'
import { v4 as uuid } from 'uuid'
import type { Job } from '../../client/index.ts'
import { jobLink } from '../jobs/job-facts.ts'
import { api } from '../service/client.ts'
import { ActionButton } from '../ui/action-button.tsx'
import { withRepair, type Repair } from './repair-rules.ts'

/** Reads a run's stored pages again, with the repair and the run's other rules. */
export function ReadAgain({ run, repair }: { run: Job; repair: Repair }): ReactNode {
  const [key] = useState(() => uuid())
  const { extract, overrides } = withRepair(run.spec, repair, false)
  // Stored pages need no browser, which an override with `render` would ask for.
  const body = extract && { extract, overrides: overrides?.map((one) => ({ ...one, render: undefined })) }
  return (
    <div className="row apart">
      <span>
        A separate job can read the stored pages again, with no request to the site.{' '}
        <a href={jobLink(run, 'reextract')}>Re-extract with other rules</a>
      </span>
      {body && (
        <ActionButton
          run={() =>
            api().call('reextractJob', { path: { id: run.id }, headers: { 'idempotency-key': key }, body })
          }
          leadsTo={jobLink}
        >
          Re-extract with this rule
        </ActionButton>
      )}
    </div>
  )
}
