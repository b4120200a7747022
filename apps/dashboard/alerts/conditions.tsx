import { useRef, type ReactNode } from 'react'
import { flushSync } from 'react-dom'
import { Icon } from '../ui/icon.tsx'
import { MOST_CONDITIONS } from './alert-draft.ts'
import { comparing, COMPARISONS, testsFor, type AlertField, type ConditionDraft } from './condition-draft.ts'
import { ConditionRow } from './condition-row.tsx'

interface Props {
  value: ConditionDraft[]
  onChange: (conditions: ConditionDraft[]) => void
  fields: AlertField[]
}

function hintOf(draft: ConditionDraft, fields: AlertField[]): string | undefined {
  if (draft.test === 'trouble')
    return 'It is blocked, fails, misses pages, gets a warning, or starts over 15 minutes late.'
  if (!('field' in draft)) return undefined
  const field = fields.find(({ name }) => name === draft.field)
  if (!field) return `The field ${draft.field} is not read. Choose another.`
  if (COMPARISONS[draft.test].takes === 'number' && !testsFor(field).includes(draft.test))
    return `The field ${draft.field} is not read as one number, so it cannot be compared like this.`
  if (draft.field === 'availability' && draft.test === 'becomes')
    return 'The whole value as the records show it, such as InStock or OutOfStock.'
  return undefined
}

/** A second condition usually narrows the first by a field. */
function furtherCondition(fields: AlertField[]): ConditionDraft {
  const field = fields.find(({ name }) => name === 'price') ?? fields[0]
  if (!field) return { test: 'changed' }
  return comparing(field.name, field.type === 'number' ? 'below' : 'contains')
}

export function Conditions({ value, onChange, fields }: Props): ReactNode {
  const canGrow = value.length < MOST_CONDITIONS && value[0]?.test !== 'trouble'
  const list = useRef<HTMLDivElement>(null)

  /** The button that was pressed goes, so the keyboard's focus needs a new place. */
  function resize(conditions: ConditionDraft[]): void {
    flushSync(() => onChange(conditions))
    list.current?.lastElementChild?.querySelector('select')?.focus()
  }

  return (
    <div className="stack tight" ref={list}>
      {value.map((draft, index) => {
        const hint = hintOf(draft, fields)
        return (
          <div key={index} className="sentence" role="group" aria-label={`Condition ${index + 1}`}>
            <span>{index === 0 ? 'When' : 'and'}</span>
            <div className="row">
              <ConditionRow
                value={draft}
                fields={fields}
                onChange={(changed) => onChange(value.with(index, changed))}
              />
              {value.length > 1 && (
                <button
                  type="button"
                  className="button plain"
                  aria-label={`Remove condition ${index + 1}`}
                  onClick={() => resize(value.toSpliced(index, 1))}
                >
                  <Icon name="close" />
                </button>
              )}
              {canGrow && index === value.length - 1 && (
                <button
                  type="button"
                  className="button plain"
                  onClick={() => resize([...value, furtherCondition(fields)])}
                >
                  <Icon name="plus" />
                  Add a condition
                </button>
              )}
            </div>
            {hint && <p className="quiet small">{hint}</p>}
          </div>
        )
      })}
    </div>
  )
}
