import type { ReactNode } from 'react'
import type { Series } from '../../client/index.ts'
import { useChoice, useParam } from '../shell/route.ts'
import { Chips } from '../ui/chips.tsx'
import { SearchBox } from '../ui/search-box.tsx'
import { useSettled } from '../ui/use-settled.ts'
import { searched } from './filters.ts'
import { ProductList } from './product-list.tsx'
import { RecordList } from './record-list.tsx'
import { gtinField } from './record-words.ts'
import './records.css'

const VIEWS = { list: 'List', shops: 'Across shops' }

export function WatchRecords({ series }: { series: Series }): ReactNode {
  const [view, setView] = useChoice('view', VIEWS)
  const [typed, setTyped] = useParam('search')
  const search = searched(useSettled(typed))
  const hasGtins = gtinField(series.fields) !== undefined
  const View = hasGtins && view === 'shops' ? ProductList : RecordList
  return (
    <section className="card flush records">
      {hasGtins && (
        <div className="views">
          <Chips label="View" value={view} options={VIEWS} onChange={setView} />
        </div>
      )}
      <SearchBox label="Search values or URLs" value={typed} onChange={setTyped} />
      <View series={series} search={search} />
    </section>
  )
}
