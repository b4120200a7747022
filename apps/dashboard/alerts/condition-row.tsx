import type { ReactNode } from 'react'
import { Checkbox } from '../ui/fields.tsx'
import {
  comparing,
  COMPARISONS,
  EVENTS,
  KINDS,
  testsFor,
  type AlertField,
  type ConditionDraft,
  type EventTest,
  type FieldDraft,
  type FieldTest,
  type Kind,
} from './condition-draft.ts'

interface Props<Draft> {
  value: Draft
  onChange: (value: ConditionDraft) => void
  fields: AlertField[]
}

/** Keeps a field named "new" apart from the event. */
const FIELD = 'field:'

function withSubject(old: ConditionDraft, subject: string, fields: AlertField[]): ConditionDraft {
  const field = fields.find(({ name }) => FIELD + name === subject)
  if (!field) {
    const test = subject as EventTest
    return test === 'anyOf' ? { test, kinds: ['new', 'gone'] } : { test }
  }
  const tests = testsFor(field)
  return 'field' in old && tests.includes(old.test)
    ? { ...old, field: field.name }
    : comparing(field.name, tests[0]!)
}

function Subject({ value, onChange, fields }: Props<ConditionDraft>): ReactNode {
  const isUnknown = 'field' in value && !fields.some(({ name }) => name === value.field)
  const offered = isUnknown ? [...fields, { name: value.field }] : fields
  return (
    <select
      className="control"
      aria-label="Event or field"
      value={'field' in value ? FIELD + value.field : value.test}
      onChange={({ target }) => onChange(withSubject(value, target.value, offered))}
    >
      <optgroup label="Events">
        {Object.entries(EVENTS).map(([test, words]) => (
          <option key={test} value={test}>
            {words}
          </option>
        ))}
      </optgroup>
      {offered.length > 0 && (
        <optgroup label="Fields">
          {offered.map(({ name }) => (
            <option key={name} value={FIELD + name}>
              {name}
            </option>
          ))}
        </optgroup>
      )}
    </select>
  )
}

function Comparison({ value: draft, onChange, fields }: Props<FieldDraft>): ReactNode {
  const { field, test, value } = draft
  const { takes, unit } = COMPARISONS[test]
  const tests = new Set([...testsFor(fields.find(({ name }) => name === field) ?? { name: field }), test])
  function choose(next: FieldTest): void {
    const isAlike = COMPARISONS[next].takes === takes && COMPARISONS[next].unit === unit
    onChange(isAlike ? { ...draft, test: next } : comparing(field, next))
  }
  return (
    <>
      <select
        className="control"
        aria-label="Comparison"
        value={test}
        onChange={({ target }) => choose(target.value as FieldTest)}
      >
        {[...tests].map((each) => (
          <option key={each} value={each}>
            {COMPARISONS[each].words}
          </option>
        ))}
      </select>
      {takes !== 'nothing' && (
        <span className="row">
          <input
            className="control"
            aria-label={unit ? `Value in ${unit}` : 'Value'}
            inputMode={takes === 'number' ? 'decimal' : undefined}
            size={takes === 'number' ? 6 : 18}
            value={value}
            onChange={({ target }) => onChange({ ...draft, value: target.value })}
          />
          {unit}
        </span>
      )}
    </>
  )
}

function Kinds({ value, onChange }: { value: Kind[]; onChange: (kinds: Kind[]) => void }): ReactNode {
  return (Object.keys(KINDS) as Kind[]).map((kind) => (
    <Checkbox
      key={kind}
      label={KINDS[kind]}
      checked={value.includes(kind)}
      onChange={(isOn) => onChange(isOn ? [...value, kind] : value.filter((other) => other !== kind))}
    />
  ))
}

/** The controls of one condition, which read as a sentence. */
export function ConditionRow(props: Props<ConditionDraft>): ReactNode {
  const { value, onChange } = props
  return (
    <>
      <Subject {...props} />
      {'field' in value && <Comparison {...props} value={value} />}
      {value.test === 'anyOf' && (
        <Kinds value={value.kinds} onChange={(kinds) => onChange({ test: 'anyOf', kinds })} />
      )}
    </>
  )
}
