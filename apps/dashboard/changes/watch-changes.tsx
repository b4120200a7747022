import type { ReactNode } from 'react'
import type { Series } from '../../client/index.ts'

export function WatchChanges({ series }: { series: Series }): ReactNode {
  return <p>{series.series}</p>
}
