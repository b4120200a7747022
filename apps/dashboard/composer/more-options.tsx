import type { ReactNode } from 'react'
import { Checkbox, Select, TextArea, TextInput } from '../ui/fields.tsx'
import type { Editor } from '../ui/use-draft.ts'
import type { JobDraft } from './job-draft.ts'

const PURPOSES = {
  analysis: 'Analysis',
  search: 'A search index',
  'ai-input': 'Input to an AI model',
  'ai-train': 'Training an AI model',
}

export function MoreOptions({ editor: { bind, tick } }: { editor: Editor<JobDraft> }): ReactNode {
  const hint = (
    <>
      Such as a webhook or <code>maxDepth</code>, from{' '}
      <a href="/docs#/Jobs/createJob" target="_blank">
        the API reference
      </a>
      . What is written here wins over the controls above.
    </>
  )
  return (
    <details>
      <summary>More options</summary>
      <div className="stack">
        <div className="inputs">
          <TextInput
            label="Most pages"
            type="number"
            min="1"
            hint="Otherwise links stop being followed at 1,000 pages a host."
            {...bind('maxPages')}
          />
          <TextInput
            label="Pause between requests (seconds)"
            type="number"
            min="0"
            step="any"
            hint="It can only make the crawl slower."
            {...bind('delaySeconds')}
          />
          <Select
            label="The data is for"
            options={PURPOSES}
            hint="Sites may reserve some uses."
            {...bind('purpose')}
          />
        </div>
        <Checkbox
          label="Run each page’s scripts"
          hint="For pages that are empty without them. Much slower, and needs Chromium."
          {...tick('render')}
        />
        <Checkbox
          label="Keep a copy of each version of a page"
          hint="Email addresses and phone numbers are taken out first."
          {...tick('snapshots')}
        />
        <TextArea
          label="Other options, as JSON"
          isCode
          rows={4}
          placeholder='{ "maxDepth": 2 }'
          hint={hint}
          {...bind('others')}
        />
      </div>
    </details>
  )
}
