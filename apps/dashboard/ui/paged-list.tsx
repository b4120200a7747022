import type { ReactNode } from 'react'
import type { Paged } from '../service/use-paged.ts'
import { Loaded } from './loaded.tsx'

interface Props<Item> {
  paged: Paged<Item>
  empty: ReactNode
  children: (items: Item[]) => ReactNode
}

export function PagedList<Item>({ paged, empty, children }: Props<Item>): ReactNode {
  const { query, position, previous, next } = paged
  const hasSlices = previous !== undefined || next !== undefined
  return (
    <>
      <Loaded query={query}>
        {({ items }) => {
          if (items.length > 0) return children(items)
          return hasSlices ? <p className="empty quiet">Nothing in this part of the list.</p> : empty
        }}
      </Loaded>
      {hasSlices && (
        <div className="pager row apart">
          <span className="quiet small" role="status">
            Part {position}
          </span>
          {/* A disabled button would drop the keyboard's focus. */}
          <div className="row">
            <button type="button" className="button" aria-disabled={!previous} onClick={previous}>
              Previous
            </button>
            <button type="button" className="button" aria-disabled={!next} onClick={next}>
              Next
            </button>
          </div>
        </div>
      )}
    </>
  )
}
