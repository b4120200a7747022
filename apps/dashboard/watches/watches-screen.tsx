import type { ReactNode } from 'react'
import { Heading } from '../ui/heading.tsx'

export function WatchesScreen(): ReactNode {
  return <Heading title="Watches" />
}
