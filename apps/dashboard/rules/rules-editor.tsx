import type { ReactNode } from 'react'
import type { JobRequest } from '../../client/index.ts'
import { Choices } from '../ui/choices.tsx'
import { TextInput } from '../ui/fields.tsx'
import type { Editor } from '../ui/use-draft.ts'
import { FieldRows } from './field-rows.tsx'
import { Preview } from './preview.tsx'
import { fieldDraftOf, type RulesDraft } from './rules-draft.ts'

const WAYS: Record<RulesDraft['reads'], [string, string]> = {
  product: ['Products', 'Name, price, stock and codes'],
  jobPosting: ['Job postings', 'Title, employer, place and pay'],
  article: ['Articles', 'Title, date and the main text'],
  fields: ['My own fields', 'With selectors that you write'],
  pages: ['Whole pages', 'No fields: any change counts'],
}

interface Props {
  editor: Editor<RulesDraft>
  /** The pages that can be previewed. */
  urls: string[]
  /** The job's other options, with which a sample is fetched. */
  sample?: Partial<JobRequest>
}

export function RulesEditor({ editor: { draft, set, bind }, urls, sample = {} }: Props): ReactNode {
  function choose(reads: RulesDraft['reads']): void {
    const written = draft.fields.filter(({ name, path }) => name || path)
    set({ reads, fields: reads === 'fields' && written.length === 0 ? [fieldDraftOf()] : written })
  }

  return (
    <>
      <Choices label="What to read" value={draft.reads} options={WAYS} onChange={choose} />
      {draft.reads !== 'pages' && (
        <>
          <FieldRows {...bind('fields')} />
          <details>
            <summary>Listings, paths and language</summary>
            <div className="inputs">
              <TextInput
                label="One record for each"
                isCode
                placeholder="li.product"
                hint="For pages that list many things."
                {...bind('each')}
              />
              <TextInput label="Identified by the field" isCode placeholder="sku" {...bind('key')} />
              <TextInput label="Read only paths like" isCode placeholder="/products/" {...bind('include')} />
              <TextInput
                label="Language of numbers and dates"
                isCode
                placeholder="de-DE"
                {...bind('locale')}
              />
            </div>
          </details>
          <Preview draft={draft} url={urls[0]} options={sample} />
        </>
      )}
    </>
  )
}
