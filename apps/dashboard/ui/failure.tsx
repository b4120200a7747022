import type { ReactNode } from 'react'
import { errorWords } from '../words/errors.ts'
import { Notice } from './notice.tsx'

export function Failure({ error }: { error: Error | null }): ReactNode {
  if (!error) return null
  return (
    <Notice tone="bad" isAlert>
      {errorWords(error)}
    </Notice>
  )
}
