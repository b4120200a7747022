import type { ReactNode } from 'react'
import { Heading } from '../ui/heading.tsx'

export function ReportScreen(): ReactNode {
  return <Heading title="Report" />
}
