import type { ReactNode } from 'react'
import type { RecordChange } from '../../client/index.ts'
import { OutsideLink } from '../ui/outside-link.tsx'
import { readableUrl } from '../words/urls.ts'

export function RedirectNote({ change: { redirect, pageUrl, kind } }: { change: RecordChange }): ReactNode {
  if (!redirect) return null
  const hasEnded = redirect.to === pageUrl
  const url = hasEnded ? redirect.from : redirect.to
  return (
    <p className="warn toned small">
      {hasEnded ? 'The page no longer redirects to ' : 'The page now redirects to '}
      <OutsideLink url={url}>{readableUrl(url)}</OutsideLink>
      {kind !== 'gone' && `, so ${hasEnded ? 'the old' : 'these'} values may be those of something else`}.
    </p>
  )
}
