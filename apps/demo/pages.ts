import { POSTINGS, dealOn, productsOn, type Posting, type Product } from './catalogue.ts'
import { HTML, htmlDocument } from './site.ts'

export interface Resource {
  type: string
  body: string
}

const PER_LISTING = 4
const EUROS = new Intl.NumberFormat('en-IE', { style: 'currency', currency: 'EUR' })

function page(title: string, main: string, data?: object): Resource {
  const json = JSON.stringify({ '@context': 'https://schema.org', ...data })
  const head = data ? `<script type="application/ld+json">${json}</script>` : ''
  const body = `<nav><a href="/">Practice Shop</a> · <a href="/garden">Garden</a> · <a href="/outlet">Outlet</a> · <a href="/deal">Deal of the day</a> · <a href="/careers">Careers</a> · <a href="/basket">Basket</a></nav>
<main>
<h1>${title}</h1>
${main}
</main>
<footer><form method="post" action="/next-day"><button>Move the shop on a day</button></form></footer>`
  return { type: HTML, body: htmlDocument(`${title} | Practice Shop`, body, head) }
}

function priceTag({ price, was }: Product): string {
  const struck = was === undefined ? '' : `<del>${EUROS.format(was)}</del> `
  return `<span class="price">${struck}${EUROS.format(price)}</span>`
}

function stockOf({ isInStock }: Product): string {
  return isInStock ? 'In stock' : 'Out of stock'
}

function productList(products: Product[]): string {
  const items = products.map(
    (product) => `<li class="product" data-sku="${product.sku}">
<a href="/products/${product.slug}">${product.name}</a> ${priceTag(product)} <span class="stock">${stockOf(product)}</span>
</li>`,
  )
  return `<ul>\n${items.join('\n')}\n</ul>`
}

function listingPage(products: Product[], number: number): Resource {
  const list = productList(products.slice((number - 1) * PER_LISTING, number * PER_LISTING))
  const hasNext = number * PER_LISTING < products.length
  const next = hasNext ? `<a rel="next" href="/?page=${number + 1}">Next page</a>` : ''
  return page('Kitchenware', `${list}\n${next}`)
}

function productPage(product: Product): Resource {
  const { name, sku, price, isInStock } = product
  const availability = `https://schema.org/${isInStock ? 'InStock' : 'OutOfStock'}`
  const offers = { '@type': 'Offer', price: price.toFixed(2), priceCurrency: 'EUR', availability }
  const main = `<p>${priceTag(product)}</p>
<p class="stock">${stockOf(product)}</p>
<p>SKU: ${sku}</p>
<p><a href="/basket">Add to basket</a></p>`
  return page(name, main, product.hasJsonLd ? { '@type': 'Product', name, sku, offers } : undefined)
}

function careersPage(): Resource {
  const items = POSTINGS.map(
    ({ slug, title }) => `<li class="posting"><a href="/careers/${slug}">${title}</a></li>`,
  )
  return page('Careers', `<ul>\n${items.join('\n')}\n</ul>`)
}

function postingPage({ title, salary, email, phone }: Posting): Resource {
  const description = `The Practice Shop is looking for a ${title.toLowerCase()}.`
  const main = `<p>${description} The salary is ${EUROS.format(salary)} a year.</p>
<p class="contact">Write to <a href="mailto:${email}">${email}</a> or call ${phone}.</p>`
  return page(title, main, {
    '@type': 'JobPosting',
    title,
    description,
    datePosted: '2026-03-02',
    employmentType: 'FULL_TIME',
    hiringOrganization: { '@type': 'Organization', name: 'Practice Shop' },
    baseSalary: { '@type': 'MonetaryAmount', currency: 'EUR', value: { value: salary, unitText: 'YEAR' } },
    applicationContact: { '@type': 'Person', name: 'Given Surname', email },
  })
}

function dealPage(name: string): Resource {
  const main = `<p id="deal">Loading the price…</p>
<script>
fetch('/deal.json').then((answer) => answer.json()).then(({ price }) => {
  document.querySelector('#deal').innerHTML = '<span class="price">€' + price.toFixed(2) + '</span>'
})
</script>`
  return page(name, main)
}

function robotsTxt(origin: string): Resource {
  const lines = [
    'User-agent: *',
    'Disallow: /basket',
    'Disallow: /next-day',
    `Sitemap: ${origin}/sitemap.xml`,
  ]
  return { type: 'text/plain', body: `${lines.join('\n')}\n` }
}

/** Like many a sitemap it lags behind the shop, and still names the products of the first day. */
function sitemap(origin: string): Resource {
  const entries = productsOn(1, 'kitchen').map(
    ({ slug }) => `<url><loc>${origin}/products/${slug}</loc></url>`,
  )
  const body = `<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
${entries.join('\n')}
</urlset>
`
  return { type: 'application/xml', body }
}

/** Everything that the shop serves on a day, by path and query. */
export function resourcesOn(day: number, origin: string): Map<string, Resource> {
  const products = productsOn(day, 'kitchen')
  const garden = productsOn(day, 'garden')
  const deal = dealOn(day)
  const resources = new Map([
    ['/', listingPage(products, 1)],
    ['/garden', page('Garden', productList(garden))],
    ['/outlet', page('Down for maintenance', '<p>We will be back soon.</p>')],
    ['/robots.txt', robotsTxt(origin)],
    ['/sitemap.xml', sitemap(origin)],
    ['/basket', page('Basket', '<p>Your basket is empty.</p>')],
    ['/careers', careersPage()],
    ['/deal', dealPage(deal.name)],
    ['/deal.json', { type: 'application/json', body: JSON.stringify(deal) }],
  ])
  for (let number = 1; number <= Math.ceil(products.length / PER_LISTING); number++) {
    resources.set(`/?page=${number}`, listingPage(products, number))
  }
  for (const product of [...products, ...garden]) {
    resources.set(`/products/${product.slug}`, productPage(product))
  }
  for (const posting of POSTINGS) resources.set(`/careers/${posting.slug}`, postingPage(posting))
  return resources
}
