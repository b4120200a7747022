import type { ReactNode } from 'react'
import { clipped, webUrl } from '../words/urls.ts'

/** A URL that came from a site. It is a link only if it is http(s), and tells the site nothing of us. */
export function OutsideLink({ url, children }: { url: string; children?: ReactNode }): ReactNode {
  const href = webUrl(url)
  const words = children ?? clipped(url, 120)
  if (!href) return <span className="url">{words}</span>
  return (
    <a className="url" href={href} target="_blank" rel="noreferrer">
      {words}
    </a>
  )
}
