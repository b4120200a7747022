import type { ReactNode } from 'react'
import type { HostConduct, HostInPeriod, Posts, RobotsInForce } from '../../client/index.ts'
import { linkTo } from '../shell/route.ts'
import { Card } from '../ui/card.tsx'
import { Facts, Figures, type Fact } from '../ui/facts.tsx'
import { counted, duration, size, whole } from '../words/numbers.ts'
import { personalDataWords } from '../words/personal-data.ts'
import { moment } from '../words/times.ts'
import { refusalWords } from './verdict-words.ts'

export type HostReport = HostConduct | HostInPeriod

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

export function pauseWords(ms: number | null): string {
  return ms === null ? '–' : duration(ms)
}

function figuresOf(host: HostReport): Fact[] {
  return [
    ['Requests', whole(host.requests)],
    ['Breaches', whole(host.breachCount)],
    ['Shortest pause', pauseWords(host.shortestPauseMs)],
    ['Required pause', pauseWords(host.requiredPauseMs)],
    ['Overlaps', whole(host.overlaps)],
    ['Saved by 304s', size(host.savedBytes)],
  ]
}

function formLines(forms: Posts[], total: number | null, noun: string): ReactNode {
  const others = forms.reduce((rest, { count }) => rest - count, total ?? 0)
  const lines = forms.map(
    ({ url, count, fields }) =>
      `${counted(count, noun)} to ${url}: ${fields.join(', ') || 'no fields on record'}`,
  )
  if (others > 0) lines.push(`${counted(others, noun)} to other addresses`)
  return lines.length > 0 && lines.map((line) => <p key={line}>{line}</p>)
}

function uncheckedWords({ uncheckedRequests, erasedRequests }: HostReport): string | false {
  const why = erasedRequests > 0 ? 'an erased URL or no kept robots.txt' : 'no kept robots.txt'
  return uncheckedRequests > 0 && `${counted(uncheckedRequests, 'request')} with ${why}`
}

function removedWords({ personalDataRemoved }: HostReport): string {
  if (!personalDataRemoved) return 'Not known: an earlier release did not log it'
  return personalDataWords(personalDataRemoved) || 'None'
}

/** A pause under the greatest that was required looks like a breach, so it is explained. */
function pauseNote({ shortestPauseMs, requiredPauseMs, breachCount }: HostReport): string | false {
  const isUnder = shortestPauseMs !== null && requiredPauseMs !== null && shortestPauseMs < requiredPauseMs
  return (
    isUnder &&
    breachCount === 0 &&
    'Each was as long as required at its time. The figure above is the longest that was ever required.'
  )
}

function factsOf(host: HostReport): Fact[] {
  const { robots, possiblySentCount, sharedLanes } = host
  return [
    ['Identified as', host.userAgents.join(', ')],
    [
      'robots.txt',
      robots.length > 0 && robots.map((version) => <Robots key={version.id} version={version} />),
    ],
    ['Not checked', uncheckedWords(host)],
    ['Pauses', pauseNote(host)],
    [
      'Shared lanes',
      sharedLanes.map(({ name, hostCount }) => `${name} (${counted(hostCount, 'host')})`).join(', '),
    ],
    ['Refusals', refusalWords(host)],
    ['Posted', formLines(host.posts, host.postCount, 'POST')],
    ['Forms sent by GET', formLines(host.getForms, host.getFormCount, 'form')],
    ['Pages rendered', host.renderedPages ? whole(host.renderedPages) : null],
    [
      'Possibly sent',
      possiblySentCount > 0 &&
        `${counted(possiblySentCount, 'request')} of a lost worker, such as ${host.possiblySent[0]?.url}`,
    ],
    ['Walls', host.walls || 'None'],
    ['Personal data removed', removedWords(host)],
  ]
}

interface Props {
  host: HostReport
  /** What only this kind of report knows. */
  moreFacts: Fact[]
  tools?: ReactNode
}

export function HostCard({ host, moreFacts, tools }: Props): ReactNode {
  return (
    <Card title={host.host} tools={tools}>
      <Figures figures={figuresOf(host)} />
      <Facts facts={[...factsOf(host), ...moreFacts]} />
    </Card>
  )
}
