import { randomFrom } from './random.ts'

/** The load site's pages: about 58 KB and 1,600 elements each, like a plain shop's product page. */

const TILES = 228
const VARIANTS = 48
export const ROWS_PER_LISTING = 100

const random = randomFrom(1)
const WORDS = Array.from({ length: 2500 }, () =>
  Array.from({ length: 3 + (random() % 7) }, () => String.fromCharCode(97 + (random() % 26))).join(''),
)

function words(count: number): string {
  return Array.from({ length: count }, () => WORDS[random() % WORDS.length]).join(' ')
}

function tile(): string {
  const stars = random() % 5
  return (
    `<article class="tile t${stars}"><img src="/img/${random() % 9999}.webp" alt=""><h2>${words(1)}</h2>` +
    `<p class="text">${words(13)}</p><dl><dt>stars</dt><dd><em>${stars}</em></dd></dl></article>\n`
  )
}

const SHELVES = Array.from({ length: VARIANTS }, () =>
  Buffer.from(`${Array.from({ length: TILES }, tile).join('')}</main></body></html>`),
)

export function priceOf(host: number, item: number): number {
  return 5.25 + ((host * 17 + item * 13) % 700)
}

/** Each page links to the first few and to five more, so that a crawl meets both known and new links. */
export function productPage(host: number, item: number, items: number): Buffer {
  const related = [0, 1, 2, ...[1, 2, 3, 4, 5].map((step) => item * 5 + step)].filter((id) => id < items)
  const name = `Product ${host}/${item}`
  const data = {
    '@context': 'https://schema.org',
    '@type': 'Product',
    name,
    offers: { price: priceOf(host, item) },
  }
  const top =
    `<!doctype html><html lang="en"><head><title>${name}</title>` +
    `<script type="application/ld+json">${JSON.stringify(data)}</script></head><body><header><a href="/basket">Basket</a>` +
    `${related.map((id) => `<a href="/product/${id}">More</a>`).join('')}</header><main><h1>${name}</h1>`
  return Buffer.concat([Buffer.from(top), SHELVES[(host * 5 + item) % VARIANTS] ?? Buffer.alloc(0)])
}

export function listingPage(host: number, page: number): Buffer {
  const rows = Array.from({ length: ROWS_PER_LISTING }, (_, row) => {
    const item = page * ROWS_PER_LISTING + row
    return `<li><a href="/product/${item}">Product ${host}/${item}</a><b>${priceOf(host, item)}</b></li>`
  })
  return Buffer.from(`<!doctype html><title>Listing</title><ul>${rows.join('')}</ul>`)
}
