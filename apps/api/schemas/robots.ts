import { Type } from 'typebox'
import { CLOSED, amount, count, flag, named, nullable, optionalText, text, time } from './common.ts'

export const RobotsLine = named(
  'RobotsLine',
  Type.Object(
    { line: count('Its number, from 1.'), text: text('As written, without its comment.') },
    { description: 'A line of robots.txt.' },
  ),
)

export const RobotsCheckRequest = named(
  'RobotsCheckRequest',
  Type.Object(
    {
      robotsTxt: text('The text of the file. As in a crawl, only its first 500 KiB count.'),
      url: text('The URL to check, or only its path. The scheme or the first slash may be left out.'),
      agent: optionalText(500, "A crawler's name or whole User-Agent. Default: this service's own."),
    },
    { ...CLOSED, description: 'A robots.txt and a URL to check against it.' },
  ),
)

export const RobotsCheck = named(
  'RobotsCheck',
  Type.Object(
    {
      allowed: flag('Whether the agent may fetch the URL.'),
      rule: nullable(RobotsLine, 'The line that decided. Null where none matches.'),
      agent: text('The name that was looked for in the file.'),
      group: nullable(
        RobotsLine,
        'The `User-agent` line of the group that applied. Null if there is none for the agent or for `*`.',
      ),
      path: text('The path and query that the rules were compared with.'),
      notes: Type.Array(Type.String(), {
        description: 'Sentences on how the input was read, where it could mean something else.',
      }),
      crawlDelay: nullable(amount("The agent's Crawl-delay, in seconds.")),
      sitemaps: Type.Array(Type.String(), { description: 'The sitemaps that the file names.' }),
    },
    { description: 'What a robots.txt says of a URL.' },
  ),
)

export const robotsVersionFacts = {
  id: text('A UUID.'),
  origin: text('The scheme, host and port that it applies to.'),
  httpStatus: nullable(count('The status that it came with.')),
  verdict: text('`rules`, `absent` (everything is open) or `forbidden` (it answered 401 or 403).'),
  sha256: nullable(text('The digest of the bytes received, in hex.')),
  firstSeenAt: time('When it was first fetched.'),
  lastSeenAt: time('When a fetch last confirmed it.'),
}

export const RobotsVersion = named(
  'RobotsVersion',
  Type.Object(
    { ...robotsVersionFacts, text: text('The text of the file.') },
    { description: 'One version of a robots.txt, kept as evidence.' },
  ),
)
