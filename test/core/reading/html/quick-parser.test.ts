import { hasChildren, isTag } from 'domhandler'
import * as fc from 'fast-check'
import { parse } from 'parse5'
import { adapter } from 'parse5-htmlparser2-tree-adapter'
import { expect, test } from 'vitest'
import { allElements, descendants, markedElements } from '../../../../apps/core/reading/html/elements.ts'
import { parseQuickly } from '../../../../apps/core/reading/html/quick/parse.ts'

/** Everything about a tree that a reader can see, the links between its nodes included. */
function describeTree(node) {
  const attributes = isTag(node) ? Object.entries(node.attribs) : null
  const children = hasChildren(node) ? node.children : []
  const linked = children.every(
    (child, at) =>
      child.parent === node &&
      child.prev === (children[at - 1] ?? null) &&
      child.next === (children[at + 1] ?? null),
  )
  return [node.type, node.name, node.namespace, node.data, attributes, linked, children.map(describeTree)]
}

/** False if the quick parser gave up. */
function expectSameTree(html) {
  const quick = parseQuickly(html)
  if (!quick) return false
  const full = parse(html, { treeAdapter: adapter })
  expect(JSON.stringify(describeTree(quick))).toBe(JSON.stringify(describeTree(full)))
  expect(quick['x-mode']).toBe(full['x-mode'])
  const walked = descendants(quick)
  expect(allElements(quick).length).toBe(walked.length)
  expect(allElements(quick).every((element, at) => element === walked[at])).toBe(true)
  const idsAt = (elements) => elements.flatMap((one) => ('id' in one.attribs ? walked.indexOf(one) : []))
  expect(idsAt(markedElements(quick))).toEqual(idsAt(walked))
  return true
}

test.each([
  ['nothing', ''],
  ['implied html, head and body', '<title>A &amp; B</title><meta charset=utf-8>Text'],
  ['optional end tags', '<ul><li>1<li>2<p>a<p>b</ul><dl><dt>x<dd>y</dl>'],
  ['implied tbody', '<table><caption>c<col><tr><td>1<td><b>2<tr><th>3</table>after'],
  ['stray end tags', '<div></span>a</p></br></img></div></div>b'],
  ['formatting left open', '<p><b>bold<p>still<i>both</b>italic'],
  [
    'inline SVG',
    '<svg viewbox="0 0 1 1"><title>t</title><lineargradient/><use xlink:href="#a"></use></svg>x',
  ],
  ['a script that writes a script', '<script><!-- write("<script></script>") --></script>x'],
  ['a select box', '<select><optgroup label=a><option>1<option selected>2</select>'],
  ['a template', '<head><template><p>inert</p></template></head><p>live'],
  ['content after the end', '<body></body><!--a--></html><!--b--><script>x</script>'],
  [
    'an old doctype and line ends',
    '<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 3.2//EN">\r\n<P><TABLE></TABLE><PRE>\r\nx',
  ],
  ['attributes named like properties', '<a constructor=1 __proto__=2 href="?a=1&copy=2&amp;b" href=no>'],
])('builds the same tree as parse5 for %s', (_, html) => {
  expect(expectSameTree(html)).toBe(true)
})

test.each(['<b><p>x</b>y', '<table>stray<tr>', '<frameset>', '<p>\0', '<a href="cut'])(
  'gives up on %j',
  (html) => {
    expect(parseQuickly(html)).toBeNull()
  },
)

const FAMILIES = {
  flow: 'div p span a b i ul li dd dt h1 h2 button br hr img pre form x-y section object option input',
  formatting: 'b b b i a a p div span li td table',
  tables: 'table table tr td th tbody thead caption col colgroup p b a form input div select object template',
  outline: 'html head body meta link title script style noscript template p br textarea b noframes',
  forms: 'select option optgroup form input div p b button textarea hr template table td li',
  svg: 'svg svg g path title desc foreignObject clipPath a style p span font template',
  every: `a abbr address applet area article aside b base basefont bgsound big blockquote body br button caption center
    code col colgroup dd details dialog dir div dl dt em embed fieldset figcaption figure font footer form frame
    frameset h1 h6 head header hgroup hr html i iframe image img input keygen label li link listing main marquee math
    menu meta nav nobr noembed noframes noscript object ol optgroup option p param plaintext pre rb rt ruby s script
    search section select small source span strike strong style sub summary svg table tbody td template textarea
    tfoot th thead title tr track tt u ul var wbr xmp DIV Table`,
}
const ATTRIBUTES = ['', '', '', ' id=a', ' class="x y"', '/', ' type=HIDDEN', " viewBox='&lt;' xlink:href=b"]
const OTHERS = ['x', ' ', '\n', ' y ', '&amp;', '&#32;', '<!--c-->', '<![CDATA[d]]>', '<script>s</script>']
const PIECES =
  `< < > > </ <! <? <!-- --> --!> - / = " ' a B p & &amp &lt; &#x41 &#0; &#10; &#13; &notit; &copy= ; é 😀 <a <p <pre>
  <script> </script> <script </script <title> </title> <textarea> </textarea> <svg> <![CDATA[ ]]> <!doctype`
    .split(/\s+/)
    .concat(' ', ' ', '\n', '\r', '\r\n', '\t', '\f')

const runs = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 3000) }

function expectSameTrees(piece) {
  const doctype = fc.constantFrom('', '<!doctype html>')
  let taken = 0
  fc.assert(
    fc.property(doctype, fc.array(piece, { maxLength: 24, size: 'max' }), (start, pieces) => {
      if (expectSameTree(start + pieces.join(''))) taken++
    }),
    runs,
  )
  expect(taken).toBeGreaterThan(runs.numRuns / 5)
}

test.each(Object.entries(FAMILIES))('agrees with parse5 on tag soup: %s', (_, names) => {
  const name = fc.constantFrom(...names.split(/\s+/))
  const start = fc.tuple(name, fc.constantFrom(...ATTRIBUTES)).map(([tag, rest]) => `<${tag}${rest}>`)
  const end = name.map((tag) => `</${tag}>`)
  const whole = name.map((tag) => `<${tag}>\nw</${tag}>`)
  expectSameTrees(fc.oneof(start, start, start, end, end, whole, fc.constantFrom(...OTHERS)))
})

test('agrees with parse5 on broken tags, comments and entities', () => {
  expectSameTrees(fc.constantFrom(...PIECES))
})
