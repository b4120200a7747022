import type { ReactNode } from 'react'
import { Checkbox, Select, TextInput } from '../ui/fields.tsx'
import { Icon } from '../ui/icon.tsx'
import { Notice } from '../ui/notice.tsx'
import { editorOf, type Editor } from '../ui/use-draft.ts'
import { ruleWords, TYPES } from './rule-words.ts'
import {
  fieldDraftOf,
  replacedType,
  SOURCES,
  typeOf,
  type FieldDraft,
  type RulesDraft,
} from './rules-draft.ts'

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
  rules: RulesDraft
  label: string
  onRemove: () => void
}

function FieldNotes({ editor: { draft, set }, rules }: Pick<RowProps, 'editor' | 'rules'>): ReactNode {
  const replaced = replacedType(draft.name, rules)
  const isNumberLost = replaced === 'number' && typeOf(draft, rules) !== 'number'
  const rest = ruleWords(draft.rest)
  const mend = (
    <button type="button" className="button" onClick={() => set({ type: 'number' })}>
      Read it as a number
    </button>
  )
  return (
    <>
      {rest && (
        <p className="quiet small rule-note">
          Also: {rest}{' '}
          <button type="button" className="button plain" onClick={() => set({ rest: {} })}>
            Drop this part
          </button>
        </p>
      )}
      {replaced && !isNumberLost && (
        <p className="quiet small">It replaces the ready-made field of that name.</p>
      )}
      {isNumberLost && (
        <Notice tone="warn" action={mend}>
          It replaces a number. As it is, it gets no chart, and no alert when it rises or falls.
        </Notice>
      )}
    </>
  )
}

function FieldRow({ editor, rules, label, onRemove }: RowProps): ReactNode {
  const { draft, set, bind, tick } = editor
  return (
    <div className="stack tight" role="group" aria-label={label}>
      <div className="rule">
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
        <Select
          label="Read as"
          options={TYPES}
          value={typeOf(draft, rules)}
          onChange={(type) => set({ type })}
        />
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
      <FieldNotes editor={editor} rules={rules} />
    </div>
  )
}

export function FieldRows({ editor: { draft, set } }: { editor: Editor<RulesDraft> }): ReactNode {
  const { fields } = draft
  return (
    <>
      {fields.map((field, index) => (
        <FieldRow
          key={field.id}
          label={`Field ${index + 1}`}
          rules={draft}
          editor={editorOf(field, (changes) => set({ fields: fields.with(index, { ...field, ...changes }) }))}
          onRemove={() => set({ fields: fields.toSpliced(index, 1) })}
        />
      ))}
      <div>
        <button type="button" className="button" onClick={() => set({ fields: [...fields, fieldDraftOf()] })}>
          <Icon name="plus" />
          Add a field
        </button>
      </div>
    </>
  )
}
