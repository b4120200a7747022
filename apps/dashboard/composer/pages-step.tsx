import type { ReactNode } from 'react'
import { Card } from '../ui/card.tsx'
import { Checkbox, TextArea, TextInput } from '../ui/fields.tsx'
import type { Editor } from '../ui/use-draft.ts'
import { counted } from '../words/numbers.ts'
import { pastedUrls, type JobDraft } from './job-draft.ts'
import { SiteCheck } from './site-check.tsx'

const NOTES_SHOWN = 5

export function PagesStep({
  editor: { draft, bind, tick },
  urls,
}: {
  editor: Editor<JobDraft>
  urls: string[]
}): ReactNode {
  const { problem, notes } = pastedUrls(draft.urls)
  const found = urls.length > 0 ? counted(urls.length, 'URL') : 'One to a line, from any number of sites.'
  const more = notes.length > NOTES_SHOWN ? [`and ${counted(notes.length - NOTES_SHOWN, 'more note')}.`] : []
  return (
    <Card title="1. Which pages">
      <div className="columns">
        <div className="stack">
          <TextArea
            label="URLs"
            isCode
            required
            rows={5}
            placeholder={'https://shop.example/kettle\nhttps://shop.example/toaster'}
            hint={problem ?? [found, ...notes.slice(0, NOTES_SHOWN), ...more].join(' · ')}
            {...bind('urls')}
          />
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
