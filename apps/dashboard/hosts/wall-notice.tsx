import type { ReactNode } from 'react'
import type { Host } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { ActionButton } from '../ui/action-button.tsx'
import { Notice } from '../ui/notice.tsx'
import { OutsideLink } from '../ui/outside-link.tsx'
import { Time } from '../ui/time.tsx'

export function WallNotice({ host: { host, wall, blockedAt } }: { host: Host }): ReactNode {
  const question = {
    title: `Unblock ${host}?`,
    consequence:
      'Do this once the site has agreed to be crawled. If the wall is still there, the host is blocked again.',
    confirm: 'Lift the block',
  }
  const action = (
    <ActionButton
      question={question}
      run={() => api().call('unblockHost', { path: { host } })}
      done="The block is lifted. Retry the jobs that it stopped."
    >
      Unblock
    </ActionButton>
  )
  return (
    <Notice tone="bad" title="The site put up a wall against automated visits" action={action}>
      {wall && (
        <p>
          Met {blockedAt && <Time at={blockedAt} />} at <OutsideLink url={wall.url} />: {wall.evidence}
        </p>
      )}
      <p>Treadlight never tries to get past one. Ask the site for permission first.</p>
    </Notice>
  )
}
