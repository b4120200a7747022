import { useRef, type ReactNode } from 'react'
import type { JobRequest } from '../../client/index.ts'
import { Choices } from '../ui/choices.tsx'
import { Section } from '../ui/section.tsx'
import type { Editor } from '../ui/use-draft.ts'
import { ByExample } from './by-example.tsx'
import { FieldRows } from './field-rows.tsx'
import { Preview } from './preview.tsx'
import { ListingOptions, ProductOptions } from './rule-options.tsx'
import { extractOf, fieldDraftOf, isWritten, type RulesDraft } from './rules-draft.ts'
import './rules.css'
import { useSample } from './use-sample.ts'

const WAYS: Record<RulesDraft['reads'], [string, string]> = {
  product: ['Products', 'Name, price, stock and codes'],
  jobPosting: ['Job postings', 'Title, employer, place and pay'],
  article: ['Articles', 'Title, date and the main text'],
  fields: ['My own fields', 'From an example, also of a listing'],
  pages: ['Whole pages', 'No fields: any change counts'],
}

interface Props {
  editor: Editor<RulesDraft>
  /** The pages that can be previewed. */
  urls: string[]
  /** The job's other options, with which a sample is fetched and read. */
  sample?: Partial<JobRequest>
}

export function RulesEditor({ editor, urls, sample: options = {} }: Props): ReactNode {
  const { draft, set } = editor
  const sample = useSample(urls, options)
  const examples = useRef<HTMLDivElement>(null)
  const rules = extractOf(draft)

  function choose(reads: RulesDraft['reads']): void {
    const written = draft.fields.filter(isWritten)
    set({ reads, fields: reads === 'fields' && written.length === 0 ? [fieldDraftOf()] : written })
  }

  function showExamples(): void {
    examples.current!.querySelector('details')!.open = true
    examples.current!.querySelector<HTMLElement>('[name="example"]')?.focus()
  }

  return (
    <>
      <Choices label="What to read" value={draft.reads} options={WAYS} onChange={choose} />
      {draft.reads !== 'pages' && (
        <>
          <div ref={examples}>
            <Section title="Fields by example" summary="no selectors needed" isOpen={rules === undefined}>
              <ByExample editor={editor} sample={sample} />
            </Section>
          </div>
          <FieldRows editor={editor} />
          {draft.reads === 'product' && <ProductOptions editor={editor} />}
          <ListingOptions editor={editor} />
          <Preview rules={rules} urls={urls} sample={sample} onGiveExample={showExamples} />
        </>
      )}
    </>
  )
}
