import type { ReactNode } from 'react'
import { Notice } from './notice.tsx'
import type { KeptEditor } from './use-kept-draft.ts'

type Kept = Pick<KeptEditor<unknown>, 'isRestored' | 'isKept' | 'reset'>

export function DraftNotice({ editor: { isRestored, isKept, reset } }: { editor: Kept }): ReactNode {
  if (!isKept)
    return (
      <Notice tone="warn">This form is too large for the browser to keep. A reload would empty it.</Notice>
    )
  const discard = (
    <button type="button" className="button" onClick={reset}>
      Discard it
    </button>
  )
  return (
    isRestored && (
      <Notice tone="info" action={discard}>
        This is what you typed earlier. It is not saved yet.
      </Notice>
    )
  )
}
