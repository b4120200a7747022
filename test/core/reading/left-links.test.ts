import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { queryChecker } from '../../../apps/core/reading/follow/growing-queries.ts'
import { sessionRemover } from '../../../apps/core/reading/subject/session-ids.ts'
import { readPage } from '../../../apps/core/reading/threads/operations.ts'
import { page, read, RULES } from './pages.ts'

const SITE = 'https://shop.example'

/** Why the page's one URL is left, or null if it is followed. */
function verdict(markup: string, follow: unknown = true) {
  const { links, left = {} } = read(markup, { follow }).reading
  expect(links.length + Object.keys(left).length).toBe(1)
  return Object.values(left)[0] ?? null
}
const link = (href: string, label = 'More', more = '') => `<a href="${href}" ${more}>${label}</a>`

describe('a link that would change something', () => {
  test.each([
    '/shop/?add-to-cart=11',
    '/?add_to_wishlist=4&_wpnonce=9a',
    '/cart/add?id=7',
    '/cart/?remove_item=a1f',
    '/basket.php?action=add&item=3',
    '/index.php?route=checkout/cart/add&product_id=3',
    '/index.php?option=com_users&task=user.logout',
    '/catalog/product_compare/add/product/5/',
    '/wishlist/index/add/product/5/',
    '/store/Cart-AddProduct?pid=7',
    '/AddToBasket.aspx?sku=7',
    '/lamp?do=productBox-addToCompare',
    '/compare?add=5',
    '/warenkorb/hinzuf%C3%BCgen/5',
    '/comments/12/delete',
    '/delete.php?id=3',
    '/ucp.php?mode=logout',
    '/posts/9/upvote',
    '/logout',
    '/catalog/?action=ADD2BASKET&id=12',
    '/compare/add_article/articleID/1',
    '/cart/39817:1',
    '/?action=addsubscription&t=4',
    '/news/unsubscribe?list=2',
  ])('is known by its URL, and no selector overrules that: %s', (href) => {
    expect([verdict(link(href)), verdict(link(href), ['a'])]).toEqual(['action', 'action'])
  })

  test('is left where a script would send it with another method', () => {
    expect(verdict(link('/posts/3', 'Bin it', 'data-method="delete"'), ['a'])).toBe('action')
  })

  test.each([
    link('/catalog/?action=BUY&id=12', 'Купить'),
    link('/?action=plugin-add-product&id=12'),
    link('/cart/clear'),
    link('/jobs/123/save', 'Save job'),
    link('/leistung/4711/abmelden'),
    link('/konto/abmelden', 'Abmelden'),
    link('/account/delete', 'Delete my account'),
    link('/poll.php?action=vote&id=2'),
    link('/vote/12/up'),
    link('/vote?id=12', '<img src="up.png">'),
    link('/like/12', '348'),
    link('/item/12/compare', 'Compare'),
    link('/wishlist/12', 'Add'),
    link('/p.php?id=7&k=2', 'Add to basket'),
    link('/p.php?id=7&k=2', 'In den Warenkorb'),
    link('/p.php?id=7&k=2', 'В корзину'),
    link('/p/7/x', '♡', 'aria-label="Add to wish list"'),
    link('/p/7/x', 'Want', 'class="btn add-to-wishlist"'),
    link('/x?id=7', 'Remove'),
    link('/x?id=7', 'Go', `onclick="return confirm('Sure?')"`),
  ])('is left on weaker signs, unless a selector picks it: %s', (markup) => {
    expect([verdict(markup), verdict(markup, ['a'])]).toEqual(['action', null])
  })

  test.each([
    link('/golf-carts/7', 'Golf carts'),
    link('/category/basket?page=2', 'Basket'),
    link('/cart', 'Cart'),
    link('/products/clear-bag', 'Clear bag'),
    link('/climate/change/comparison'),
    link('/watchlist/update/2026-03'),
    link('/case?id=7&delete=false'),
    link('/list?action=change_page&to=2'),
    link('/find?action=register&no=12'),
    link('/add-to-cart-buttons-explained/', 'Add to cart buttons explained'),
    link('/how-to-delete-a-layer?ref=2', 'How to delete a layer'),
    link('/wiki/Delete', 'Delete'),
    link('/index.php?title=Delete', 'Delete'),
    link('/docs/api/cart/add', 'add'),
    link('/2026/03/unsubscribe/', 'Unsubscribe'),
    link('/vote/113', 'Vote 113'),
    link('/rollcall?session=1&vote=00012', '12'),
    link('/votes/2026', 'Votes'),
    link('/compare/oak-vs-ash', 'Compare oak and ash'),
    link('/members?del=14', 'Fourteenth district'),
    link('/case?action=history&no=4', 'History'),
    link('/register?number=0412', 'Company 0412'),
    link('/orders?order=2026-17', 'Order 17'),
    link('/product/hoodie/', 'Add to cart'),
    link('/product/7', 'Hoodie') + link('/product/7', 'Add to cart'),
  ])('is not seen in a page that only has such words: %s', (markup) => {
    expect(verdict(markup)).toBeNull()
  })
})

describe('follow: true', () => {
  test.each([
    ['nofollow', link('/a', 'A', 'rel="noopener NoFollow"')],
    ['nofollow', link('/a', 'A', 'rel=sponsored')],
    ['nofollow', link('?colour=red&page=2', 'Red', 'rel=nofollow')],
    ['next_page', link('?page=2', '2', 'rel=nofollow')],
    ['next_page', link('/list/one/page/2/', '2', 'rel=nofollow')],
    ['next_page', link('/more', 'Next', 'rel="next nofollow"')],
    ['next_page', link('?p=2', '2', 'rel=nofollow')],
    ['next_page', link('?from=20&sort=name', 'Weiter', 'rel=nofollow')],
    ['nofollow', link('?size=42', '42', 'rel=nofollow')],
    ['form', link('/wp-login.php')],
    ['form', link('/account/sign-in?next=%2Flist')],
    ['form', link('?replytocom=5')],
    ['form', link('/posts/3/edit')],
    ['view', link('?sort=price&order=DESC&page=1')],
    ['view', link('?print=yes&sort=name')],
    ['view', link('?print=1')],
  ])('leaves as %s what a selector may still ask for: %s', (reason, markup) => {
    expect([verdict(markup), verdict(markup, ['a'])]).toEqual([reason, null])
  })

  test.each([
    link('/a', 'A', 'rel=nofollow') + link('/a'),
    link('?sort=name&page=2'),
    link('/list/two?sort=name'),
    link('?dir=minutes'),
    link('?c=M'),
    link('?page=1&sort_by=created&sort_order=DESC', '2'),
    '<iframe src="/board"></iframe>',
    '<frameset><frame src="menu.htm"></frameset>',
    '<frameset><noframes><a href="/plain">Plain</a></noframes></frameset>',
    '<meta http-equiv="refresh" content="5; url=/moved"><p>We have moved.',
  ])('follows %s', (markup) => {
    expect(verdict(markup)).toBeNull()
  })

  test("leaves the headings of a folder's listing", () => {
    const { reading } = readPage({ ...page(link('?C=M;O=A')), url: `${SITE}/pub/` }, RULES, {
      keepBody: false,
    })
    expect(reading.left).toEqual({ [`${SITE}/pub/?C=M;O=A`]: 'view' })
  })

  test('names files, endless paths, and all links of a page that says nofollow', () => {
    const markup = `<meta name="robots" content="nofollow">${['/a', '/a.pdf', '/up/up/up/up/'].map((one) => link(one)).join('')}`
    expect(read(markup).reading.left).toEqual({
      [`${SITE}/a`]: 'nofollow',
      [`${SITE}/a.pdf`]: 'file',
      [`${SITE}/up/up/up/up/`]: 'trap',
    })
  })

  test.each([
    ['MediaWiki 1.39', '/index.php/Delete', null],
    ['MediaWiki 1.39', '/index.php/Logout', null],
    ['MediaWiki 1.39', '/shop/cart/add?id=3', 'action'],
    ['MediaWiki 1.39', '/index.php?title=Category:Sea&pagefrom=M', null],
    ['MediaWiki 1.39', '/index.php?title=Ferry&action=history', 'view'],
    ['MediaWiki 1.39', '/index.php?title=Ferry&oldid=4', 'view'],
    ['MediaWiki 1.39', '/wiki/Sp%C3%A9cial:Pages_li%C3%A9es/Bac', 'view'],
    ['cgit v1.2', '/repo/tree/src/diff/a.c', null],
    ['cgit v1.2', '/repo/log/?ofs=50', null],
    ['cgit v1.2', '/repo/commit/?id=9f2c', null],
    ['cgit v1.2', '/repo/tree/src?id=9f2c', 'view'],
    ['cgit v1.2', '/repo/commit/a.c?id=9f2c', 'view'],
    ['cgit v1.2', '/repo/blame/a.c', 'view'],
  ])('keeps to the current pages of %s: %s', (generator, href, reason) => {
    expect(verdict(`<meta name="generator" content="${generator}">${link(href, 'Delete')}`)).toBe(reason)
  })
})

describe('a session id in a link', () => {
  const ID = '9f2c41d07be35a68c1d94e7f20ab6c53'
  const UUID = '9f2c41d0-7be3-4a68-81d9-4e7f20ab6c53'
  const OTHER = ID.replace('9f', '00')
  const cleaned = (paths: string[], asked = '/') => {
    const urls = paths.map((path) => SITE + path)
    return urls.map(sessionRemover(urls, SITE + asked, false)).map((url) => url.slice(SITE.length))
  }

  test.each([
    [`/a;jsessionid=${ID}.node2?x=1`, '/a?x=1'],
    ['/a?PHPSESSID=abc', '/a'],
    [`/viewtopic.php?t=4&sid=${ID}`, '/viewtopic.php?t=4'],
    ['/a.cfm?CFID=12&CFTOKEN=34&no=5', '/a.cfm?no=5'],
    ['/(S(lit3py55t21z5v55vlm25s55))/a.aspx', '/a.aspx'],
  ])('is dropped from %s', (path, bare) => {
    expect(cleaned([path])).toEqual([bare])
  })

  test('of an unusual form is dropped where many links have it', () => {
    expect(cleaned(['/a', '/b', '/c'].map((path) => `${path}?sid=${UUID}`))).toEqual(['/a', '/b', '/c'])
  })

  test.each([
    [['/bills?legislativeSessionId=2026'], '/'],
    [['/parcel?assessId=1200417'], '/'],
    [['/story?sid=41'], '/'],
    [[`/minutes?sessionId=${UUID}`], '/'],
    [['/a', '/b', '/c'].map((bill) => `${bill}?session_key=2026-regular-session`), '/'],
    [[`/talk?session=${ID}`, `/talk?session=${OTHER}`], '/'],
    [[`/talk/slides?session=${ID}`], `/talk?session=${ID}`],
  ])('is not seen in what names a thing: %s', (paths, asked) => {
    expect(cleaned(paths, asked)).toEqual(paths)
  })
})

describe('a query that grows', () => {
  /** The URLs that a crawl from /s would request, where `linksOn` gives each one's links. */
  function crawl(linksOn: (path: string) => string[]) {
    const growths = new Map<string, number | undefined>([['/s', undefined]])
    for (const [path, before] of growths) {
      expect(growths.size).toBeLessThan(2000)
      for (const { url, growth } of linksOn(path).map(queryChecker(path, before)))
        if (url && !growths.has(url)) growths.set(url, growth)
    }
    return [...growths.keys()]
  }
  const adding = (path: string, parameter: string) => `${path}${path.includes('?') ? '&' : '?'}${parameter}`

  test.each([
    ['a return address', (path, page) => `/s?page=${page}&from=${encodeURIComponent(path)}`],
    ['an added page number', (path, page) => adding(path, `page=${page}`)],
    [
      'a value escaped again',
      (path, page) => `/s?page=${page}&q=${encodeURIComponent(/q=(.*)/.exec(path)?.[1] ?? 'a b')}`,
    ],
  ])('by %s still reaches each page once', (_, linkTo) => {
    const paths = crawl((path) => [1, 2, 3, 4, 5].map((page) => linkTo(path, page)))
    expect(paths.map((path) => /page=(\d)/.exec(path)?.[1])).toEqual([undefined, '1', '2', '3', '4', '5'])
  })

  test('by filters stops at three values of one', () => {
    const paths = crawl((path) => ['a', 'b', 'c', 'd', 'e'].map((value) => adding(path, `f=${value}`)))
    expect(Math.max(...paths.map((path) => path.split('f=').length - 1))).toBe(3)
  })

  test('in any other way is cut off', () => {
    fc.assert(
      fc.property(fc.stringMatching(/^[a-z&;=,%25]{1,12}$/), (added) => {
        expect(crawl((path) => [path === '/s' ? '/s?a=1' : path + added]).length).toBeLessThan(25)
      }),
      { seed: 14, numRuns: 300 },
    )
  })

  test('is not seen in a pager, in a long list of ids, or in a search that is narrowed', () => {
    const terms = '/s?f=name&op=eq&v=a&f=year&op=eq&v=2'
    expect(queryChecker('/s?f=name&op=eq&v=a')(terms).url).toBe(terms)
    const ids = '/s?id=1&id=2&id=3&id=4&id=5'
    expect(queryChecker(ids)(`${ids}&page=2`).url).toBe(`${ids}&page=2`)
    expect(queryChecker('/?lang=en')(ids).url).toBe(ids)
    const pages = crawl((path) => [`/s?page=${Math.min(Number(path.split('=')[1] ?? 1) + 1, 1200)}`])
    expect(pages).toHaveLength(1200)
    const steps = ['state=tx', 'county=bell', 'year=2026', 'type=deed', 'book=4', 'leaf=17']
    expect(
      crawl((path) =>
        steps
          .filter((step) => !path.includes(step))
          .slice(0, 1)
          .map((step) => adding(path, step)),
      ),
    ).toHaveLength(7)
  })
})
