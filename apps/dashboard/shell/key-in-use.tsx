import type { ReactNode } from 'react'
import { api } from '../service/client.ts'
import { forgetKey } from '../service/forget-key.ts'
import { useKey } from '../service/key.ts'
import { useLoad } from '../service/queries.ts'
import { Icon } from '../ui/icon.tsx'

const KINDS = { read: 'Read-only key', write: 'Write key', admin: 'Admin key' }

/** Its call also makes the dashboard ask for a key before anything is typed. */
export function KeyInUse(): ReactNode {
  const { key, isAsked } = useKey()
  const { data } = useLoad(['key in use', key], (signal) => api(key).call('getAccess', { signal }), {
    enabled: !isAsked,
  })
  if (!key) return null
  return (
    <>
      {data?.needsKey && (
        <span className="key quiet small">
          <Icon name="key" /> {KINDS[data.level]}
        </span>
      )}
      <button type="button" className="button plain" onClick={forgetKey}>
        Forget key
      </button>
    </>
  )
}
