import type { ReactNode } from 'react'
import type { RobotsCheck } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { useLoad } from '../service/queries.ts'
import { Card } from '../ui/card.tsx'
import { Facts } from '../ui/facts.tsx'
import { TextArea, TextInput } from '../ui/fields.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { Notice } from '../ui/notice.tsx'
import { OutsideLink } from '../ui/outside-link.tsx'
import { useDraft } from '../ui/use-draft.ts'
import { useSettled } from '../ui/use-settled.ts'
import { duration } from '../words/numbers.ts'

const MOST_SITEMAPS = 20

function Verdict({ check: { allowed, rule, crawlDelay, sitemaps } }: { check: RobotsCheck }): ReactNode {
  const links = sitemaps.slice(0, MOST_SITEMAPS).map((url, index) => (
    <p key={index}>
      <OutsideLink url={url} />
    </p>
  ))
  return (
    <div className="stack" role="status">
      <Notice tone={allowed ? 'good' : 'bad'} title={allowed ? 'Allowed' : 'Not allowed'}>
        {rule ? (
          <>
            Line {rule.line} decides: <code>{rule.text}</code>
          </>
        ) : (
          'No line matches this URL.'
        )}
      </Notice>
      <Facts
        facts={[
          ['Crawl-delay', crawlDelay === null ? 'None' : duration(crawlDelay * 1000)],
          ['Sitemaps', links.length > 0 ? links : 'None'],
        ]}
      />
    </div>
  )
}

export function Tester({ hint, ...initial }: { robotsTxt: string; url: string; hint: string }): ReactNode {
  const { draft, bind } = useDraft(() => ({ ...initial, agent: '' }))
  const body = useSettled(
    JSON.stringify({
      robotsTxt: draft.robotsTxt,
      url: draft.url.trim() || '/',
      agent: draft.agent.trim() || undefined,
    }),
  )
  const query = useLoad(
    ['robots check', body],
    (signal) => api().call('checkRobots', { body: JSON.parse(body), signal }),
    { keepsLast: true },
  )
  return (
    <Card>
      <div className="columns">
        <TextArea label="robots.txt" isCode rows={14} hint={hint} {...bind('robotsTxt')} />
        <div className="stack">
          <TextInput label="URL or path" isCode {...bind('url')} />
          <TextInput
            label="Crawler"
            isCode
            placeholder="This service"
            hint="A name or a whole User-Agent."
            {...bind('agent')}
          />
          <Loaded query={query}>{(check) => <Verdict check={check} />}</Loaded>
        </div>
      </div>
    </Card>
  )
}
