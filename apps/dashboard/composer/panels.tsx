import { use, useState, type ComponentProps, type ReactNode } from 'react'
import { LastError, Part, PartError } from '../ui/form-errors.tsx'
import { FormError } from '../words/errors.ts'
import { whole } from '../words/numbers.ts'
import { Rows, type RowProps } from './rows.tsx'

const SHOWN_AT_A_TIME = 20

interface PanelProps {
  title: string
  summary: string
  isNew: boolean
  isAtFault: boolean
  remove: ReactNode
  children: () => ReactNode
}

/** Its controls are made only while it is open, since a stored job may have hundreds of panels. */
function Panel({ title, summary, isNew, isAtFault, remove, children }: PanelProps): ReactNode {
  const [isChosen, setChosen] = useState(isNew)
  if (isAtFault && !isChosen) setChosen(true)
  return (
    <Part value={title}>
      <div className="panel stack">
        <div className="panel-head">
          <p>
            <strong>{title}</strong> <span className="quiet">{summary}</span>
          </p>
          {!isAtFault && (
            <button
              type="button"
              className="button plain"
              aria-expanded={isChosen}
              onClick={() => setChosen(!isChosen)}
            >
              {isChosen ? 'Close' : 'Edit'}
            </button>
          )}
          {remove}
        </div>
        <PartError />
        {isChosen && children()}
      </div>
    </Part>
  )
}

type Item = { id: string; stored?: unknown; startsClosed?: boolean }

interface Props<Row extends Item> extends Omit<ComponentProps<typeof Rows<Row>>, 'children'> {
  summaryOf: (row: Row) => string
  children: (row: RowProps<Row>) => ReactNode
}

/** Rows with many controls each. A closed one says what it holds, and an error opens it. */
export function Panels<Row extends Item>({ summaryOf, children, ...rows }: Props<Row>): ReactNode {
  const [shown, setShown] = useState(SHOWN_AT_A_TIME)
  const error = use(LastError)
  const faulty = error instanceof FormError ? error.place.part : undefined
  const hidden = rows.value.slice(shown).filter(({ stored }) => stored).length
  return (
    <>
      <Rows {...rows}>
        {(row, index) =>
          (index < shown || !row.value.stored || row.title === faulty) && (
            <Panel
              title={row.title}
              summary={summaryOf(row.value)}
              isNew={!row.value.stored && !row.value.startsClosed}
              isAtFault={row.title === faulty}
              remove={row.remove}
            >
              {() => children(row)}
            </Panel>
          )
        }
      </Rows>
      {hidden > 0 && (
        <div>
          <button type="button" className="button" onClick={() => setShown(shown + SHOWN_AT_A_TIME)}>
            Show more of the other {whole(hidden)}
          </button>
        </div>
      )}
    </>
  )
}
