import { load } from 'cheerio'
import { isTag, isText, type AnyNode, type Document } from 'domhandler'
import { parseDocument } from 'htmlparser2'
import { parse } from 'parse5'
import { adapter } from 'parse5-htmlparser2-tree-adapter'
import { parseHtml } from '../apps/core/reading/html/parse.ts'
import type { Figures } from './crawls.ts'
import { shopPage } from './shops/page.ts'
import { themeOf } from './shops/theme.ts'
import { percentile } from './usage.ts'

type Parser = (html: string) => Document

const SHOPS = 100
const PASSES = 3

const parse5: Parser = (html) => parse(html, { treeAdapter: adapter })

/** All build the same kind of nodes, those of domhandler. */
const PARSERS: Record<string, Parser> = {
  ours: parseHtml,
  htmlparser2: (html) => parseDocument(html),
  parse5,
  cheerio: (html) => load(html).root()[0]!,
}

/**
 * Elements, their nesting, their attributes' values and the text. It leaves out what parsers may differ on without
 * harm: white space, comments, the case of names, and what is inside `noscript` and `template`.
 */
function outline(node: AnyNode): string {
  if (isText(node)) return node.data.replace(/\s+/g, '')
  if (!isTag(node)) return ''
  const values = Object.values(node.attribs).join('|').replace(/\s+/g, '')
  const children = ['noscript', 'template'].includes(node.name) ? [] : node.children
  return `<${node.name.toLowerCase()} ${values}>${children.map(outline).join('')}</>`
}

function treeOf(parser: Parser, html: string): string {
  return parser(html).children.map(outline).join('')
}

function cpuMsPerPage(parser: Parser, pages: string[]): number {
  const before = process.cpuUsage()
  for (const html of pages) parser(html)
  const { user, system } = process.cpuUsage(before)
  return (user + system) / 1000 / pages.length
}

/** Decoded from bytes, as a crawler has them. */
function generatedPages(): string[] {
  return Array.from({ length: SHOPS }, (_, host) => Buffer.from(shopPage(themeOf(host), 0, 0)).toString())
}

/** Comparing the trees also warms the parsers up. They then take turns, and each time is the median of its passes. */
export async function compareParsers(pages: string[] = generatedPages()): Promise<Figures> {
  const results = Object.entries(PARSERS).map(([name, parser]) => ({
    name,
    parser,
    same: 0,
    times: [] as number[],
  }))
  for (const html of pages) {
    const standard = treeOf(parse5, html)
    for (const result of results) if (treeOf(result.parser, html) === standard) result.same++
  }
  for (let pass = 0; pass < PASSES; pass++)
    for (const { parser, times } of results) times.push(cpuMsPerPage(parser, pages))
  return Object.fromEntries(
    results.flatMap(({ name, same, times }) => [
      [`${name}CpuMs`, percentile(times, 0.5)],
      [`${name}SameTreePercent`, (100 * same) / pages.length],
    ]),
  )
}
