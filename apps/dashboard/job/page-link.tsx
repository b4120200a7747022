import type { ReactNode } from 'react'
import type { Page } from '../../client/index.ts'
import { readableUrl } from '../words/urls.ts'
import { linkTo } from '../shell/route.ts'

export function PageLink({ url, jobId }: { url: string; jobId: string }): ReactNode {
  return (
    <a className="url" href={linkTo(['pages', url], { job: jobId })}>
      {readableUrl(url)}
    </a>
  )
}

/** Where a page's fetch ended, if that reads differently from its own URL. */
export function Landing({ page: { url, finalUrl } }: { page: Page }): ReactNode {
  if (!finalUrl || readableUrl(finalUrl) === readableUrl(url)) return null
  return <p className="quiet small url">Led to {readableUrl(finalUrl)}</p>
}
