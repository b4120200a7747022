import { stateEntries } from './assets.ts'
import { diceFor, repeated } from './dice.ts'
import type { Theme } from './theme.ts'
import { personName, title, words } from './words.ts'

/** What a page says on a day, counted from 0. */
export interface Product {
  name: string
  price: number
  /** Those of its reviews, in shops that name them. */
  authors: string[]
}

const REVIEWS = 9
const DAYS_PER_PRICE = 10
const DAYS_PER_RECOMMENDATION = 5

/** Rises by one every `days` days, on days that differ with the key. */
function periodOf(day: number, days: number, ...key: number[]): number {
  return Math.floor((day + diceFor('period', ...key).below(days)) / days)
}

export function productOf(host: number, item: number, day: number): Product {
  const dice = diceFor('product', host, item)
  const pounds = 5 + dice.below(400) + periodOf(day, DAYS_PER_PRICE, host, item)
  return {
    name: `${title(dice, 3)} ${host}-${item}`,
    price: (pounds * 100 + 95) / 100,
    authors: Array.from({ length: REVIEWS }, () => personName(dice)),
  }
}

function declarations({ profile, domain }: Theme, { name, price, authors }: Product, sku: string): string {
  const image = `https://cdn.${domain}/media/${sku}.jpg`
  const reviews = authors.map((author) => ({
    '@type': 'Review',
    author: { '@type': 'Person', name: author },
    reviewRating: { '@type': 'Rating', ratingValue: 4 },
  }))
  const data = {
    '@context': 'https://schema.org',
    '@type': 'Product',
    name,
    sku,
    image,
    offers: { '@type': 'Offer', price, priceCurrency: 'GBP', availability: 'https://schema.org/InStock' },
    ...(profile.hasReviewAuthors && { review: reviews }),
  }
  const openGraph = Object.entries({ type: 'product', title: name, image, site_name: domain })
    .map(([key, value]) => `<meta property="og:${key}" content="${value}">`)
    .join('')
  return (
    (profile.hasOpenGraph ? openGraph : '') +
    (profile.hasJsonLd ? `<script type="application/ld+json">${JSON.stringify(data)}</script>` : '')
  )
}

function buyBox({ profile }: Theme, { name, price }: Product, token: string): string {
  const marked = (attributes: string): string => (profile.hasMicrodata ? ` ${attributes}` : '')
  const former = profile.hasFormerPrice ? `<del class="old-price">£${(price + 20).toFixed(2)}</del>` : ''
  return (
    `<div class="product"${marked('itemscope itemtype="https://schema.org/Product"')}>` +
    `<h1${marked('itemprop="name"')}>${name}</h1>` +
    `<div class="price-box"${marked('itemprop="offers" itemscope itemtype="https://schema.org/Offer"')}>${former}` +
    `<span class="price"${marked(`itemprop="price" content="${price}"`)}>£${price}</span></div><p>In stock</p>` +
    `<form action="/basket" method="post"><input type="hidden" name="token" value="${token}">` +
    '<button>Add to basket</button></form><p class="delivery">Free delivery over £50</p></div>'
  )
}

function recommendation(
  { host, profile, domain, line }: Theme,
  item: number,
  day: number,
  at: number,
): string {
  const dice = diceFor(
    'recommendation',
    host,
    item,
    at,
    periodOf(day, DAYS_PER_RECOMMENDATION, host, item, at),
  )
  const [name, image] = [title(dice, 3), `https://cdn.${domain}/media/${dice.token(16)}`]
  const price = profile.hasPricedRecommendations
    ? `<span class="price">£${5 + dice.below(400)}.50</span>`
    : ''
  return (
    `${line}<div class="card" data-id="${dice.below(9_000_000)}">` +
    `<a class="card-link" href="/${name.toLowerCase().replaceAll(' ', '-')}">` +
    `${line}<img src="${image}.jpg" srcset="${image}.jpg?w=400 400w, ${image}.jpg?w=800 800w" alt="${name}" loading="lazy">` +
    `${line}<div class="card-body"><span class="card-title">${name}</span>${price}</div></a>${line}</div>`
  )
}

/** Each day has new tokens, and a new choice for a fifth of the recommendations. One price in ten changes. */
export function shopPage(theme: Theme, item: number, day: number): string {
  const { host, profile, domain } = theme
  const product = productOf(host, item, day)
  const [dice, today] = [diceFor('page', host, item), diceFor('day', host, item, day)]
  const [nonce, token] = [today.token(22), today.token(40)]
  const scripts = theme.scriptEnds.map((end) => `<script nonce="${nonce}"${end}`)
  const state =
    `{"requestId":"${today.token(32)}","renderedAt":${1_767_225_600 + day * 86_400 + today.below(3600)},` +
    `"catalogue":[${theme.state}],"page":[${stateEntries(dice, profile.stateKb / 2, domain)}]}`
  const review = (author: string): string =>
    `<div class="review"><span class="review-author">${author}</span><p>${theme.text(dice, 30)} ★★★★</p></div>`
  return [
    `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>${product.name} – Shop ${host}</title>`,
    `<meta name="description" content="${words(dice, 20)}"><meta name="csrf-token" content="${token}">`,
    declarations(theme, product, dice.token(10)),
    theme.styles,
    ...scripts.slice(0, scripts.length / 2),
    `</head><body>${theme.header}<main>${buyBox(theme, product, token)}`,
    `<section class="description">${repeated(5, () => `<p>${theme.text(dice, 40)}.</p>`)}</section>`,
    repeated(profile.panels / 2, () => theme.panel(dice)),
    profile.hasReviewAuthors ? product.authors.map(review).join('') : '',
    '<section class="related"><h2>You may also like</h2>',
    repeated(profile.recommendations, (at) => recommendation(theme, item, day, at)),
    `</section></main>${theme.footer}<script type="application/json" id="state">${state}</script>`,
    ...scripts.slice(scripts.length / 2),
    '</body></html>',
  ].join('')
}
