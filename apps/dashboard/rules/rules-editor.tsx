import { useRef, type ReactNode } from 'react'
import { Choices } from '../ui/choices.tsx'
import { Notice } from '../ui/notice.tsx'
import { Section } from '../ui/section.tsx'
import type { Editor } from '../ui/use-draft.ts'
import { ByExample } from './by-example.tsx'
import { FieldRows } from './field-rows.tsx'
import { Preview } from './preview.tsx'
import { ListingOptions, ProductOptions } from './rule-options.tsx'
import { extractOf, fieldDraftOf, isWritten, type RulesDraft } from './rules-draft.ts'
import './rules.css'
import type { SampleOptions } from './sample-calls.ts'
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
  sample?: SampleOptions
  /** The pages have further pages, so they probably list many things. */
  isListing?: boolean
  /** For a site's own rules: how the job reads pages. They can add to that, but not take it away. */
  inherited?: RulesDraft['reads']
  /** Stands below the preview, and is given the address of its page. */
  children?: (url: string) => ReactNode
}

function waysOver(inherited: RulesDraft['reads'] = 'pages'): typeof WAYS {
  const less = inherited === 'pages' ? [] : inherited === 'fields' ? ['pages'] : ['pages', 'fields']
  return Object.fromEntries(Object.entries(WAYS).filter(([way]) => !less.includes(way))) as typeof WAYS
}

export function RulesEditor({
  editor,
  urls,
  sample: options = {},
  isListing,
  inherited,
  children,
}: Props): ReactNode {
  const { draft, set } = editor
  const sample = useSample(urls, options)
  const examples = useRef<HTMLDivElement>(null)
  const rules = extractOf(draft)
  const missesItems = isListing && rules?.preset !== undefined && rules.each === undefined
  const shownUrl = sample.lookup.data?.snapshot?.url ?? sample.url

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
      <Choices label="What to read" value={draft.reads} options={waysOver(inherited)} onChange={choose} />
      {draft.reads !== 'pages' && (
        <>
          {missesItems && (
            <Notice tone="info" title="Is it a listing?">
              So far each page is read as one thing. Give an example, and every item becomes a record.
            </Notice>
          )}
          <div ref={examples}>
            <Section
              title="Fields by example"
              summary="no selectors needed"
              isOpen={rules === undefined || missesItems}
            >
              <ByExample editor={editor} sample={sample} />
            </Section>
          </div>
          <FieldRows editor={editor} />
          {draft.reads === 'product' && <ProductOptions editor={editor} />}
          <ListingOptions editor={editor} />
          <Preview rules={rules} urls={urls} sample={sample} onGiveExample={showExamples} />
          {shownUrl && children?.(shownUrl)}
        </>
      )}
    </>
  )
}
