import { useState, type ReactNode } from 'react'
import type { JobRequest } from '../../client/index.ts'
import { Chips } from '../ui/chips.tsx'
import { TextArea } from '../ui/fields.tsx'
import { useSettled } from '../ui/use-settled.ts'
import { PreviewRecords } from './preview-records.tsx'
import { extractOf, type RulesDraft } from './rules-draft.ts'
import { StoredSample } from './stored-sample.tsx'

const SAMPLES = { stored: 'The first URL', pasted: 'Pasted HTML' }

/** What the rules find on one page, as they are typed. */
export function Preview({
  draft,
  url: typedUrl,
  options,
}: {
  draft: RulesDraft
  url?: string
  options: Partial<JobRequest>
}): ReactNode {
  const [sample, setSample] = useState<keyof typeof SAMPLES>('stored')
  const [pasted, setPasted] = useState('')
  const html = useSettled(pasted)
  const url = useSettled(typedUrl ?? '') || undefined
  const extract = extractOf(draft)
  // The sample is tried whatever its path.
  const rules = useSettled(extract ? JSON.stringify({ ...extract, include: undefined }) : '')
  return (
    <section className="well stack" aria-label="Preview">
      <div className="row apart">
        <h3>Preview</h3>
        <Chips label="Try it on" value={sample} options={SAMPLES} onChange={setSample} />
      </div>
      {sample === 'pasted' && (
        <TextArea label="The page’s HTML or JSON" isCode rows={4} value={pasted} onChange={setPasted} />
      )}
      {sample === 'pasted' && html && <PreviewRecords html={html} url={url} rules={rules} />}
      {sample === 'stored' && !url && (
        <p className="quiet">Paste a URL above to see what would be read from it.</p>
      )}
      {sample === 'stored' && url && (
        <StoredSample key={url} url={url} options={options}>
          {(stored) => <PreviewRecords html={stored} url={url} rules={rules} />}
        </StoredSample>
      )}
    </section>
  )
}
