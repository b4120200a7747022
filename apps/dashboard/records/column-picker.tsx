import type { ReactNode } from 'react'
import { setParams } from '../shell/route.ts'
import { Checkbox } from '../ui/fields.tsx'

export function ColumnPicker({ all, shown }: { all: Map<string, string>; shown: string[] }): ReactNode {
  function choose(column: string, isShown: boolean): void {
    const columns = [...all.keys()].filter((id) => (id === column ? isShown : shown.includes(id)))
    // With the name in it, a choice of no other column is still a choice.
    setParams({ column: ['name', ...columns] })
  }
  return (
    <div className="row apart">
      <div className="row column-picker" role="group" aria-label="Columns to show">
        {[...all].map(([id, title]) => (
          <Checkbox
            key={id}
            label={title}
            checked={shown.includes(id)}
            onChange={(isShown) => choose(id, isShown)}
          />
        ))}
      </div>
      <button type="button" className="button" onClick={() => setParams({ column: [] })}>
        Reset
      </button>
    </div>
  )
}
