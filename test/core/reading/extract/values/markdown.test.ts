import { escapeUTF8 } from 'entities'
import fc from 'fast-check'
import { micromark } from 'micromark'
import { gfm, gfmHtml } from 'micromark-extension-gfm'
import { describe, expect, test } from 'vitest'
import { toMarkdown } from '../../../../../apps/core/reading/extract/values/markdown.ts'
import { allElements, elementsNamed, parseHtml } from '../../../../../apps/core/reading/html/parse.ts'
import { selectAll, selectOne } from '../../../../../apps/core/reading/html/select.ts'
import { visibleText } from '../../../../../apps/core/reading/html/text.ts'
import { extraction } from '../pages.ts'

const SITE = 'https://a.example'

function convert(html, { root = 'main', omit = '' } = {}) {
  const document = parseHtml(`<!doctype html><main>${html}</main>`)
  const warnings = []
  const page = { baseUrl: `${SITE}/`, warn: (warning) => warnings.push(warning) }
  const omitted = omit ? new Set(selectAll(omit, document)) : undefined
  return { markdown: toMarkdown(selectOne(root, document), page, omitted), warnings }
}

const rendered = (markdown) =>
  parseHtml(
    micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] }),
  )

const converts = (cases) =>
  test.each(cases)('%s', (html, markdown) => expect(convert(html)).toEqual({ markdown, warnings: [] }))

const table = (header, ...rows) =>
  [header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n')

describe('code', () => {
  converts([
    ['<pre>\n\n  a_b *c*\n\n# d\n</pre>', '```\n  a_b *c*\n\n# d\n```'],
    ['<pre>a<br><br>b&nbsp;c</pre>', '```\na\n\nb c\n```'],
    ['<pre><div>a</div><div><br></div><div>b</div>\n<div>c</div></pre>', '```\na\n\nb\nc\n```'],
    ['<pre>````\na</pre>', '`````\n````\na\n`````'],
    ['<pre><code class="hljs lang-C++">a</code><button>Copy</button></pre>', '```c++\na\n```'],
    ['<pre class="brush: php; gutter: true">a</pre>', '```php\na\n```'],
    ['<pre data-lang="toml">a</pre>', '```toml\na\n```'],
    ['<div class="highlight-ruby"><div class="highlight"><pre>a</pre></div></div>', '```ruby\na\n```'],
    ['<div class="highlight-none"><pre>a</pre></div>', '```\na\n```'],
    ['<div class="lang-de"><pre>a</pre></div>', '```\na\n```'],
    ['<div class="language-de"><div><div><pre>a</pre></div></div></div>', '```\na\n```'],
    ['<pre><span class="linenos">1 </span>a\n<span class="linenos">2 </span>7</pre>', '```\na\n7\n```'],
    ['<pre><code class="line-numbers">1\n2</code></pre>', '```\n1\n2\n```'],
    [
      '<table><tr><td class="linenos"><pre>1\n2</pre><td class="code"><pre>a\nb</pre></table>',
      '```\na\nb\n```',
    ],
    ['<code style="white-space: pre">a\n b</code>', '```\na\n b\n```'],
    ['<ol><li>Run<pre>a\n\nb</pre></ol>', '1. Run\n\n   ```\n   a\n\n   b\n   ```'],
    ['<blockquote><pre>a\nb</pre></blockquote>', '> ```\n> a\n> b\n> ```'],
    ['<kbd>Alt</kbd><kbd>x</kbd> <samp>a <var>b</var></samp> <tt>`c`</tt>', '`Alt` `x` `a b` `` `c` ``'],
    ['<code><a href="/f">f()</a></code>', `[\`f()\`](${SITE}/f)`],
  ])
})

describe('raised and lowered text', () => {
  converts([
    ['10<sup>12</sup> and CO<sub>2</sub>', '10<sup>12</sup> and CO<sub>2</sub>'],
    ['2<sup>2<sup>n</sup></sup>', '2<sup>2<sup>n</sup></sup>'],
    ['5<span style="vertical-align: super">3</span>', '5<sup>3</sup>'],
    ['the 3<sup>rd</sup> Acme<sup>®</sup>, x<sup>th</sup>', 'the 3rd Acme®, x<sup>th</sup>'],
    ['$40<sup><a href="#n">12</a></sup>', `$40<sup>[12](${SITE}/#n)</sup>`],
    ['<sup>£</sup>1,200<sup>50</sup>', '£1,200.50'],
    ['1.200<sup>50</sup> €', '1.200,50 €'],
    ['$7<sup>.25</sup>', '$7.25'],
    ['<span>$</span><span>7</span><span>25</span>', '$7.25'],
    ['<pre>2<sup>8</sup> 2<sup>n</sup>1</pre>', '```\n2^8 2^(n)1\n```'],
  ])
})

describe('formulas', () => {
  const tex = '<semantics><mi>x</mi><annotation encoding="application/x-tex">x_1</annotation></semantics>'
  converts([
    ['<math alttext="a<b"><mi>a</mi></math>', '$`a<b`$'],
    [`<span><math>${tex}</math></span><span class="katex-html">x1</span>`, '$`x_1`$'],
    [`<math display="block">${tex}</math>`, '```math\nx_1\n```'],
    ['<script type="math/tex">\\pi</script>', '$`\\pi`$'],
    ['<math><msubsup><mi>x</mi><mn>1</mn><mn>2</mn></msubsup></math>', 'x<sub>1</sub><sup>2</sup>'],
    ['<math><mfrac><mn>1</mn><mrow><mi>n</mi><mo>+</mo><mn>2</mn></mrow></mfrac></math>', '(1/(n+2))'],
    ['<math><msqrt><mn>2</mn></msqrt></math>', '√(2)'],
  ])
})

describe('tables', () => {
  const head = '<tr><th>A<th>B'
  converts([
    [`<table>${head}<tr><td rowspan=0>x<td>1<tr><td>2</table>`, table(['A', 'B'], ['x', 1], ['x', 2])],
    [`<table>${head}<th>C<tr><td colspan=2>x<td>1</table>`, table(['A', 'B', 'C'], ['x', 'x', 1])],
    [`<table>${head}<tr><td colspan=999999>Note</table>`, table(['A', 'B'], ['Note', ''])],
    [
      '<table><tr><th rowspan=2>A<th colspan=2>Size<tr><th>W<th>H<tr><td>x<td>1<td>2</table>',
      table(['A', 'Size<br>W', 'Size<br>H'], ['x', 1, 2]),
    ],
    [
      '<table><thead><tr><th rowspan=5>A<th>B<tfoot><tr><td>Sum<td>1<tbody><tr><td>x<td>1</table>',
      table(['A', 'B'], ['x', 1], ['Sum', 1]),
    ],
    [`<table><caption>Fees</caption>${head}</table>`, `Fees\n\n${table(['A', 'B'])}`],
    [`<table><tr><th colspan=2>Fees${head}</table>`, `Fees\n\n${table(['A', 'B'])}`],
    ['<table><tr><th>Age<td>7<tr><th>Kind<td>Cat</table>', table(['', ''], ['Age', 7], ['Kind', 'Cat'])],
    ['<table><tr><td><b>A</b><td><b>B</b><tr><td>1<td>2</table>', table(['**A**', '**B**'], [1, 2])],
    ['<table><tr><td><th>B<tr><th>x<td>1<td>2</table>', table(['', 'B', ''], ['x', 1, 2])],
    [
      `<table>${head}<tr><td><code>a|b</code><td><p>c</p>d<br>e</table>`,
      table(['A', 'B'], ['`a\\|b`', 'c<br>d<br>e']),
    ],
    [
      `<table>${head}<tr><td><pre>a</pre><td><input type=checkbox checked></table>`,
      table(['A', 'B'], ['`a`', '[x]']),
    ],
    ['<table><tr><td><a href="/">Home</a><td><h1>T</h1><p>a</table>', `[Home](${SITE}/)\n\n# T\n\na`],
    [`<table><tr><td>Menu<td><table>${head}</table></table>`, `Menu\n\n${table(['A', 'B'])}`],
    ['<table><tr><td><img src="/a.png"><td>b</table>', `![](${SITE}/a.png)\n\nb`],
    ['<table role=presentation><tr><td>a<td>b</table>', 'a\n\nb'],
    ['<table><tr><th>A<tr><td><pre>a\nb</pre></table>', 'A\n\n```\na\nb\n```'],
  ])

  test.each([
    ['<ul><li>a<li>b</ul>', '- a<br>- b'],
    ['<pre>a\n  b</pre>', '`a`<br>`  b`'],
    ['<table><tr><td>1<td>2<tr><td>3<td>4</table>', '1 \\| 2<br>3 \\| 4'],
  ])('a cell with %s is flattened, with a warning', (html, cell) => {
    const { markdown, warnings } = convert(`<table>${head}<tr><td>x<td>${html}</table>`)
    expect(markdown).toBe(table(['A', 'B'], ['x', cell]))
    expect(warnings).toEqual([{ code: 'cut_value', message: expect.stringContaining('table cell') }])
  })

  test.each(['<h3>a</h3><p>b', '<pre>a\nb</pre>', '<table><tr><td>a<td>b</table>'])(
    'rows of data with no header keep their columns beside a cell with %s',
    (html) => {
      const { markdown } = convert(`<table>${'<tr><td>x<td><td>1'.repeat(3)}<tr><td>y<td>${html}<td></table>`)
      expect(markdown).toContain('| x |  | 1 |')
    },
  )

  test('a table that may be either data or layout is warned of', () => {
    const { warnings } = convert('<table role=presentation><tr><td>a<td>1<tr><td>b<td>2</table>')
    expect(warnings).toMatchObject([{ message: expect.stringContaining('taken for layout') }])
  })

  converts([
    [
      `<table>${head}<tr><td style="visibility:hidden">x<td>1<tr><td>y<td>2</table>`,
      table(['A', 'B'], ['', 1], ['y', 2]),
    ],
    [`<table>${head}<tr><td class=line-number>10<td class=code>x</table>`, table(['A', 'B'], [10, 'x'])],
    ['<table><tr><td class=lineno>10<td class=postcode>x</table>', table(['', ''], [10, 'x'])],
    [
      `<table>${head}<tr><td><svg><title>Yes</title></svg><td><i role=img aria-label="4 stars"></i></table>`,
      table(['A', 'B'], ['Yes', '4 stars']),
    ],
  ])

  test('spans cannot make the Markdown much longer than the page', () => {
    const wide = `<table><tr>${'<td rowspan=0>a'.repeat(300)}${'<tr><td>b'.repeat(300)}</table>`
    const { markdown, warnings } = convert(wide)
    expect(markdown.match(/\w/g)).toHaveLength(600)
    expect(warnings).toHaveLength(1)
    const long = `<table><tr><td rowspan=0>${'word '.repeat(1000)}${'<tr><td>b'.repeat(300)}</table>`
    expect(convert(long).markdown.length).toBeLessThan(long.length * 2)
    expect(convert(long).warnings).toHaveLength(1)
  })
})

describe('images', () => {
  const real = `![A](${SITE}/a.png)`
  converts([
    ['<img alt=A src="/grey.png" data-lazy-src="/a.png">', real],
    ['<img alt=A src="/a.png" data-lazy="true">', real],
    ['<img alt=A src="data:," data-srcset="/s.png 100w,/a.png 900w">', real],
    ['<img alt=A srcset="/w_1,h_1/s.png, /w_2,h_2/a.png 2x">', `![A](${SITE}/w_2,h_2/a.png)`],
    ['<picture><source srcset="/a.png"><img alt=A></picture>', real],
    ['<img alt=A src="/blank.gif"><noscript><img src="/a.png"></noscript>', real],
    ['<img alt=A class="lazyload" src="/blurred.jpg"><noscript><img src="/a.png"></noscript>', real],
    ['<noscript><img alt=A src="/a.png"></noscript> <img alt=A data-src="/a.png">', real],
    ['<div></div><noscript>Turn it on <img alt=A src="/a.png"></noscript>', real],
    ['<img alt=A src="/a.png"><img alt=A src="/a.png">', real + real],
    ['<noscript><img src="/count" width=1 height=1></noscript>', ''],
    ['In stock:<img alt="yes" src="data:,">', 'In stock: yes'],
  ])
})

describe('emphasis and links', () => {
  converts([
    ['a<b> b <br></b>c', 'a **b**  \nc'],
    ['<i><br>a<br>b<br><br>c</i>', '*a*  \n*b*\n\n*c*'],
    ['<b>a</b><strong>b<b>c</b></strong><i> </i>d', '**abc** d'],
    ['<b>$</b>24 or 5<i>%</i> <b>+</b> tax', '$24 or 5% **+** tax'],
    ['1<b>.</b> a', '1\\. a'],
    ['<b>a <i>b</i> c</b>', '**a *b* c**'],
    ['<b>Note:</b>text 和<b>「字」</b>和', '**Note**:text 和「**字**」和'],
    ['<b><p>a</p><ul><li>b</ul></b>', '**a**\n\n- **b**'],
    ['<a href="/x"><h3>a</h3><p>b</p></a>', `### [a](${SITE}/x)\n\n[b](${SITE}/x)`],
    ['<a href="/x_(y?a=1&b=2"> a] </a>', `[a\\]](${SITE}/x_\\(y?a=1&b=2)`],
    ['<s>$9</s><ins>$7</ins>', '~~$9~~ $7'],
    ['<h2>a<br>b<a href="#a">¶</a></h2>', '## a b'],
    ['<h2><div>a</div><div>b</div></h2>', '## a b'],
    ['<p style="white-space: pre-line">a\nb\n\nc</p>', 'a  \nb\n\nc'],
  ])
})

describe('addresses', () => {
  converts([
    ['<a href="mailto:clerk@a.example?subject=x">Write</a>', '[Write](mailto:clerk@a.example)'],
    ['<a href="tel:+15550100">Call</a>', '[Call](tel:+15550100)'],
    ['<a href="tel:5550100">5550100</a> <a href="mailto:?body=x">Share</a>', '5550100 Share'],
    ['<a href="ftp://a.example/f">Get</a> <a href="javascript:go()">Go</a>', '[Get](ftp://a.example/f) Go'],
    ['<a href="/x;jsessionid=A1?p=2">a</a><img src="/i?PHPSESSID=b2">', `[a](${SITE}/x?p=2)![](${SITE}/i)`],
    ['<a href="/cdn-cgi/l/email-protection#a1b2">Write</a>', 'Write'],
    ['<iframe src="/map" title="*Map*"></iframe>', `[\\*Map\\*](${SITE}/map)`],
    ['<video><source src="/a.mp4">Too old</video>', `[Video](${SITE}/a.mp4)`],
    ['<object data="/a.pdf">Fee: 5</object>', `[Embedded file](${SITE}/a.pdf) Fee: 5`],
    ['<iframe src="/a" hidden></iframe><iframe src="/b" width=0 height=0></iframe><iframe></iframe>', ''],
  ])
})

describe('touching elements', () => {
  converts([
    ['<span>12</span><span>340</span>', '12 340'],
    ['<span>Colour</span><span>Red</span>', 'Colour Red'],
    ['<span class=tag>red</span><span class=tag>wool</span>', 'red wool'],
    ['<a href="/a">a</a><a href="/b">b</a>', `[a](${SITE}/a) [b](${SITE}/b)`],
    ['<select><option>1<option>2</select><button>3</button>', '1 2 3'],
    ['<span class=cap>T</span><span class=rest>he</span> <b>1</b>00', 'The **1**00'],
    ['<span style="color:red">20</span><span style="color:red">31</span>', '2031'],
  ])
})

describe('lists', () => {
  converts([
    ['<ul><li>a<ul><li>b</ul><li><p>c<p>d</ul>', '- a\n  - b\n- c\n\n  d'],
    ['<ul><li>a</li><ol><li>b</ol></ul>', '- a\n  1. b'],
    ['<ul><li>a<ol start=9><li>b<li>c</ol></ul>', '- a\n\n  9. b\n  10. c'],
    ['<ol><li>a<li value=7>b<li>c</ol>', '1. a\n\n7) b\n8) c'],
    ['<ul><li>a<ul><li><ol start=2><li>b</ol></ul></ul>', '- a\n\n  - 2. b'],
    ['<ol reversed><li>a<li>b</ol>', '2. a\n\n1) b'],
    ['<ol type=a start=26><li>x<li>y</ol><ol type=I start=14><li>z</ol>', '- z. x\n- aa. y\n- XIV. z'],
    ['<ul><li><input type=checkbox checked>a<li><input type=checkbox> b</ul>', '- [x] a\n- [ ] b'],
    ['<dl><dt>a<dd>b<dd>c</dl>', '**a**\n\nb\n\nc'],
    ['<details><summary>a</summary>b</details>', '**a**\n\nb'],
  ])
})

describe('the root', () => {
  test.each([
    ['<ul><li hidden>a</ul>', 'li', 'a'],
    ['<table><tr><td>a</table>', 'td', 'a'],
    ['<table><tr><td>a<td>b</table>', 'tbody', table(['', ''], ['a', 'b'])],
    ['<pre><code>a\n b</code></pre>', 'code', '```\na\n b\n```'],
    ['<img src="/a.png">', 'img', `![](${SITE}/a.png)`],
  ])('%s at %s', (html, root, markdown) => expect(convert(html, { root }).markdown).toBe(markdown))

  test('omitted elements are left out, also of code', () => {
    expect(convert('<p>a<u>x</u></p><pre>b<u>x</u></pre>', { omit: 'u' }).markdown).toBe('a\n\n```\nb\n```')
  })

  test('an omitted block still separates the text around it', () => {
    expect(convert('1<aside>x</aside>2', { omit: 'aside' }).markdown).toBe('1\n\n2')
  })
})

describe('size', () => {
  test('emphasis that meets other emphasis all through a paragraph is kept', () => {
    const back = rendered(convert('<b>a.</b><i>(b)</i>'.repeat(200)).markdown)
    expect([elementsNamed(back, 'strong').length, elementsNamed(back, 'em').length]).toEqual([200, 200])
  })

  test('a long page is converted whole', () => {
    const { markdown, warnings } = convert('<h2>a</h2><p><i>b</i></p><pre>c</pre>'.repeat(3000))
    expect(markdown).toBe(Array(3000).fill('## a\n\n*b*\n\n```\nc\n```').join('\n\n'))
    expect(warnings).toEqual([])
  })

  test.each(['<blockquote>', '<ul><li>', '<table><tr><td>', '<sup>'])(
    'deep %s keeps its text, and warns',
    (tag) => {
      const rules = { fields: { text: { css: 'main', type: 'markdown' } } }
      const { records, warnings } = extraction(`<main>${`${tag}x `.repeat(400)}`, rules)
      expect(String(records[0].text).match(/x/g)).toHaveLength(400)
      expect(warnings).toMatchObject([{ code: 'cut_value' }])
    },
  )
})

describe('rendered again', () => {
  const settings = { seed: 1, numRuns: 300 }
  const pieces = String.raw`a é 字 1 1. 2) # - + = --- * ** _ ~ | \ ! [ ] ( ) : < > <b> </i> <!-- & &amp; $ [x] [^1] http://b.example/ www.b.example`
  const text = fc
    .array(fc.constantFrom(...pieces.split(' '), '`', '```', ' ', ' ', '\n'), { minLength: 1, maxLength: 4 })
    .map((parts) => escapeUTF8(parts.join('')))
  const wrapped = (tags, content) =>
    fc
      .tuple(fc.constantFrom(...tags), fc.array(content, { maxLength: 4 }))
      .map(([tag, parts]) => `<${tag}>${parts.join('')}</${tag.split(' ')[0]}>`)
  const { inline, block } = fc.letrec((tie) => ({
    inline: fc.oneof(
      { maxDepth: 3 },
      text,
      text,
      fc.constant('<br>'),
      wrapped(['b', 'i', 's', 'code', 'sup', 'span', 'a href="/(x"'], tie('inline')),
    ),
    block: fc.oneof(
      { maxDepth: 3 },
      wrapped(['p', 'h2'], tie('inline')),
      wrapped(['pre'], text),
      wrapped(['blockquote', 'div', 'b'], tie('block')),
      wrapped(['ul', 'ol', 'ol reversed'], wrapped(['li'], tie('block'))),
    ),
  }))
  // Spaces and a price's decimal mark may be added.
  const letters = (node) => visibleText(node).replace(/ |(?<=\d)[ .,]+(?=\d)/g, '')

  test('text stays the same text', () => {
    const property = fc.property(fc.array(block, { maxLength: 3 }), (blocks) => {
      const html = blocks.join('')
      const back = rendered(convert(html).markdown)
      expect(letters(back)).toBe(letters(parseHtml(html)))
      const known = /^(?:html|head|body|p|h2|pre|code|blockquote|[uo]l|li|strong|em|del|sup|a|br)$/
      expect(allElements(back).filter(({ name }) => !known.test(name))).toEqual([])
    })
    fc.assert(property, settings)
  })

  test('each cell stays in its row and column', () => {
    const row = fc.array(inline, { minLength: 2, maxLength: 2 })
    const property = fc.property(fc.array(row, { maxLength: 3 }), (rows) => {
      const body = rows.map(([a, b]) => `<tr><td>${a}<td>${b}<td>end`).join('')
      const html = `<table><tr><th>A<th>B<th>C${body}</table>`
      const cells = (document) => elementsNamed(document, 'td').map(letters)
      expect(cells(rendered(convert(html).markdown))).toEqual(cells(parseHtml(html)))
    })
    fc.assert(property, settings)
  })
})
