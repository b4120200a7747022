import { useId, type ReactNode } from 'react'
import { Select, TextArea, TextInput } from '../../ui/fields.tsx'
import { Rows, type RowProps } from '../rows.tsx'
import { usePart, type Bound } from '../use-part.ts'
import { InputValues } from './input-values.tsx'
import {
  formLabel,
  hasSteps,
  inputsIn,
  SEARCH_KINDS,
  stepDraftOf,
  type SearchDraft,
  type StepDraft,
} from './search-draft.ts'
import { freshValue, type ValueDraft } from './value-draft.ts'

/** A field's name, made fit to stand in braces. */
function placeholderFor(name: string): string {
  const word = name.match(/[\p{L}_][\p{L}\p{N}_-]*/gu)?.at(-1)
  return `{${word ?? 'value'}}`
}

function Suggestions({
  id,
  options = [],
}: {
  id: string
  options?: { value: string; label: string }[]
}): ReactNode {
  return (
    <datalist id={id}>
      {options.map(({ value, label }, index) => (
        <option key={index} value={value} label={label} />
      ))}
    </datalist>
  )
}

function Value({ remove, ...bound }: RowProps<ValueDraft>): ReactNode {
  const { draft, set, bind } = usePart(bound)
  const { name, found } = draft
  const id = useId()
  return (
    <div className="form-row">
      {!found && <TextInput label="Name of the field" isCode placeholder="q" {...bind('name')} />}
      <TextInput
        label={found ? found.label || name : 'Value'}
        list={id}
        placeholder={found?.type === 'checkbox' ? 'true or false' : 'As the site has it'}
        {...bind('text')}
      />
      <button type="button" className="button" onClick={() => set({ text: placeholderFor(name) })}>
        Several values
      </button>
      {remove}
      <Suggestions id={id} options={found?.options} />
    </div>
  )
}

function Values(bound: Bound<ValueDraft[]>): ReactNode {
  return (
    <Rows noun="Form field" adds="Fill in a field" fresh={freshValue} {...bound}>
      {(row) => <Value {...row} />}
    </Rows>
  )
}

function FormStep({ remove, index, ...bound }: RowProps<StepDraft> & { index: number }): ReactNode {
  const { draft, bind } = usePart(bound)
  const id = useId()
  return (
    <div className="well stack">
      <div className="form-row">
        <TextInput label={formLabel(index)} isCode placeholder="#search" {...bind('form')} />
        <TextInput
          label="Selector of the button"
          isCode
          list={id}
          placeholder="Its first"
          {...bind('click')}
        />
        {remove}
        <Suggestions id={id} options={draft.buttons?.map(({ click, label }) => ({ value: click, label }))} />
      </div>
      <Values {...bind('values')} />
    </div>
  )
}

export function SearchInputs(bound: Bound<SearchDraft>): ReactNode {
  const { draft, set, bind } = usePart(bound)
  const inputs = inputsIn(draft)
  const unnamed = draft.inputs.filter((input) => !inputs.includes(input))
  return (
    <>
      <div className="columns">
        <TextInput
          label="Address"
          isCode
          placeholder="https://court.example/search"
          hint="A {name}, here or in a value, takes each of several values in turn."
          {...bind('url')}
        />
        <Select label="What to do there" options={SEARCH_KINDS} {...bind('kind')} />
      </div>
      {draft.kind === 'form' && <Values {...bind('fields')} />}
      {draft.kind === 'json' && (
        <TextArea
          label="JSON to post"
          isCode
          rows={4}
          placeholder='{ "query": "{word}" }'
          {...bind('json')}
        />
      )}
      {hasSteps(draft) && (
        <Rows
          noun="Form"
          adds={draft.steps.length > 0 ? 'Then another form' : 'Add a form'}
          fresh={stepDraftOf}
          {...bind('steps')}
        >
          {(row, index) => <FormStep {...row} index={index} />}
        </Rows>
      )}
      {inputs.map((input, index) => (
        <InputValues
          key={input.name}
          value={input}
          onChange={(next) => set({ inputs: [...inputs.with(index, next), ...unnamed] })}
        />
      ))}
    </>
  )
}
