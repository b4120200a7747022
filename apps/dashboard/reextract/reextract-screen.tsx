import type { ReactNode } from 'react'
import { Heading } from '../ui/heading.tsx'

export function ReextractScreen({ id }: { id: string }): ReactNode {
  return <Heading title={id} />
}
