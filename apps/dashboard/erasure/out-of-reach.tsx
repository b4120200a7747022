import type { ReactNode } from 'react'
import { Card } from '../ui/card.tsx'

export function OutOfReach(): ReactNode {
  return (
    <Card title="What erasure cannot reach">
      <ul className="points stack tight">
        <li>Alerts and webhooks that were already sent, as to Slack or by email.</li>
        <li>Exports and reports that were downloaded, and your backups.</li>
        <li>
          The URL itself in jobs and schedules, and what you gave with it, such as a spreadsheet’s columns.
        </li>
        <li>
          The host, time and status of each logged request, the host’s robots.txt, and the evidence of a wall.
        </li>
        <li>
          Traces in the database’s files, until they are compacted. For the embedded database, run{' '}
          <code>treadlight compact</code>.
        </li>
      </ul>
    </Card>
  )
}
