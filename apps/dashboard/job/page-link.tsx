import type { ReactNode } from 'react'
import { linkTo } from '../shell/route.ts'
import { clipped, withoutScheme } from '../words/urls.ts'

export function PageLink({ url, jobId }: { url: string; jobId: string }): ReactNode {
  return (
    <a className="url" href={linkTo(['pages', url], { job: jobId })}>
      {clipped(withoutScheme(url), 120)}
    </a>
  )
}
