import type { ReactNode } from 'react'
import { Heading } from '../ui/heading.tsx'

export function ChannelsScreen(): ReactNode {
  return <Heading title="Channels" />
}
