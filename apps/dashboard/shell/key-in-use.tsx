import type { ReactNode } from 'react'
import { forgetKey } from '../service/forget-key.ts'
import { useKey } from '../service/key.ts'
import { useAccess } from '../service/use-access.ts'
import { Icon } from '../ui/icon.tsx'

const KINDS = { read: 'Read-only key', write: 'Write key', admin: 'Admin key' }

/** Its call also makes the dashboard ask for a key before anything is typed. */
export function KeyInUse(): ReactNode {
  const { key } = useKey()
  const access = useAccess()
  if (!key) return null
  return (
    <>
      {access?.needsKey && (
        <span className="key quiet small">
          <Icon name="key" /> {KINDS[access.level]}
        </span>
      )}
      <button type="button" className="button plain" onClick={forgetKey}>
        Forget key
      </button>
    </>
  )
}
