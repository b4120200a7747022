import { checkRobots, parseRobots } from '../apps/core/politeness/robots.ts'
import { findWall } from '../apps/core/politeness/walls.ts'
import { parseSloppyJson } from '../apps/core/reading/extract/structured-data/json-ld.ts'
import { parseNumber } from '../apps/core/reading/extract/values/number.ts'
import { TooComplex } from '../apps/core/reading/html/limits.ts'
import { FORMATS } from '../apps/core/reading/formats/formats.ts'
import { redactBody } from '../apps/core/reading/redaction/body.ts'
import { readSitemap } from '../apps/core/reading/sitemap/sitemap.ts'
import type { Figures } from './crawls.ts'
import { randomFrom } from './random.ts'

interface Parser {
  /** Pieces of its syntax, separated by `|`. A run of a few, repeated, is what makes a parser go back over its input. */
  pieces: string
  parse(text: string): unknown
}

const PERSONAL =
  'a|1|12 |.|-|@|%40|&#64;|[at]|\\|\\u0040|+|+44 |(|tel:|Tel.|phone|"phone":"|mailto:| |\n|&nbsp;|<|>|<b>|</b>|"|:|,|{|}|[|]|' +
  '"@type":"Person"|"@id":"x"|type=|<p itemscope itemtype="https://schema.org/Person">|<i itemprop="name">|<script>|</script>'

function redact(text: string, format: 'html' | 'json'): void {
  try {
    redactBody(text, FORMATS[format], [])
  } catch (error) {
    if (!(error instanceof TooComplex)) throw error
  }
}

const PARSERS: Record<string, Parser> = {
  robots: {
    pieces:
      'User-agent: *\n|User-agent: a\n|Disallow: /|Allow: /|Crawl-delay: 1|Sitemap: |*|$|a|%|%2f|é|?|#|:| |\n|\r',
    parse: (text) =>
      checkRobots(parseRobots(`User-agent: *\n${text}`, 'a'), `https://a.example/${'a'.repeat(2000)}`),
  },
  sitemap: {
    pieces:
      '<urlset>|<url>|</url>|<loc>|</loc>|<loc |https://a.example/|<![CDATA[|]]>|<!--|<?|<!DOCTYPE |[|&|&amp;|&#|<|>|"|a| |\n',
    parse: (text) => readSitemap({ url: 'https://a.example/', bytes: Buffer.from(text) }),
  },
  number: { pieces: "1|000|.|,|'| |\u202f|-|(|$|€|%|e|a|٣", parse: (text) => parseNumber(text, null) },
  jsonLd: { pieces: '{|}|[|]|"|\'|\\|:|,|a|1| |\n|/*|//|<!--|&quot;', parse: parseSloppyJson },
  walls: {
    pieces: '<|>|<a |<p>|<script>|<!--|<title>|"|&| |\n|verify |you are |access |a',
    parse: (text) => findWall(403, {}, text),
  },
  redactHtml: { pieces: PERSONAL, parse: (text) => redact(text, 'html') },
  redactJson: { pieces: PERSONAL, parse: (text) => redact(text, 'json') },
}

const SHAPES = 300
const SMALL = 10_000
const LARGE = 200_000
const FACTOR = 8
/** Below this a time is mostly noise, and no harm. */
const NOTICEABLE_MS = 2

async function leastMs(parser: Parser, text: string, tries: number): Promise<number> {
  let least = Infinity
  for (let done = 0; done < tries; done++) {
    const started = performance.now()
    await parser.parse(text)
    least = Math.min(least, performance.now() - started)
  }
  return least
}

/** The cost of a character in a large input over that in a small one: 1 is linear, and 8 is quadratic. */
async function growthOf(parser: Parser, lead: string, unit: string, size: number): Promise<number> {
  const tries = size === SMALL ? 1 : 3
  const filled = (length: number): string => lead + unit.repeat(Math.ceil(length / unit.length))
  const small = await leastMs(parser, filled(size), tries)
  return (await leastMs(parser, filled(size * FACTOR), tries)) / Math.max(small * FACTOR, NOTICEABLE_MS)
}

/** Fuzzes our own parsers with repetitive input. One that throws ends the run. */
export async function worstGrowth(): Promise<Figures> {
  const random = randomFrom(1)
  const figures: Figures = {}
  for (const [name, parser] of Object.entries(PARSERS)) {
    const pieces = parser.pieces.split('|')
    const some = (count: number): string =>
      Array.from({ length: count }, () => pieces[random() % pieces.length]).join('')
    figures[name] = 0
    for (let shape = 0; shape < SHAPES; shape++) {
      const [lead, unit] = [some(random() % 4), some(1 + (random() % 3))]
      let growth = await growthOf(parser, lead, unit, SMALL)
      // A small input may fit a cache or the young heap, so a suspect is tried again at sizes that do not.
      if (growth > 1.5) growth = await growthOf(parser, lead, unit, LARGE)
      if (growth > 3)
        console.error(`${name} grows by ${growth.toFixed(1)} on ${JSON.stringify({ lead, unit })}`)
      figures[name] = Math.max(figures[name], growth)
    }
  }
  return figures
}
