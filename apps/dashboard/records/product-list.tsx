import type { ReactNode } from 'react'
import type { Product, ProductList as Products, Series } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { usePaged } from '../service/use-paged.ts'
import { Empty } from '../ui/empty.tsx'
import { PagedList } from '../ui/paged-list.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { counted } from '../words/numbers.ts'
import { clipped } from '../words/urls.ts'
import { Offers } from './offers.tsx'
import { printedGtin } from './record-words.ts'

const PRODUCT: Column<Product> = {
  title: 'Product',
  kind: 'wide',
  cell: ({ gtin, shops, offers }) => (
    <div>
      <strong>{clipped(offers.find(({ name }) => name)?.name ?? 'No name', 100)}</strong>
      <p className="quiet small">
        GTIN {printedGtin(gtin)} · {counted(shops, 'shop')}
      </p>
    </div>
  ),
}

export function ProductList({
  series: { series },
  search,
}: {
  series: Series
  search: string | undefined
}): ReactNode {
  // Not polled, since each call reads the whole series.
  const paged = usePaged(
    ['products', series, search],
    (slice, signal) => api().call('listProducts', { path: { series }, query: { search, ...slice }, signal }),
    { keepsLast: true },
  )
  const { withoutGtin = 0 }: Partial<Products> = paged.query.data ?? {}
  const offers: Column<Product> = {
    title: 'Latest offers, by currency and price',
    cell: (product) => <Offers series={series} product={product} />,
  }
  const empty = (
    <Empty title={search ? 'No product matches' : 'No record has a GTIN'}>
      Products are matched across shops by their bar code: a GTIN, EAN, UPC or ISBN.
    </Empty>
  )
  return (
    <>
      {withoutGtin > 0 && (
        <p className="quiet small">
          {counted(withoutGtin, 'record has no GTIN and is', 'records have no GTIN and are')} left out.
        </p>
      )}
      <div className="found products" aria-busy={paged.query.isPlaceholderData}>
        <PagedList paged={paged} empty={empty}>
          {(rows) => (
            <Table label="Products" columns={[PRODUCT, offers]} rows={rows} keyOf={({ gtin }) => gtin} />
          )}
        </PagedList>
      </div>
    </>
  )
}
