import { useRef, type ReactNode } from 'react'
import { Icon } from '../ui/icon.tsx'
import type { Bound } from './use-part.ts'

export interface RowProps<Row> extends Bound<Row> {
  /** Such as "Link 2". */
  title: string
  remove: ReactNode
}

interface Props<Row> extends Bound<Row[]> {
  noun: string
  /** The words on the button that adds a row. */
  adds: string
  fresh: () => Row
  children: (row: RowProps<Row>, index: number) => ReactNode
}

/** A list that rows are added to and removed from, with the focus kept in place. */
export function Rows<Row extends { id: string }>({
  value,
  onChange,
  noun,
  adds,
  fresh,
  children,
}: Props<Row>): ReactNode {
  const adder = useRef<HTMLButtonElement>(null)

  function add(): void {
    onChange([...value, fresh()])
    requestAnimationFrame(() =>
      adder.current?.parentElement?.previousElementSibling?.querySelector<HTMLElement>('.control')?.focus(),
    )
  }

  function remove(index: number): void {
    onChange(value.toSpliced(index, 1))
    adder.current?.focus()
  }

  return (
    <>
      {value.map((row, index) => {
        const title = `${noun} ${index + 1}`
        const button = (
          <button
            type="button"
            className="button plain"
            aria-label={`Remove ${title.toLowerCase()}`}
            onClick={() => remove(index)}
          >
            <Icon name="close" />
          </button>
        )
        const shown = children(
          { title, value: row, onChange: (next) => onChange(value.with(index, next)), remove: button },
          index,
        )
        return (
          shown && (
            <div key={row.id} role="group" aria-label={title}>
              {shown}
            </div>
          )
        )
      })}
      <div>
        <button type="button" ref={adder} className="button" onClick={add}>
          <Icon name="plus" />
          {adds}
        </button>
      </div>
    </>
  )
}
