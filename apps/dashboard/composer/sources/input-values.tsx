import type { ReactNode } from 'react'
import { Select, TextArea, TextInput } from '../../ui/fields.tsx'
import { usePart, type Bound } from '../use-part.ts'
import { INPUT_KINDS, inputLabel, type InputDraft } from './input-draft.ts'

export function InputValues(bound: Bound<InputDraft>): ReactNode {
  const { draft, set, bind } = usePart(bound)
  const { name, kind } = draft
  const type = kind === 'dates' ? 'date' : 'number'
  return (
    <div className="inputs" role="group" aria-label={`Input ${name}`}>
      <Select
        label={inputLabel(name)}
        options={INPUT_KINDS}
        value={kind}
        onChange={(next) => set({ kind: next, from: '', to: '' })}
      />
      {kind === 'list' ? (
        <TextArea label={`Values of ${name}`} rows={3} hint="One to a line." {...bind('list')} />
      ) : (
        <>
          <TextInput label="From" type={type} {...bind('from')} />
          <TextInput label="To" type={type} {...bind('to')} />
          <TextInput
            label={kind === 'dates' ? 'Step (days)' : 'Step'}
            type="number"
            placeholder="1"
            {...bind('step')}
          />
        </>
      )}
      {kind === 'numbers' && (
        <TextInput label="Digits, with leading zeros" type="number" min="1" {...bind('pad')} />
      )}
      {kind === 'dates' && (
        <TextInput label="Written as" isCode placeholder="yyyy-MM-dd" {...bind('format')} />
      )}
    </div>
  )
}
