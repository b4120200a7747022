import { useEffect, useRef } from 'react'
import { editorOf, type Editor } from '../ui/use-draft.ts'

export interface Bound<Value> {
  value: Value
  onChange: (value: Value) => void
}

/** An editor for a part of a draft. A change that comes late, as after a call, undoes nothing typed since. */
export function usePart<Part>({ value, onChange }: Bound<Part>): Editor<Part> {
  const latest = useRef({ value, onChange })
  useEffect(() => {
    latest.current = { value, onChange }
  })
  return editorOf(value, (changes) => {
    latest.current.value = { ...latest.current.value, ...changes }
    latest.current.onChange(latest.current.value)
  })
}
