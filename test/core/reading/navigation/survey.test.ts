import { expect, test } from 'vitest'
import { surveyPage } from '../../../../apps/core/reading/threads/operations.ts'
import { pagerOf, received, submitted } from './pages.ts'

const surveyOf = (content: unknown, headers?: Record<string, string>) =>
  (surveyPage(received(content, headers), 'treadlight') as any).survey

const postback = (page: number) =>
  `<td><a href="javascript:__doPostBack('grid','Page$${page}')">${page}</a></td>`

test.each([
  ['<link rel=next href=/2>', true],
  ['<a class="page next" href=/2>›</a>', { link: 'a.next' }],
  ['<ul><li class=pager-next><a href=/2>more</a></li></ul>', { link: 'li.pager-next' }],
  [
    '<p><a class=page href=/2>2</a> <a class=page href=/2>Weiter »</a></p>',
    { link: 'a:contains("Weiter »")' },
  ],
  [
    '<p><a href=/news>Next steps</a></p><p class=pages><a href=/2>Next</a></p>',
    { link: 'p.pages a:contains("Next")' },
  ],
  ['<a href=/2><img alt="Next page"></a>', { link: 'img[alt="Next page"]' }],
  [
    '<button class=carousel-next>›</button><form><input type=submit name=p value=Siguiente></form>',
    { link: 'input[value="Siguiente"]' },
  ],
  [
    `<form><table><tr class=pgr><td><table><tr><td><span>1</span></td>${postback(2)}${postback(3)}</table></table></form>`,
    { link: 'tr.pgr' },
  ],
  [
    { count: 57, next: '/2', results: [] },
    { json: 'next', total: { json: 'count', type: 'number' } },
  ],
  [{ '@odata.nextLink': '/2' }, { json: '["@odata.nextLink"]' }],
  [{ _links: { next: { href: '/2' } } }, { json: '_links.next.href' }],
  [{ nextPageToken: 'abc' }, { json: 'nextPageToken', param: 'pageToken' }],
  [
    { data: { jobs: { pageInfo: { startCursor: 'a', endCursor: 'b' } } } },
    { json: 'data.jobs.pageInfo.endCursor', param: 'after' },
  ],
  [{ continue: { continue: '-||', sroffset: 10 } }, { json: 'continue.sroffset', param: 'sroffset' }],
])('suggests a pager that works for %j', (page, paginate) => {
  expect(surveyOf(page).pager.paginate).toEqual(paginate)
  expect(pagerOf(page, paginate as any).next.kind).toMatch(/link|form|cursor/)
})

test('suggests no pager where none leads on, and says when a job would not follow one', () => {
  for (const page of [
    '<a href=# class=next>Next</a>',
    '<a href=/shop class=nextdoor>Next day delivery</a>',
    { next: null },
  ]) {
    expect(surveyOf(page).pager).toBeNull()
  }
  expect(surveyOf('{"a": [', { 'content-type': 'application/json' }).pager).toBeNull()
  expect(surveyOf('<a rel=next href=/2>2</a>', { 'x-robots-tag': 'nofollow' }).pager).toMatchObject({
    isFollowed: false,
    note: expect.stringContaining('nofollow'),
  })
})

test('describes search forms in the words of a step, and leaves out the others', () => {
  const page = `<form action=/session><input name=user><input type=password name=p><button>Go</button></form>
    <form action=/cart/add><select name=size><option>S</select><button>Add</button></form>
    <form><input type=email name=e><button>Join</button></form>
    <form><input name=who><textarea name=words></textarea><button>Send</button></form>
    <form role=search action=//finder.example/><input name=q placeholder="Search this site"></form>
    <form method=post action="/cases;jsessionid=SECRET"><input type=hidden name=token value=SECRET>
      <label>Clerk: <select name=clerk><option value=1>clerk@court.example<option value=2>Any</select></label>
      Year <input name=year value=SECRET><input type=submit value=Show></form>`
  const { forms } = surveyOf(page)
  expect(forms).toMatchObject([
    {
      method: 'POST',
      action: 'https://court.example/cases',
      fields: [
        {
          name: 'clerk',
          type: 'select',
          label: 'Clerk',
          options: [{ value: '1' }, { value: '2', label: 'Any' }],
          optionCount: 2,
        },
        { name: 'year', type: 'text', label: 'Year', options: [] },
      ],
      buttons: [{ label: 'Show' }],
      refusal: null,
    },
    { fields: [{ name: 'q', label: 'Search this site' }], refusal: { code: 'form_refused' } },
  ])
  expect(JSON.stringify(forms)).not.toMatch(/SECRET|clerk@/)
  const step = { form: forms[0].form, click: forms[0].buttons[0].click, set: { year: 2020 } }
  expect(submitted(page, step).target.post.body).toBe('token=SECRET&clerk=1&year=2020')
})
