import type { ReactNode } from 'react'
import { linkTo } from '../shell/route.ts'
import { Empty } from './empty.tsx'

/** For a list that is empty because the service is new. */
export function Welcome({ title }: { title: string }): ReactNode {
  const actions = (
    <>
      <a className="button primary" href={linkTo(['new', 'schedule'])}>
        Watch prices every day
      </a>
      <a className="button" href={linkTo(['new', 'job'])}>
        Crawl once
      </a>
    </>
  )
  return (
    <Empty icon="globe" title={title} actions={actions}>
      Paste a few URLs. Treadlight reads them at a pace that their sites will not mind, and shows you what
      changes.
    </Empty>
  )
}
