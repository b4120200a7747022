import { html, typed, withEtag } from '../../support/site.ts'

const ORIGIN = 'http://shop.example'
const PRICE = { css: '.price', type: 'number' }
const FIELDS = {
  price: PRICE,
  reviewer: '.review b',
  author: { schema: 'Product.review.author' },
  help: '.help',
  digits: { css: '.help', pattern: String.raw`(\d{4})$`, type: 'number' },
  map: { css: 'a.map', attr: 'href', type: 'url' },
  code: 'code',
}
const ROWS = { each: 'li', key: 'name', fields: { name: 'i', price: PRICE, note: 'u' } }

/** Has both what version 2 of the redaction removes and version 1 kept, and the reverse. */
function product(price: number, day: number) {
  const review = [{ author: 'Other Surname' }, { author: { '@type': 'Person', name: 'Given Surname' } }]
  const data = { '@type': 'Product', name: 'Kettle', sku: 'K1', offers: { price }, review }
  return html(
    `<h1>Kettle</h1><p class="price">${price}</p><p class="review"><b>Given Surname</b> likes it</p>
     <p class="help">Ask desk@shop.example or call us on 020 7946 0958</p><code>git@shop.example:kettle.git</code>
     <a class="map" href="http://map.example/?q=Pier+Road,+WA+98101-2009">Map</a><!-- day ${day} -->`,
    `<script type="application/ld+json">${JSON.stringify(data)}</script>`,
  )
}

const row = (name: string, price: number, note = '') =>
  `<li><i>${name}</i><b class="price">${price}</b><u>${note}</u></li>`

/** On the second day the pages called `cut` have a lower price, and the mug has moved from one listing to the other. */
export function shopOn(day: 1 | 2, edited = {}) {
  const price = day === 1 ? 40 : 35
  const mug = row('Mug', 6, 'Call 020 7946 0958')
  const table = (value: number) => typed('text/csv', `Name,GSM,Price\nDesk,5550142,${value}\n`)
  const pages = {
    same: product(40, day),
    cut: product(price, day),
    still: product(40, 1),
    plain: html('<p class="price">5</p>'),
    called: html('<p class="help">Call 020 7946 0958</p>'),
    rows: html(
      row('git@a.example:app.git', price) +
        row('git@b.example:app.git', 7) +
        row('Call 020 7946 0958', 8) +
        (day === 1 ? row('Old', 1) : row('New', 2)),
    ),
    first: html(row('Pan', 9) + (day === 2 ? mug : '')),
    second: html(row('Pot', 9) + (day === 1 ? mug : '')),
    links: html('<li><a href="plain">More</a><u>Call 020 7946 0958</u></li>'),
  }
  return (hit) => {
    const name = hit.path.split('/').at(-1)
    return name.endsWith('.csv')
      ? table(name === 'cut.csv' ? price : 40)
      : withEtag(hit, edited[name] ?? pages[name])
  }
}

/** The watches, each under a path of its own except `pages` and `fields`, which share their cache. */
export function watchesWith(snapshots: boolean) {
  const watch = (series: string, folder: string, names: string, options = {}) => ({
    series: `${series}-${snapshots}`,
    urls: names.split(' ').map((name) => `${ORIGIN}/${snapshots}/${folder}/${name}`),
    snapshots,
    ...options,
  })
  const follow = [{ each: 'li', css: 'a', carry: { note: 'u' } }]
  return {
    fields: watch('fields', 'a', 'cut same still plain called', { extract: { fields: FIELDS } }),
    pages: watch('pages', 'a', 'cut same still plain called cut.csv same.csv'),
    preset: watch('preset', 'b', 'cut same', { extract: { preset: 'product', fields: FIELDS } }),
    keyed: watch('keyed', 'c', 'rows', { extract: ROWS }),
    moved: watch('moved', 'd', 'first second', { extract: ROWS }),
    carried: watch('carried', 'e', 'links', {
      follow,
      extract: { include: ['*/plain'], fields: { price: PRICE } },
    }),
  }
}
