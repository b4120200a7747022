import type { ReactNode } from 'react'
import { api } from '../service/client.ts'
import { useLoad } from '../service/queries.ts'
import { Heading } from '../ui/heading.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { moment } from '../words/times.ts'
import { Tester } from './tester.tsx'

const EXAMPLE = `User-agent: *
Disallow: /cart
Disallow: /*?sort=
Allow: /cart/help
Crawl-delay: 2
`

function KeptVersion({ id }: { id: string }): ReactNode {
  const query = useLoad(['robots', id], (signal) => api().call('getRobotsVersion', { path: { id }, signal }))
  return (
    <Loaded query={query}>
      {({ text, origin, firstSeenAt }) => (
        <Tester
          name={`robots ${id}`}
          robotsTxt={text}
          url="/"
          hint={`As ${origin} served it on ${moment(firstSeenAt)}.`}
        />
      )}
    </Loaded>
  )
}

export function RobotsScreen({ versionId }: { versionId?: string }): ReactNode {
  return (
    <>
      <Heading title="robots.txt tester">
        See which line decides, by the same rules as a crawl. Nothing is fetched.
      </Heading>
      {versionId ? (
        <KeptVersion id={versionId} />
      ) : (
        <Tester
          name="robots"
          robotsTxt={EXAMPLE}
          url="/cart/items"
          hint="Paste a site’s file over this example."
        />
      )}
    </>
  )
}
