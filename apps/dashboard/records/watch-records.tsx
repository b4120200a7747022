import type { ReactNode } from 'react'
import type { Series } from '../../client/index.ts'

export function WatchRecords({ series }: { series: Series }): ReactNode {
  return <p>{series.series}</p>
}
