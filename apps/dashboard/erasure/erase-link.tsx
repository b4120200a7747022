import type { ReactNode } from 'react'
import { linkTo } from '../shell/route.ts'

/** It only opens the screen, which shows what would go. */
export function EraseLink(subject: { url: string } | { host: string }): ReactNode {
  return (
    <a className="button danger" href={linkTo(['erasure'], subject)}>
      Erase…
    </a>
  )
}
