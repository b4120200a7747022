import type { ReactNode } from 'react'
import { Heading } from '../ui/heading.tsx'

export function RecordScreen({ series }: { series: string; id: string }): ReactNode {
  return <Heading title={series} />
}
