import type { ReactNode } from 'react'
import type { HostConduct, RobotsInForce } from '../../client/index.ts'
import { linkTo } from '../shell/route.ts'
import { Card } from '../ui/card.tsx'
import { Facts, Figures, type Fact } from '../ui/facts.tsx'
import { Notice } from '../ui/notice.tsx'
import { counted, duration, size, whole } from '../words/numbers.ts'
import { personalDataWords } from '../words/personal-data.ts'
import { moment } from '../words/times.ts'

function Robots({ version }: { version: RobotsInForce }): ReactNode {
  if (version.verdict !== 'rules')
    return (
      <p>
        {version.origin} had none to read (it answered {version.httpStatus}).
      </p>
    )
  return (
    <p>
      <a href={linkTo(['robots', version.id])}>The version of {moment(version.firstSeenAt)}</a>, with{' '}
      {counted(version.disallowCount, 'Disallow line')} for us
    </p>
  )
}

function figuresOf({
  requests,
  shortestPauseMs,
  requiredPauseMs,
  overlaps,
  savedBytes,
}: HostConduct): Fact[] {
  return [
    ['Requests', whole(requests)],
    ['Shortest pause', shortestPauseMs === null ? '–' : duration(shortestPauseMs)],
    ['Required pause', requiredPauseMs === null ? '–' : duration(requiredPauseMs)],
    ['Overlaps', whole(overlaps)],
    ['Saved by 304s', size(savedBytes)],
  ]
}

function factsOf(conduct: HostConduct): Fact[] {
  const { refusalCount, terms, robots } = conduct
  return [
    ['Identified as', conduct.userAgents.join(', ')],
    [
      'robots.txt',
      robots.length > 0 && robots.map((version) => <Robots key={version.id} version={version} />),
    ],
    [
      'Skipped',
      `${counted(conduct.closedByRobots, 'page')} closed by robots.txt, ${whole(conduct.logins)} behind a login, ${whole(conduct.rightsReserved)} with reserved rights`,
    ],
    [
      'Refusals',
      refusalCount === 0
        ? 'None'
        : `${whole(refusalCount)}, followed by ${duration(conduct.waitedAfterRefusalsMs)} of waiting`,
    ],
    [
      'Posted',
      conduct.postCount > 0 &&
        conduct.posts.map(({ url, count, fields }) => (
          <p key={url}>
            {counted(count, 'POST')} to {url}: {fields.join(', ')}
          </p>
        )),
    ],
    [
      'Possibly sent',
      conduct.possiblySentCount > 0 &&
        `${counted(conduct.possiblySentCount, 'request')} of a lost worker, such as ${conduct.possiblySent[0]?.url}`,
    ],
    ['Walls', conduct.walls || 'None'],
    ['Personal data removed', personalDataWords(conduct.personalDataRemoved) || 'None'],
    ['Terms', terms ? `Reviewed: the site ${terms.verdict} crawling` : 'No review recorded'],
    ['Licence', conduct.licence],
  ]
}

export function HostConductCard({ conduct }: { conduct: HostConduct }): ReactNode {
  return (
    <Card title={conduct.host}>
      {conduct.breaches.map(({ url, at, message }, index) => (
        <Notice key={index} tone="bad" title={message}>
          {url} at {moment(at)}
        </Notice>
      ))}
      <Figures figures={figuresOf(conduct)} />
      <Facts facts={factsOf(conduct)} />
    </Card>
  )
}
