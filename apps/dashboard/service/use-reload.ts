import { useEffect, useRef } from 'react'
import { queries } from './queries.ts'

/** When a loaded value changes, loads again the queries whose key starts with `queryKey`. */
export function useReloadOnChange(value: string | undefined, queryKey: string[]): void {
  const seen = useRef(value)
  useEffect(() => {
    if (seen.current && seen.current !== value) void queries.invalidateQueries({ queryKey })
    seen.current = value
  })
}
