import type { ReactNode } from 'react'
import { Card } from '../ui/card.tsx'
import { Checkbox, TextInput } from '../ui/fields.tsx'
import type { Editor } from '../ui/use-draft.ts'
import type { JobDraft } from './job-draft.ts'
import { SiteCheck } from './site-check.tsx'
import { UrlBox } from './url-box.tsx'

export function PagesStep({
  editor: { draft, bind, tick },
  urls,
}: {
  editor: Editor<JobDraft>
  urls: string[]
}): ReactNode {
  return (
    <Card title="1. Which pages">
      <div className="columns">
        <div className="stack">
          <UrlBox label="URLs" {...bind('urls')} />
          <div className="stack tight">
            <Checkbox label="Follow links on the same site" {...tick('follow')} />
            <Checkbox label="Add the pages in the site’s sitemaps" {...tick('sitemaps')} />
          </div>
          {(draft.follow || draft.sitemaps || draft.only || draft.except) && (
            <div className="inputs">
              <TextInput label="Only paths like" isCode placeholder="/products/" {...bind('only')} />
              <TextInput label="But not" isCode placeholder="/cart *.pdf$" {...bind('except')} />
            </div>
          )}
        </div>
        <SiteCheck key={urls[0]} url={urls[0]} purpose={draft.purpose} />
      </div>
    </Card>
  )
}
