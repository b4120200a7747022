import type { ReactNode } from 'react'
import type { RobotsCheck } from '../../client/index.ts'
import { Facts } from '../ui/facts.tsx'
import { Notice } from '../ui/notice.tsx'
import { OutsideLink } from '../ui/outside-link.tsx'
import { duration, whole } from '../words/numbers.ts'

const MOST_SITEMAPS = 20

function Group({ check: { group, agent } }: { check: RobotsCheck }): ReactNode {
  if (!group) return `None. The file has no User-agent line for ${agent} or for *, so no rule applies.`
  const isForAll = agent !== '*' && /[:\s]\*(?:\s|$)/.test(group.text)
  return (
    <>
      Line {group.line}: <code>{group.text}</code>
      {isForAll && <p className="quiet small">The file has no group for {agent}.</p>}
    </>
  )
}

function Sitemaps({ urls }: { urls: string[] }): ReactNode {
  if (urls.length === 0) return 'None'
  return (
    <>
      {urls.slice(0, MOST_SITEMAPS).map((url) => (
        <p key={url}>
          <OutsideLink url={url} />
        </p>
      ))}
      {urls.length > MOST_SITEMAPS && <p>and {whole(urls.length - MOST_SITEMAPS)} more</p>}
    </>
  )
}

export function Verdict({ check }: { check: RobotsCheck }): ReactNode {
  const { allowed, rule, agent, path, notes, crawlDelay, sitemaps } = check
  return (
    <div className="stack" role="status">
      <Notice tone={allowed ? 'good' : 'bad'} title={allowed ? 'Allowed' : 'Not allowed'}>
        {rule ? (
          <>
            Line {rule.line} decides: <code>{rule.text}</code>
          </>
        ) : (
          'No rule applies to this path.'
        )}
      </Notice>
      {notes.map((note) => (
        <Notice key={note} tone="info">
          {note}
        </Notice>
      ))}
      <Facts
        facts={[
          ['Name used', <code key="name">{agent}</code>],
          ['Group used', <Group key="group" check={check} />],
          ['Path used', <code key="path">{path}</code>],
          ['Crawl-delay', crawlDelay === null ? 'None' : duration(crawlDelay * 1000)],
          ['Sitemaps', <Sitemaps key="sitemaps" urls={sitemaps} />],
        ]}
      />
    </div>
  )
}
