import type { Reason } from '../../jobs/outcomes.ts'
import type { Sql } from '../db/database.ts'
import { LAST_SEEN } from '../records/last-seen.ts'
import { listed, type Listing, type Placed, type Slice } from './listing.ts'
import { Parameters } from './parameters.ts'
import { hostIds } from './record-filter.ts'
import { whyMissed } from './record-misses.ts'
import { hasText } from './record-search.ts'
import { currencyIn, numberIn } from './record-trends.ts'

export const MOST_PRODUCTS = 100
export const MOST_OFFERS = 20

const BY_SHOPS_AND_CODE = /^\d{1,9} \d{14}$/

export interface Offer {
  recordId: string
  host: string
  name: string | null
  price: number | null
  currency: string | null
  availability: string | null
  missed: Reason<string> | null
}

export interface Product {
  gtin: string
  shops: number
  offerCount: number
  offers: Offer[]
}

export interface ProductFilter {
  /** The field that holds the code. */
  field: string
  gtin?: string
  search?: string
}

/** SQL for a code as 14 digits, or null. Shops that have no code often write zeros. A pattern would be slower. */
function asGtin(text: string): string {
  return `(select nullif(lpad(code, 14, '0'), repeat('0', 14)) collate "C"
    from (select translate(${text}, ' -', '') as code offset 0) given
    where octet_length(code) between 8 and 14 and ltrim(code, '0123456789') = '')`
}

/** A quick test that the record `r` may have the code, which saves parsing the others. */
function mayHaveCode(gtin: string, parameters: Parameters): string {
  const digits = gtin.replaceAll(/\D/g, '').replace(/^0+/, '')
  return `r.fields::text like ${parameters.add(`%${digits.replaceAll(/\d/g, '$&%')}`, 'text')}`
}

function offersSql(ids: string): string {
  return `select json_agg(json_build_object('recordId', r.id, 'host', h.host, 'name', left(offer.fields ->> 'name', 300),
        'price', price, 'currency', currency, 'availability', left(offer.fields ->> 'availability', 100),
        'missed', ${whyMissed(LAST_SEEN)}) order by price is null, currency, price, h.host, r.id)
    from (
      select id, parsed as fields, ${numberIn('parsed', `'price'`)} as price, ${currencyIn('parsed')} as currency
      from (select id, fields::jsonb as parsed from records where id = any (${ids}) offset 0) parsed
      order by price, id limit ${MOST_OFFERS}) offer
    join records r using (id) join series_hosts h on h.id = r.series_host_id`
}

/** One pass over the series gives both the slice and the count of records that it leaves out. */
async function readProducts(
  sql: Sql,
  series: string,
  { field, gtin, search }: ProductFilter,
  after: string | undefined,
  take: number,
): Promise<{ products: Placed<Product>[]; withoutGtin: number }> {
  const parameters = new Parameters()
  const tests = ['gtin is not null', '"isFound"']
  if (gtin !== undefined) tests.push(`gtin = ${asGtin(parameters.add(gtin, 'text'))}`)
  if (after) {
    const [shops, code] = after.split(' ')
    tests.push(`(-shops, gtin) > (-${parameters.add(shops, 'int')}, ${parameters.add(code, 'text')})`)
  }
  const { rows } = await sql.query<{ products: Placed<Product>[]; withoutGtin: number }>(
    `with grouped as (
       select ${asGtin(`r.fields ->> ${parameters.add(field, 'text')}`)} as gtin, array_agg(r.id) as ids,
         count(distinct h.host collate "C")::int as shops, count(*)::int as "offerCount",
         bool_or(${search === undefined ? 'true' : hasText(search, false, parameters)}) as "isFound"
       from records r join series_hosts h on h.id = r.series_host_id
       where r.series_host_id in (${hostIds(series, undefined, parameters)}) and r.state = 'present'
         and ${gtin === undefined ? 'true' : mayHaveCode(gtin, parameters)} group by 1)
     select coalesce((select "offerCount" from grouped where gtin is null), 0) as "withoutGtin",
       (select coalesce(json_agg(product order by shops desc, gtin), '[]') from (
         select gtin, shops, "offerCount", (${offersSql('slice.ids')}) as offers, shops || ' ' || gtin as position
         from (select * from grouped where ${tests.join(' and ')} order by shops desc, gtin limit ${take}) slice
       ) product) as products`,
    parameters.values,
  )
  return rows[0]!
}

/** Present records by their GTIN. The products that most shops have come first. */
export async function listProducts(
  sql: Sql,
  series: string,
  filter: ProductFilter,
  { limit = MOST_PRODUCTS, cursor }: Slice,
): Promise<Listing<Product> & { withoutGtin?: number }> {
  let withoutGtin = 0
  const slice = { limit: Math.min(limit, MOST_PRODUCTS), cursor }
  const listing = await listed(slice, BY_SHOPS_AND_CODE, async (after, take) => {
    const found = await readProducts(sql, series, filter, after, take)
    withoutGtin = found.withoutGtin
    return found.products
  })
  return { ...listing, withoutGtin: filter.gtin === undefined ? withoutGtin : undefined }
}
