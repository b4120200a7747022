import type { ReactNode } from 'react'
import { linkTo } from '../shell/route.ts'
import { Icon } from './icon.tsx'

export function NewLink({ what }: { what: 'job' | 'watch' }): ReactNode {
  return (
    <a className="button primary" href={linkTo(['new', what === 'job' ? what : 'schedule'])}>
      <Icon name="plus" />
      New {what}
    </a>
  )
}
