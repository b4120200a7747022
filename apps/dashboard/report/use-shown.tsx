import { useReducer, type ReactNode } from 'react'
import { note, noted } from '../shell/visit.ts'

/** The first items of a list that came whole, and a button for more. Back keeps how many are shown. */
export function useShown<Item>(what: string, items: Item[], atATime: number): [Item[], ReactNode] {
  const [, redraw] = useReducer((turns: number) => turns + 1, 0)
  const name = `shown ${what}`
  const count = (noted(name) as number | undefined) ?? atATime
  function showMore(): void {
    note(name, count + atATime)
    redraw()
  }
  const more = items.length > count && (
    <button type="button" className="button" onClick={showMore}>
      Show more {what}
    </button>
  )
  return [items.slice(0, count), more]
}
