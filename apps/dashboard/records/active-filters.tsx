import type { MouseEvent, ReactNode } from 'react'
import { setParams } from '../shell/route.ts'
import { Icon } from '../ui/icon.tsx'
import { clipped } from '../words/urls.ts'
import { conditionWords, type Filters } from './filters.ts'
import { hostTitle } from './record-words.ts'

function Pill({ words, onRemove }: { words: string; onRemove: () => void }): ReactNode {
  function remove({ currentTarget }: MouseEvent): void {
    // The button is about to go, and the keyboard's place with it.
    currentTarget.closest('section')?.querySelector<HTMLElement>('.panel-buttons button')?.focus()
    onRemove()
  }
  return (
    <button type="button" className="pill" onClick={remove}>
      <span className="unseen">Remove filter: </span>
      {clipped(words, 80)}
      <Icon name="close" />
    </button>
  )
}

export function ActiveFilters({
  filters: { host, where },
  fields,
}: {
  filters: Filters
  fields: string[]
}): ReactNode {
  if (!host && where.length === 0) return null
  return (
    <div className="row">
      {host && <Pill words={`${hostTitle(fields)} is ${host}`} onRemove={() => setParams({ host: '' })} />}
      {where.map((condition) => (
        <Pill
          key={condition}
          words={conditionWords(condition, fields)}
          onRemove={() => setParams({ where: where.filter((other) => other !== condition) })}
        />
      ))}
    </div>
  )
}
