import { judgePage } from '../../../../apps/core/reading/subject/judge.ts'
import { read } from '../pages.ts'

export const PRODUCT = { preset: 'product' }
export const POSTING = { preset: 'jobPosting' }

export const jsonLd = (data) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`

export const bare = (title, body, head = '') =>
  `<!doctype html><html><head><title>${title}</title>${head}</head><body>${body}</body></html>`

export const COOKIE_BANNER = `<div id="cookie-banner"><h2>We value your privacy</h2>
  <p>We use cookies to improve this site.</p><button>Accept all</button></div>`

const MENU = ['Garden', 'Tools', 'Lamps', 'Gifts']
  .map((name) => `<li><a href="/${name}">${name}</a>`)
  .join('')

/** Inside a site's whole template. */
export const framed = (title, main, head = '') =>
  bare(
    `${title} | Larch & Co`,
    `<header><h1 class="logo"><a href="/">Larch & Co</a></h1><p>Free delivery over £40</p><ul>${MENU}</ul></header>
    <div class="page">${main}</div>
    <div class="footer"><p>${'Larch & Co is a family firm. '.repeat(40)}</p><ul>${MENU}</ul></div>${COOKIE_BANNER}`,
    head,
  )

export const tiles = (...names) =>
  names
    .map(
      (name, index) => `<div class="card"><a href="/p/${name}"><img src="/${name}.jpg"></a>
        <h3><a href="/p/${name}">${name}</a></h3><span>£${index + 4}.50</span><button>Add to basket</button></div>`,
    )
    .join('')

export const SHELF = `<div class="grid">${tiles('Trowel', 'Dibber', 'Twine', 'Gloves')}</div>`

export const product = (name, more = '', sku) =>
  framed(
    name,
    `<h1>${name}</h1><p>£32.00</p>${more}<button>Add to basket</button><h2>You may also like</h2>${SHELF}`,
    sku ? jsonLd({ '@type': 'Product', name, sku }) : '',
  )

export const category = (name) => framed(name, `<h1>${name}</h1><p>4 products</p>${SHELF}`)

export const PROSE = `<p>${'This paragraph goes on about its subject for some time. '.repeat(12)}</p>`.repeat(
  3,
)

export const posting = (name, above = '', below = '') =>
  framed(name, `${above}<h1>${name}</h1>${below}${PROSE}`, jsonLd({ '@type': 'JobPosting', title: name }))

export const subjectOf = (html) => read(html).reading.subject

const absolute = (path) => new URL(path, 'https://shop.example').href

/** The verdict, or an unsure one's code. `last` is the page last seen, at `lastAt`. */
export function verdict(html, { from = '/garden/steel-spade', to = from, last, lastAt = from, rules } = {}) {
  const judgement = judgePage(
    absolute(from),
    { finalUrl: absolute(to), subject: subjectOf(html) },
    last === undefined ? null : { finalUrl: absolute(lastAt), subject: last && subjectOf(last) },
    rules,
  )
  return judgement.code ?? judgement.kind
}
