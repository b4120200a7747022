import { useId, useState, type ReactNode } from 'react'
import type { SeriesRecord } from '../../client/index.ts'
import { setParams } from '../shell/route.ts'
import { Select, TextInput } from '../ui/fields.tsx'
import { FormFailure } from '../ui/form-errors.tsx'
import { Form } from '../ui/form.tsx'
import { valueText } from '../ui/value.tsx'
import { FormError } from '../words/errors.ts'
import { fieldColumn, fieldIn, isNumeric } from './column-choice.ts'
import { COMPARISONS, MOST_CONDITIONS } from './filters.ts'
import { fieldOf, fieldTitle, hostTitle, inWords } from './record-words.ts'
import { STOCK_TONES } from './values.tsx'

const TESTS: Record<string, string> = { ...COMPARISONS, empty: 'is empty', filled: 'is not empty' }
const WITHOUT_VALUE: Record<string, string> = { empty: '=', filled: '!=' }
const STOCKS = Object.fromEntries([...STOCK_TONES.keys()].map((stock) => [stock, inWords(stock)]))

interface Props {
  fields: string[]
  /** The records in view, from which values are suggested. */
  records: SeriesRecord[]
  where: string[]
}

interface Draft {
  column: string
  test: string
  value: string
}

function draftFor(column: string, records: SeriesRecord[]): Draft {
  const field = fieldIn(column) ?? ''
  return { column, test: field === 'price' || isNumeric(field, records) ? '<' : '=', value: '' }
}

function problemWith({ column, test, value }: Draft, { records, where }: Props): string {
  const field = fieldIn(column)
  if (field && where.length >= MOST_CONDITIONS)
    return `There can be ${MOST_CONDITIONS} conditions. Remove one first.`
  if (test in WITHOUT_VALUE) return ''
  if (value === '') return 'Value is empty. Give one to compare with.'
  const needsNumber = field && isNumeric(field, records) && !Number.isFinite(Number(value))
  return needsNumber ? 'Value must be a number, such as 19.90.' : ''
}

export function FilterForm(props: Props): ReactNode {
  const { fields, records, where } = props
  const listId = useId()
  const columns: Record<string, string> = { host: hostTitle(fields) }
  for (const field of fields) columns[fieldColumn(field)] = fieldTitle(field)
  const [draft, setDraft] = useState(() =>
    draftFor(fields.includes('price') ? fieldColumn('price') : 'host', records),
  )
  const [error, setError] = useState<Error | null>(null)
  const field = fieldIn(draft.column)
  const values = records.map((record) => (field ? valueText(fieldOf(record.fields, field)) : record.host))
  const isStock = field === 'availability' && values.every((each) => each === '' || STOCK_TONES.has(each))
  const value = isStock ? draft.value || 'InStock' : draft.value
  const valueProps = { label: 'Value', value, onChange: (value: string) => setDraft({ ...draft, value }) }

  function add(): void {
    const given = { ...draft, value: value.trim() }
    const problem = problemWith(given, props)
    setError(problem ? new FormError({ label: 'Value' }, problem) : null)
    if (problem) return
    const comparison = WITHOUT_VALUE[given.test] ?? given.test + given.value
    setParams(field ? { where: [...where, field + comparison] } : { host: given.value })
    setDraft({ ...draft, value: '' })
  }

  return (
    <Form onSubmit={add} error={error}>
      <div className="condition">
        <Select
          label="Column"
          value={draft.column}
          options={columns}
          onChange={(column) => setDraft(draftFor(column, records))}
        />
        <Select
          label="Condition"
          value={draft.test}
          options={field ? TESTS : { '=': 'is' }}
          onChange={(test) => setDraft({ ...draft, test })}
        />
        {!(draft.test in WITHOUT_VALUE) &&
          (isStock ? (
            <Select {...valueProps} options={STOCKS} />
          ) : (
            <TextInput {...valueProps} list={listId} maxLength={300} />
          ))}
        <button className="button primary">Add filter</button>
      </div>
      <datalist id={listId}>
        {[...new Set(values)].map((each) => each && <option key={each} value={each} />)}
      </datalist>
      <FormFailure />
    </Form>
  )
}
