import type { ReactNode } from 'react'
import { Heading } from '../ui/heading.tsx'

export function ErasureScreen(): ReactNode {
  return <Heading title="Erasure" />
}
