import type { ReactNode } from 'react'
import { api } from '../service/client.ts'
import { useLoad } from '../service/queries.ts'
import { Card } from '../ui/card.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { Offers } from './offers.tsx'

export function OtherShops({ series, id, gtin }: { series: string; id: string; gtin: string }): ReactNode {
  const query = useLoad(['product', series, gtin], (signal) =>
    api().call('listProducts', { path: { series }, query: { gtin }, signal }),
  )
  return (
    <Card title="Across shops" note="The records of this watch with the same GTIN.">
      <Loaded query={query}>
        {({ items: [product] }) =>
          product?.offers.some(({ recordId }) => recordId !== id) ? (
            <Offers series={series} product={product} currentId={id} />
          ) : (
            <p className="quiet">No other record is matched with it.</p>
          )
        }
      </Loaded>
    </Card>
  )
}
