import type { ReactNode } from 'react'
import type { Offer, Product } from '../../client/index.ts'
import { Badge } from '../ui/badge.tsx'
import { recordLink } from '../watches/watch-links.ts'
import { counted } from '../words/numbers.ts'
import { cheapestWords } from './cheapest.ts'
import { FieldCell } from './values.tsx'

interface Props {
  series: string
  product: Product
  /** The record whose screen this is. */
  currentId?: string
}

function OfferTile({ series, product, currentId, offer }: Props & { offer: Offer }): ReactNode {
  const { recordId, host, price, currency, availability, missed } = offer
  const fields = { price, currency, availability }
  const cheapest = cheapestWords(offer, product.offers, product.offers.length === product.offerCount)
  return (
    <li className={cheapest ? 'cheapest' : undefined}>
      {recordId === currentId ? (
        <span className="quiet">{host} (this record)</span>
      ) : (
        <a href={recordLink(series, recordId)}>{host}</a>
      )}
      <div className={missed ? 'old' : undefined}>
        <p className="row">
          {price === null ? (
            'No price'
          ) : (
            <FieldCell field="price" fields={fields} others={product.offers.map((other) => other.price)} />
          )}
          {cheapest && <Badge tone="good">{cheapest}</Badge>}
          {missed && <Badge tone="warn">Not current</Badge>}
        </p>
        <p className="small">
          {availability ? (
            <FieldCell field="availability" fields={fields} />
          ) : (
            <span className="quiet">Stock not known</span>
          )}
        </p>
      </div>
    </li>
  )
}

/** A product's offers side by side. */
export function Offers(props: Props): ReactNode {
  const { offers, offerCount } = props.product
  const currencies = new Set(offers.filter(({ price }) => price !== null).map(({ currency }) => currency))
  return (
    <>
      <ul className="offers">
        {offers.map((offer) => (
          <OfferTile key={offer.recordId} {...props} offer={offer} />
        ))}
      </ul>
      {currencies.size > 1 && <p className="quiet small">Prices in different currencies are not compared.</p>}
      {offerCount > offers.length && (
        <p className="quiet small">And {counted(offerCount - offers.length, 'more offer')}.</p>
      )}
    </>
  )
}
