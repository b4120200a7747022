import { describe, expect, it } from 'vitest'
import { extractRecords } from '../../../../apps/core/reading/extract/records.ts'
import { parseHtml } from '../../../../apps/core/reading/html/parse.ts'
import { block, extraction, fromHtml, fromJson } from './pages.ts'

const RULES = { preset: 'article' } as const
const ADDRESS = 'https://www.gazette.example/town/ferry'
const DATED = '<meta property="article:published_time" content="2025-03-04">'
const MENU = '<div><a href="/">Home</a> <a href="/town">Town</a> <a href="/sport">Sport</a></div>'
const HEADLINE = '<h1>The ferry is back</h1>'

/** A sentence that can be told by its first word. */
const sentence = (word) =>
  `${word} is what the harbour master spoke about on Monday, when the council met to hear how the winter had gone.`
const paragraphs = (...words) => words.map((word) => `<p>${sentence(word)}</p>`).join('')
const TEXT = paragraphs('One', 'Two', 'Three', 'Four')
const MARKDOWN = ['One', 'Two', 'Three', 'Four'].map(sentence).join('\n\n')
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join('')

function read(body, head = '', options = {}) {
  const { records, warnings } = extraction(`<head>${head}</head><body>${body}`, RULES, {
    url: ADDRESS,
    ...options,
  })
  return { ...records[0], warnings } as Record<string, any>
}

const story = (inside, after = '') =>
  read(
    `${MENU}<div>${HEADLINE}<div>${paragraphs('One', 'Two')}${inside}${paragraphs('Three', 'Four')}</div>${after}</div>`,
    DATED,
  )

const teaser = (at) =>
  `<div class="card"><h2><a href="/s/${at}">Story number ${at}</a></h2><time>2020-01-1${at}</time>${paragraphs('Teased')}</div>`

describe('a story', () => {
  it('gives the four fields, and the text without the menu or the headline', () => {
    const html = `<html lang="en-gb"><title>The ferry is back | Gazette</title>${DATED}${MENU}<div>${HEADLINE}${TEXT}</div>`
    expect(extraction(html, RULES)).toEqual({
      records: [
        { title: 'The ferry is back', published: '2025-03-04', language: 'en-GB', markdown: MARKDOWN },
      ],
      warnings: [],
    })
  })

  it.each([
    ['a named extra', `<div class="newsletterBox">${paragraphs('Join')}</div>`],
    ['a frame that is named as one', '<iframe class="ad" src="/buy"></iframe>'],
    ['an aside', `<aside>${paragraphs('Other')}</aside>`],
    ['text for screen readers', '<span class="sr-only">Opens a new window</span>'],
    ['the label of an advertisement', '<div>- Advertisement -</div>'],
    ['a pointer to another story', '<p>Read more: <a href="/x">Tides</a></p>'],
    [
      'a list of other stories',
      `<ul>${times(2, () => '<li><a href="/x">The bridge will be closed all through May</a>')}</ul>`,
    ],
  ])('leaves out %s in the text', (_, inside) => {
    expect(story(inside).markdown).toBe(MARKDOWN)
  })

  it.each([
    [
      'comments that are longer than it',
      `<div id="comments">${times(9, () => `<div class="comment">${TEXT}</div>`)}</div>`,
    ],
    ['unnamed teasers', `<div>${times(6, teaser)}</div>`],
    ['an unnamed note', `<div>${paragraphs('Biography')}</div>`],
  ])('leaves out %s after the text', (_, after) => {
    expect(story('', after).markdown).toBe(MARKDOWN)
  })

  it.each([
    [
      'a link to another site',
      '<p><a href="https://port.example/t">Kept timetable of all the summer sailings</a></p>',
    ],
    ['a quoted post', '<div class="social-embed"><blockquote>Kept words</blockquote></div>'],
    [
      'a name in a sentence',
      `<p>The harbour was planned by <span class="author">Kept</span> and built in a year.</p>`,
    ],
    ['a comment in code', '<pre><span class="comment">Kept</span></pre>'],
    ['a cell with a suspect class', '<table><tr><th>Who<tr><td><div class="author">Kept</div></table>'],
    ['a short list', '<ul><li>Kept<li>Salt</ul>'],
    ['a checklist', '<ul><li><label><input type=checkbox>Kept</label></ul>'],
    ['a list of files', '<ul><li><a href="/m.pdf">Kept minutes of the meeting in March</a></ul>'],
    [
      'a table of links with no header',
      `<table>${times(3, (at) => `<tr><td>${at}<td><a href="/p/${at}">Kept application for a longer pier</a>`)}</table>`,
    ],
    ["a table's caption", '<figure><table><tr><td>a<td>1<tr><td>b<td>2</table><figcaption>Kept</figure>'],
    [
      'a cell for screen readers',
      '<table><tr><th>A<th>B<tr><td>a<td><span class="sr-only">Kept</span></table>',
    ],
    ["a recipe's details", '<div class="recipe-meta">Kept for 3 days</div>'],
    ['a frame', '<iframe src="/map" title="Kept"></iframe>'],
    ['a video', '<video src="/launch.mp4" title="Kept">Your browser is too old</video>'],
  ])('keeps %s', (_, inside) => {
    expect(story(inside).markdown).toContain('Kept')
  })

  it.each([
    ['a table', '<div><table><tr><td>Adult<td>4.50<tr><td>Child<td>2</table></div>', '| Adult | 4.50 |'],
    ['a list', '<div><h2>Bring</h2><ul><li>2 eggs<li>Salt</ul></div>', '## Bring\n\n- 2 eggs\n- Salt'],
  ])('keeps %s beside the text', (_, facts, wanted) => {
    const text = `<div class="entry-content">${TEXT}</div>`
    for (const inside of [facts + text, text + facts])
      expect(read(`${MENU}<div>${HEADLINE}${inside}</div>`, DATED).markdown).toContain(wanted)
  })

  it('keeps all of a table that has the text in one cell', () => {
    const notice = `<table><tr><td>Reference<td>25/001<tr><td>Fee<td>120<tr><td>Proposal<td>${TEXT}</table>`
    expect(read(HEADLINE + notice, DATED).markdown).toContain('| Fee | 120 |')
  })

  it('keeps a figure in its first or last line', () => {
    const { markdown } = read(
      `${HEADLINE}<div><div>Closed 4-9 May</div>${TEXT}<div>Fare: €5</div></div>`,
      DATED,
    )
    expect(markdown).toBe(`Closed 4-9 May\n\n${MARKDOWN}\n\nFare: €5`)
  })

  it('keeps a picture without its caption', () => {
    const { markdown } = story('<figure><img src="/f.jpg" alt="Ferry"><div>Photo: Agency</div></figure>')
    expect(markdown).toContain('![Ferry](https://www.gazette.example/f.jpg)')
    expect(markdown).not.toContain('Agency')
  })

  it('drops stray lines and appeals at its ends', () => {
    const end = '<p>Follow us on Twitter.</p><h3>More from the town</h3>'
    expect(read(`${HEADLINE}<div><div>4 min</div>${TEXT}${end}</div>`, DATED).markdown).toBe(MARKDOWN)
  })

  it('joins the parts of a divided text', () => {
    const part = (text) => `<div class="row"><div class="text">${text}</div></div>`
    const { markdown } = read(
      `${HEADLINE}<div>${part(TEXT + TEXT)}<div class="ad">Buy</div>${part(paragraphs('Last'))}</div>`,
      DATED,
    )
    expect(markdown).toBe([MARKDOWN, MARKDOWN, sentence('Last')].join('\n\n'))
  })

  it('prefers the part that is named as its body', () => {
    const body = `${HEADLINE}<div><div itemprop="articleBody">${TEXT}</div><div>${paragraphs('A', 'B', 'C')}</div></div>`
    expect(read(body).markdown).toBe(MARKDOWN)
  })

  it('is not misled by the names of wrappers and widgets', () => {
    const widgets = ['One', 'Two', 'Three', 'Four'].map(
      (word) => `<div class="widget">${paragraphs(word)}</div>`,
    )
    const body = `${MENU}<form class="sidebar-layout">${HEADLINE}<div class="tag-social">${widgets.join('')}</div></form>`
    expect(read(body, DATED)).toMatchObject({ markdown: MARKDOWN, warnings: [] })
  })

  it('warns when the only text is in a part that is named as secondary', () => {
    const { markdown, warnings } = read(`${MENU}${MENU}${HEADLINE}<aside>${TEXT}${TEXT}</aside>`, DATED)
    expect([markdown, warnings.length]).toEqual([`${MARKDOWN}\n\n${MARKDOWN}`, 1])
  })

  it.each([
    ['Japanese', '港のフェリーは冬の修理を終えて、月曜日の朝から運航を再開した。'],
    ['Arabic', 'عادت العبارة إلى العمل صباح يوم الاثنين بعد انتهاء أعمال الصيانة الشتوية في الميناء.'],
  ])('reads %s', (_, line) => {
    const result = read(`${MENU}${HEADLINE}<div><p>${line}</p><p>${line}</p></div>`, DATED)
    expect(result).toMatchObject({ markdown: `${line}\n\n${line}`, warnings: [] })
  })

  it('reads text that has only line breaks, in a table for layout', () => {
    const body = `<table><tr><td>${MENU}<td>${sentence('One')}<br><br>${sentence('Two')}</table>`
    for (const head of [DATED, ''])
      expect(read(HEADLINE + body, head).markdown).toMatch(/^One .*Two .*gone\.$/s)
  })
})

describe('other pages', () => {
  const MANUAL = `${HEADLINE}<p>Short introduction.</p>
    <section id="comments"><h2 id="c">Comments<a class="headerlink" href="#c">¶</a></h2>${TEXT}${TEXT}</section>
    <section id="sharing"><h2 id="s">Sharing</h2><pre>sail --fast</pre><aside class="note">Mind the tide</aside>
    <table class="related"><tr><th>Flag<th>Knots<tr><td><a href="/fast">fast</a><td>9</table></section>
    <section id="see-also"><h2>See also</h2><ul><li><a href="/x">How to tie up a boat in a strong wind</a></ul></section>`

  it.each([
    ['undated', ''],
    ['dated', DATED],
  ])('keeps the code, tables, notes and links of a manual: %s', (_, head) => {
    const { markdown, warnings } = read(`${MENU}<div>${MANUAL}</div><footer>Imprint</footer>`, head)
    for (const kept of [
      'Short introduction',
      '## Comments\n',
      'sail --fast',
      'Mind the tide',
      '| Flag |',
      'tie up',
    ])
      expect(markdown).toContain(kept)
    expect(markdown).not.toMatch(/Home|Imprint|¶/)
    expect(warnings).toEqual([])
  })

  it("leaves out a wiki's edit links and table of contents", () => {
    const section = '<h2>History<span class="mw-editsection">[<a href="?edit">edit</a>]</span></h2>'
    const toc = '<div id="toc"><a href="#History">1 History</a></div>'
    expect(read(`${MENU}<main>${HEADLINE}${toc}${section}${TEXT}</main>`).markdown).toBe(
      `## History\n\n${MARKDOWN}`,
    )
  })

  it('keeps every post of a thread, however short', () => {
    const post = (text) => `<div class="post"><time>2025-03-04</time><div class="text">${text}</div></div>`
    const { markdown } = read(`${MENU}${HEADLINE}<div>${post(TEXT)}${post('Thanks, that worked')}</div>`)
    expect(markdown).toBe(['2025-03-04', MARKDOWN, '2025-03-04', 'Thanks, that worked'].join('\n\n'))
  })

  it('keeps the comments of a page that declares a discussion, or has nothing else', () => {
    const comments = times(3, (at) => `<div class="comment">${paragraphs(`Reply${at}`)}</div>`)
    const declared = read(
      `<main>${HEADLINE}${TEXT}${comments}</main>`,
      block({ '@type': 'DiscussionForumPosting' }),
    )
    expect(declared.markdown).toMatch(/^One.*Reply0.*Reply2/s)
    expect(read(`${HEADLINE}${comments}`).markdown).toMatch(/^Reply0.*Reply2/s)
  })

  it("keeps a product's price with its description", () => {
    const body = `${MENU}<div><div><h1>Kettle</h1><div>€24</div></div><div>${TEXT}</div></div>`
    expect(read(body, DATED + block({ '@type': 'Product' })).markdown).toBe(`€24\n\n${MARKDOWN}`)
  })

  it.each([
    [
      'teasers',
      `${paragraphs('Welcome')}<div>${times(6, teaser)}</div>`,
      /Story number 0.*Teased.*Story number 5/s,
    ],
    [
      'links',
      `<ul>${times(30, (at) => `<li><a href="/${at}">Chapter ${at}</a>`)}</ul>`,
      /Chapter 0.*Chapter 29/s,
    ],
    ['a few words', '<p>Closed today.</p>', /^Closed today\.$/],
  ])('gives a page of %s without its menus, and warns', (_, body, wanted) => {
    const { markdown, published, warnings } = read(`<nav>${MENU}</nav><h1>Town</h1>${body}`)
    expect(markdown).toMatch(wanted)
    expect(markdown).not.toContain('Sport')
    expect(published).toBeNull()
    expect(warnings).toEqual([{ code: 'unsure_value', message: expect.stringContaining('No main text') }])
  })

  it('gives a dated listing whole, or warns if its introduction is long', () => {
    const listing = (text) => read(`<main>${HEADLINE}${text}<div>${times(8, teaser)}</div></main>`, DATED)
    const short = listing(paragraphs('Welcome', 'Here'))
    expect([short.markdown, short.warnings.length]).toEqual([expect.stringContaining('Story number 7'), 1])
    expect(listing(TEXT).warnings).toMatchObject([{ message: expect.stringContaining('listing') }])
  })

  it('keeps the dates of a changelog, and takes none for its own', () => {
    const release = (at) => `<section><h2>1.${at}.0</h2><p class="date">2024-05-1${at}</p>${TEXT}</section>`
    expect(read(`<main><h1>Changes</h1>${times(3, release)}</main>`)).toMatchObject({
      published: null,
      markdown: expect.stringContaining('## 1.2.0\n\n2024-05-12'),
    })
  })

  it.each([
    '<div id="tools"><h2>Tools</h2><p>Kept</p></div>',
    '<div class="sidebar"><p>Kept</p></div>',
    '<dl class="metadata"><dt>Size<dd>Kept</dl>',
  ])('keeps %s in a manual', (part) => {
    expect(read(`<main>${HEADLINE}${TEXT}${part}</main>`).markdown).toContain('Kept')
  })

  it('gives the whole page rather than nothing', () => {
    const { markdown, warnings } = read(`${HEADLINE}<nav>${MENU}</nav>`)
    expect(markdown).toContain('Sport')
    expect(warnings[0].message).toContain('whole page')
  })

  it('reads a body that is hidden until a script has run', () => {
    expect(fromHtml('<body style="display:none"><p>Closed today.', RULES)[0].markdown).toBe('Closed today.')
  })

  it('says when a page shows no text', () => {
    const { markdown, warnings } = read('<div id="root"></div>')
    expect(markdown).toBeNull()
    expect(warnings[0].message).toContain('render')
  })

  it('gives all of a plain text, with no warning', () => {
    const { markdown, title, warnings } = read('<pre>First line\nSecond line</pre>')
    expect(markdown).toContain('First line\nSecond line')
    expect([title, warnings]).toEqual([null, []])
  })

  it('gives JSON as code, unless it describes an article', () => {
    const { records, warnings } = extractRecords(
      { kind: 'json', value: { a: 1 }, url: ADDRESS, language: null },
      RULES,
    )
    expect([records[0].markdown, warnings.length]).toEqual(['    {"a":1}', 1])
    const article = {
      '@type': 'Article',
      headline: 'Tides',
      datePublished: '2025-03-04',
      articleBody: 'High.',
    }
    expect(fromJson(article, RULES)).toEqual([
      { title: 'Tides', published: '2025-03-04', language: null, markdown: 'High.' },
    ])
  })

  it('reads each entry by itself', () => {
    const { records, warnings } = extraction(`<html lang="en">${DATED}${times(2, teaser)}`, {
      ...RULES,
      each: '.card',
    })
    expect(records).toMatchObject([
      {
        title: 'Story number 0',
        published: '2020-01-10',
        language: 'en',
        markdown: expect.stringContaining('Teased'),
      },
      { title: 'Story number 1', published: '2020-01-11' },
    ])
    expect(warnings).toEqual([])
  })

  it('reads very deep and very wide pages', () => {
    expect(read(`${HEADLINE}${'<div>'.repeat(2500)}${TEXT}`, DATED).markdown).toBe(MARKDOWN)
    expect(story('', `<div>${'<div><a href="/x">x</a></div>'.repeat(50_000)}</div>`).markdown).toBe(MARKDOWN)
  })

  it('leaves the tree as it was', () => {
    const html = `${MENU}${HEADLINE}<div>${TEXT}<aside>Other</aside></div>`
    const source = {
      kind: 'html',
      document: parseHtml(html),
      url: ADDRESS,
      baseUrl: ADDRESS,
      language: null,
    } as const
    extractRecords(source, RULES)
    const rules = { fields: { all: { css: 'body', type: 'markdown' } } } as const
    expect(extractRecords(source, rules).records).toEqual(fromHtml(html, rules, { url: ADDRESS }))
  })
})

describe('title', () => {
  it.each([
    [
      'the heading, not the logo',
      '<title>Tides - The Town Paper</title>',
      '<h1><a href="/">The Town Paper</a></h1><h2>Tides</h2>',
      'Tides',
    ],
    [
      'a heading worded differently',
      '<title>Ferry news for March</title>',
      '<h1>Afloat again</h1>',
      'Afloat again',
    ],
    [
      'the heading in <main>, not the site above it',
      '<title>Harbour Town Council - Tides</title>',
      '<h1>Harbour Town Council</h1><main><h2>Tides</h2>',
      'Tides',
    ],
    [
      'no section that repeats it',
      '<title>Tide tables</title>',
      `<div class="title">Tide tables</div><h1>3. How to read tide tables</h1>${'<h1>Other</h1>'.repeat(3)}`,
      'Tide tables',
    ],
    ['a power', '', '<h1>Past 2<sup>31</sup></h1>', 'Past 2^31'],
    ['no permalink sign', '<title>Tides</title>', '<h1>Tides<a href="#t">¶</a></h1>', 'Tides'],
    ['a sign that is part of it', '<title>Learn C#</title>', '<h1>Learn C#</h1>', 'Learn C#'],
    [
      'no declared site name',
      '<title>Daily Wave: Tides - a guide</title><meta property="og:site_name" content="Daily Wave">',
      '',
      'Tides - a guide',
    ],
    ['no host name', '<title>Gazette » Tides</title>', '', 'Tides'],
    ['no last part', '<title>High tides expected | Daily Wave</title>', '', 'High tides expected'],
    ["the site's name, if that is all", '<title>Gazette</title>', '', 'Gazette'],
  ])('has %s', (_, head, body, title) => {
    expect(read(body + TEXT, head).title).toBe(title)
  })
})

describe('published', () => {
  const article = (headline, datePublished) => ({ '@type': 'NewsArticle', headline, datePublished })

  it.each([
    [
      'structured data first',
      DATED + block({ ...article('x', '2025-03-01T10:00+01:00'), dateModified: '2025-04-01' }),
      '2025-03-01T09:00:00.000Z',
    ],
    [
      'the item with the headline',
      block([article('Other', '2020-01-01'), article('The ferry is back', '2025-03-04')]),
      '2025-03-04',
    ],
    ['no listed item', block([article('Other', '2020-01-01'), article('Another', '2020-01-02')]), null],
    ['no placeholder', block(article('x', '1970-01-01T00:00:00Z')), null],
    ['no modified date', '<meta property="article:modified_time" content="2025-04-01">', null],
  ])('takes %s', (_, head, published) => {
    expect(read(HEADLINE + TEXT, head).published).toBe(published)
  })

  it.each([
    ['<time datetime="2025-03-04">Tuesday</time>', '2025-03-04'],
    ['<p>By the editor, 4 March 2025</p>', '2025-03-04'],
    ['<p><span>4 March 2025</span><span>9:30</span></p>', '2025-03-04T09:30:00'],
    ['<p>Updated <time>2025-04-01</time></p><p>Published <time>2025-03-04</time></p>', '2025-03-04'],
    ['<p>Updated 1 April 2025, first published 4 March 2025</p>', '2025-03-04'],
    ['<p><time class="updated">2025-04-01</time></p>', null],
    ['<p>It sank on 4 March 1925.</p>', null],
    ['<p>4.2.10 Arrays</p>', null],
    ['<p>Deadline: 4 March 2025</p>', null],
    ['<p>Deadline: <time>2025-04-01</time></p>', null],
    ['<p>Closing date: 4 March 2025</p>', null],
    ['<p>Effective from 4 March 2025</p>', null],
    ['<p>Changes in version 3.1 (2025-04-01)</p>', null],
    ['<p>The vote is on <time>2025-04-01</time> in the town hall, and all may come.</p>', null],
    ['<dl><dt>Updated<dd>1 April 2025<dt>Published<dd>4 March 2025</dl>', '2025-03-04'],
    ['<h2>1 April 2025</h2><p>Calm</p><h2>4 March 2025</h2>', null],
    ['<h2>4 March 2025</h2>', '2025-03-04'],
    ['<div class="comment"><time>2025-04-01</time></div>', null],
    ['<aside><time>2025-04-01</time></aside>', null],
    [`${TEXT}${TEXT}<time>2025-04-01</time>`, null],
  ])('under the headline, reads %s as %s', (shown, published) => {
    expect(read(`<div>${HEADLINE}${shown}${TEXT}</div>`).published).toBe(published)
  })

  it("reads a date above the headline, but not one in the page's header", () => {
    expect(read(`<div><div>4 March 2025</div>${HEADLINE}${TEXT}</div>`).published).toBe('2025-03-04')
    expect(read(`<div><header>4 March 2025</header>${HEADLINE}${TEXT}</div>`).published).toBeNull()
  })
})

describe('language', () => {
  it.each([
    ['<html lang="pt_br">', null, 'pt-BR'],
    ['<html lang="tlh">', null, 'tlh'],
    ['<html lang="{{lang}}">', 'fr', 'fr'],
    ['<meta property="og:locale" content="nl_NL">', null, 'nl-NL'],
    ['<html>', null, null],
  ])("of %s with the header %s is %s, whatever the job's locale", (html, language, wanted) => {
    expect(fromHtml(html, { ...RULES, locale: 'de' }, { language })[0].language).toBe(wanted)
  })
})

it('a date under the text counts if it is named as the one of publication', () => {
  const text =
    '<p>The ferry ran on every day of the winter, although the estuary froze along both of its banks.</p>'.repeat(
      15,
    )
  const published = (footer) =>
    fromHtml(`<article><h1>Winter ferry</h1>${text}<footer>${footer}</footer></article>`, {
      preset: 'article',
    })[0].published
  expect(published('<time class="entry-date published" datetime="2025-03-04">4 March</time>')).toBe(
    '2025-03-04',
  )
  expect(published('<time datetime="2025-03-04">4 March</time>')).toBeNull()
  expect(
    published('<article><time class="published" datetime="2025-03-04">4 March</time></article>'),
  ).toBeNull()
})
