import type { ReactNode } from 'react'
import { Checkbox, Select, TextInput } from '../ui/fields.tsx'
import { Icon } from '../ui/icon.tsx'
import { editorOf, type Editor } from '../ui/use-draft.ts'
import { fieldDraftOf, SOURCES, type FieldDraft } from './rules-draft.ts'

const TYPES = {
  text: 'Text',
  number: 'Number',
  date: 'Date',
  url: 'URL',
  boolean: 'True or false',
  markdown: 'Markdown',
}
const EXAMPLES = {
  css: '.price',
  schema: 'Product.offers.price',
  meta: 'og:title',
  json: 'data.price',
  input: 'year',
  pattern: 'Case No. (\\S+)',
}

interface RowProps {
  editor: Editor<FieldDraft>
  label: string
  onRemove: () => void
}

function FieldRow({ editor: { draft, bind, tick }, label, onRemove }: RowProps): ReactNode {
  return (
    <div className="rule" role="group" aria-label={label}>
      <TextInput label="Field name" isCode placeholder="price" {...bind('name')} />
      <Select label="Found by" options={SOURCES} {...bind('source')} />
      <TextInput
        label={SOURCES[draft.source]}
        isCode
        placeholder={EXAMPLES[draft.source]}
        {...bind('path')}
      />
      <TextInput
        label="Attribute"
        isCode
        placeholder="none"
        disabled={draft.source !== 'css'}
        {...bind('attr')}
      />
      <Select label="Read as" options={TYPES} {...bind('type')} />
      <Checkbox label="All matches" {...tick('all')} />
      <button
        type="button"
        className="button plain"
        aria-label={`Remove ${label.toLowerCase()}`}
        onClick={onRemove}
      >
        <Icon name="close" />
      </button>
    </div>
  )
}

export function FieldRows({
  value: fields,
  onChange,
}: {
  value: FieldDraft[]
  onChange: (fields: FieldDraft[]) => void
}): ReactNode {
  return (
    <>
      {fields.map((field, index) => (
        <FieldRow
          key={field.id}
          label={`Field ${index + 1}`}
          editor={editorOf(field, (changes) => onChange(fields.with(index, { ...field, ...changes })))}
          onRemove={() => onChange(fields.toSpliced(index, 1))}
        />
      ))}
      <div>
        <button type="button" className="button" onClick={() => onChange([...fields, fieldDraftOf()])}>
          <Icon name="plus" />
          Add a field
        </button>
      </div>
    </>
  )
}
