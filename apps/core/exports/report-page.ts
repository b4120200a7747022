import { hash } from 'node:crypto'
import { escapeUTF8 as escaped } from 'entities'
import type { RedactionCounts } from '../reading/reading.ts'
import { figure } from '../words.ts'
import type { Posts, Setback, Use } from './audit.ts'
import type { RobotsInForce } from './conduct/robots-check.ts'
import { TOLERANCE_MS } from './conduct/waits.ts'
import { CUT_CAUSES } from './conduct/warnings.ts'
import type { ConductReport, HostConduct, HostInPeriod, HostReport, PeriodReport, Report } from './report.ts'

/** A label and its lines of plain text. Only `table` and `page` turn text into HTML. */
type Fact = [label: string, ...lines: string[]]

const STYLE = `
body { font: 10.5pt/1.45 system-ui, sans-serif; color: #1c2420; background: #fff; }
main { max-width: 52rem; margin: 2rem auto; padding: 0 1rem; }
h1 { margin-bottom: 0.5rem; }
h2 { margin: 2rem 0 0.5rem; break-after: avoid; }
h1, h2, p, td { overflow-wrap: anywhere; }
table { width: 100%; border-collapse: collapse; }
tr { break-inside: avoid; }
th, td { padding: 0.35rem 0.5rem 0.35rem 0; border-top: 1px solid #d3d9d5; text-align: left; vertical-align: top; }
th { width: 28%; font-weight: 600; }
.clean, .breached, .warning { padding: 0.6rem 0.9rem; border-left: 4px solid; font-weight: 600; }
.clean { color: #17603a; background: #edf7f0; }
.breached { color: #a01c1c; background: #fcefee; }
.warning { color: #6b4700; background: #fdf5e1; }
footer { margin-top: 2rem; color: #4d5853; font-size: 9pt; }
@page { margin: 18mm; }
@media print { main { margin: 0; padding: 0; max-width: none; } }
`

export const REPORT_POLICY = `default-src 'none'; style-src 'sha256-${hash('sha256', STYLE, 'base64')}'`

const METHOD =
  'Figures come from the request log. A pause runs from the end of the previous request to any host of the ' +
  'lane, by any job, to the start of the next. A breach is an overlap, a pause shorter than was required for that request, ' +
  "a request during a hold, pages closer than the job's delay, or a URL that the robots.txt in force closed. " +
  `Times are in UTC, and are compared with a tolerance of ${TOLERANCE_MS} ms.`

const LOST_REQUESTS =
  "Except for requests under way when a worker was lost. A job's next request is then listed as possibly sent. " +
  "A browser's or a preflight's is not listed."

function counted(count: number, one: string, many = `${one}s`): string {
  return `${figure(count)} ${count === 1 ? one : many}`
}

function moment(date: Date | null): string {
  return date?.toISOString().slice(0, 19).replace('T', ' ') ?? ''
}

function orElse(lines: string[], otherwise: string): string[] {
  return lines.length > 0 ? lines : [otherwise]
}

function andMore(lines: string[], total: number): string[] {
  return total > lines.length ? [...lines, `… and ${figure(total - lines.length)} more`] : lines
}

function table(facts: Fact[]): string {
  const rows = facts.map(
    ([label, ...lines]) =>
      `<tr><th scope="row">${label}</th><td>${lines.map(escaped).join('<br>')}</td></tr>`,
  )
  return `<table>\n${rows.join('\n')}\n</table>`
}

function robotsLines(robots: RobotsInForce): string[] {
  const seen = `seen from ${moment(robots.firstSeenAt)} to ${moment(robots.lastSeenAt)}`
  return [
    `${robots.origin}/robots.txt: status ${robots.httpStatus ?? 'unknown'}, ${seen}`,
    `Kept at /robots/versions/${robots.id}`,
    ...(robots.sha256 ? [`SHA-256 ${robots.sha256}`] : []),
    ...(robots.crawlDelayMs === null ? [] : [`Crawl-delay: ${robots.crawlDelayMs / 1000} s`]),
    ...andMore(robots.disallows, robots.disallowCount),
  ]
}

function refusalLine({ at, httpStatus, error, url, holdMs, waitedMs }: Setback): string {
  const hold = holdMs ? `held for ${figure(holdMs)} ms, ` : ''
  const wait =
    waitedMs === null ? 'no later request to this host is in the report' : `waited ${figure(waitedMs)} ms`
  return `${moment(at)}, ${error ?? httpStatus} at ${url}: ${hold}${wait}`
}

function pauseLines({ shortestPauseMs, requiredPauseMs, pageSpacingMs }: HostReport): string[] {
  if (requiredPauseMs === null) return ['No request was sent']
  const shortest = shortestPauseMs === null ? 'no pause to measure' : `shortest ${figure(shortestPauseMs)} ms`
  const scope = pageSpacingMs === null ? '' : " between a job's own pages"
  return [`Up to ${figure(requiredPauseMs)} ms required${scope}; ${shortest}`]
}

function formLines(forms: Posts[], total: number, noun: string): string[] {
  const lines = forms.map(
    ({ url, count, fields }) =>
      `${counted(count, noun)} to ${url}: ${fields.join(', ') || 'no fields on record'}`,
  )
  const others = forms.reduce((rest, { count }) => rest - count, total)
  return others > 0 ? [...lines, `${counted(others, noun)} to other addresses`] : lines
}

/** The lines of a fact that an earlier release did not log. They are null if it logged all of the host's requests. */
function asFarAsKnown({ olderRequests }: HostReport, lines: string[] | null): string[] {
  const unknown = `Not known for ${counted(olderRequests, 'request')} that an earlier release logged`
  return [...(lines ?? []), ...(olderRequests > 0 ? [unknown] : [])]
}

function removedLines({ emails, phones, persons, selected }: RedactionCounts): string[] {
  return [
    `${counted(emails, 'email address', 'email addresses')}, ${counted(phones, 'phone number')}`,
    `${counted(persons, 'person')} in structured data, ${counted(selected, 'selected element')}`,
  ]
}

function checkLines({ checkedRequests, uncheckedRequests, erasedRequests }: HostReport): string[] {
  const why =
    erasedRequests > 0 ? 'with an erased URL or no kept file to check' : 'with no kept file to check'
  return [
    `${counted(checkedRequests, 'request')} checked again for this report`,
    ...(uncheckedRequests > 0 ? [`${figure(uncheckedRequests)} ${why}`] : []),
  ]
}

function requestFacts(host: HostReport): Fact[] {
  const span =
    host.requests > 0 ? `, from ${moment(host.firstRequestAt)} to ${moment(host.lastRequestAt)}` : ''
  const erased =
    host.erasedRequests > 0
      ? [`${counted(host.erasedRequests, 'request')} whose URL has since been erased`]
      : []
  const breaches = host.breaches.map(({ at, url, message }) => `${moment(at)}, ${url}: ${message}`)
  const unsure = host.possiblySent.map(({ at, url }) => `${url}, when a worker was lost before ${moment(at)}`)
  const { getFormCount, renderedPages } = host
  const getForms =
    getFormCount === null ? null : orElse(formLines(host.getForms, getFormCount, 'form'), 'None')
  const lanes = host.sharedLanes.map(
    ({ name, hosts, hostCount }) => `${name}: ${andMore(hosts, hostCount).join(', ')}`,
  )
  return [
    ['Breaches', ...orElse(andMore(breaches, host.breachCount), 'None')],
    ['Identified as', ...orElse(host.userAgents, 'No request was sent')],
    ['Requests', `${figure(host.requests)}${span}`, ...erased],
    ['Possibly sent', ...orElse(andMore(unsure, host.possiblySentCount), 'None')],
    ['Posted', ...orElse(formLines(host.posts, host.postCount, 'POST'), 'Nothing')],
    ['Forms sent by GET', ...asFarAsKnown(host, getForms)],
    ['Pages rendered', ...asFarAsKnown(host, renderedPages === null ? null : [figure(renderedPages)])],
    ['Shared lanes', ...orElse(asFarAsKnown(host, lanes), 'None')],
    ['Pause', ...pauseLines(host)],
    ['Overlapping requests', figure(host.overlaps)],
    ['Refusals and waits', ...orElse(andMore(host.refusals.map(refusalLine), host.refusalCount), 'None')],
  ]
}

function trafficFact(host: HostReport): Fact {
  return [
    'Traffic',
    `${counted(host.bytes, 'byte')} received`,
    `${counted(host.savedBytes, 'byte')} saved by ${counted(host.notModified, 'answer')} of 304 Not Modified`,
  ]
}

function termsLines({ terms }: HostConduct): string[] {
  if (!terms) return ['No review recorded']
  const verdict = `Read as: ${terms.verdict} crawling${terms.reviewedAt ? ` (${terms.reviewedAt})` : ''}`
  return [verdict, terms.url ?? '', terms.note ?? ''].filter((line) => line !== '')
}

function factsOfJobAt(host: HostConduct): Fact[] {
  const omissions = host.omissions.map(
    (each) =>
      `${each.code}: ${counted(each.pages, 'page')}, such as ${each.exampleUrl} (${each.exampleMessage})`,
  )
  return [
    ...requestFacts(host),
    ['robots.txt in force', ...orElse(host.robots.flatMap(robotsLines), 'None was read')],
    ['Closed by robots.txt', `${counted(host.closedByRobots, 'page')} skipped`, ...checkLines(host)],
    [
      'Walls and logins met',
      `${counted(host.walls, 'wall')}, ${counted(host.logins, 'page')} behind a login`,
    ],
    ['Rights reserved', `${counted(host.rightsReserved, 'page')} skipped`],
    ['Licence', host.licence ?? 'None recorded'],
    ['Terms', ...termsLines(host)],
    ['Pages not fetched', ...orElse(omissions, 'None')],
    ['Personal data removed', ...removedLines(host.personalDataRemoved)],
    trafficFact(host),
  ]
}

function useLines({
  purpose,
  personalData,
  legalBasis,
  requests,
  scrapes,
  jobs,
  hasMoreJobs,
}: Use): string[] {
  if (purpose === null) return [`${counted(requests, 'request')} with no job on record, as for a preflight`]
  const names = jobs.map(
    ({ id, name, isDeleted }) => `${name ? `${name}, ` : ''}${id}${isDeleted ? ' (deleted)' : ''}`,
  )
  const treatment = personalData === 'keep' ? 'kept' : 'removed'
  return [
    `${counted(requests, 'request')} for ${purpose}, with personal data ${treatment}`,
    ...(personalData === 'keep' || legalBasis
      ? [`Legal basis: ${legalBasis ?? 'others than those above'}`]
      : []),
    ...(jobs.length > 0 ? ['Jobs:', ...names] : []),
    ...(hasMoreJobs ? ['and more jobs'] : []),
    ...(scrapes > 0 ? [`${jobs.length > 0 ? 'and ' : ''}${counted(scrapes, 'scrape')}`] : []),
  ]
}

function factsOfPeriodAt(host: HostInPeriod): Fact[] {
  if (host.requests + host.possiblySentCount === 0) return [['Requests', 'The log has none in this period']]
  const earlier = host.robotsCount - host.robots.length
  const robots = [
    ...(earlier > 0 ? [`${counted(earlier, 'earlier version')}, and:`] : []),
    ...host.robots.flatMap(robotsLines),
  ]
  const removed = host.personalDataRemoved && removedLines(host.personalDataRemoved)
  return [
    ...requestFacts(host),
    ['robots.txt in force', ...orElse(robots, 'None was used')],
    ['Checked against robots.txt', ...checkLines(host)],
    ['Walls met', figure(host.walls)],
    ...host.uses.map((use): Fact => [
      use.personalData === 'keep' ? 'Personal data kept' : 'Purpose',
      ...useLines(use),
    ]),
    ['Personal data removed', ...asFarAsKnown(host, removed)],
    trafficFact(host),
  ]
}

function jobFacts(report: ConductReport): Fact[] {
  const keptBodies = report.originalsKept ? 'Kept as originals' : 'Kept after redaction; no originals'
  return [
    ['Job', ...(report.name ? [report.name] : []), `${report.jobId} (${report.status})`],
    ['Report made', `${moment(report.generatedAt)} UTC`],
    ['Identified as', report.userAgent],
    ['Purpose', report.purpose],
    ['Personal data', report.personalData === 'keep' ? 'Kept' : 'Removed before storage, where recognised'],
    ['Legal basis', report.legalBasis ?? 'None recorded'],
    ['Elements emptied', ...orElse(report.redactSelectors, 'None')],
    ['Page bodies', report.snapshotsKept ? keptBodies : 'Not kept'],
  ]
}

function periodFacts({ host, from, to, generatedAt, logWholeSince, logCutBy, hosts }: PeriodReport): Fact[] {
  const breached = hosts.flatMap((each) => (each.breachCount > 0 ? each.host : []))
  const whole = logCutBy
    ? [`From ${moment(logWholeSince)} UTC`, CUT_CAUSES[logCutBy]]
    : ['From the first request that this installation sent']
  return [
    ['Covers', `Every job, deleted ones too, at ${host ?? 'any host'}`],
    [
      'Period',
      `From ${from ? `${moment(from)} UTC` : 'the start of the log'} to ${to ? `${moment(to)} UTC` : 'now'}`,
    ],
    ['The log is whole', ...whole, LOST_REQUESTS],
    ['Report made', `${moment(generatedAt)} UTC`],
    ['Hosts with breaches', breached.join(', ') || 'None'],
  ]
}

function page<Host extends HostReport>(
  report: Report<Host>,
  subject: string,
  facts: Fact[],
  factsAt: (host: Host) => Fact[],
): string {
  const unchecked = report.hosts.reduce((sum, host) => sum + host.uncheckedRequests, 0)
  const scope =
    `in ${counted(report.requests, 'request')} to ${counted(report.hosts.length, 'host')}.` +
    (unchecked > 0 ? ` ${counted(unchecked, 'request')} could not be checked against robots.txt.` : '')
  const verdict =
    report.breachCount === 0
      ? `<p class="clean">No breach ${scope}</p>`
      : `<p class="breached">${counted(report.breachCount, 'breach', 'breaches')} ${scope}</p>`
  const warnings = report.warnings.map(({ message }) => `<p class="warning">Warning: ${escaped(message)}</p>`)
  const hosts = report.hosts.map((host) => `<h2>${escaped(host.host)}</h2>\n${table(factsAt(host))}`)
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Conduct report: ${escaped(subject)}</title>
<style>${STYLE}</style>
<main>
<h1>Conduct report</h1>
${[verdict, ...warnings, table(facts), ...hosts].join('\n')}
<footer>${METHOD}</footer>
</main>
</html>
`
}

export function reportPage(report: ConductReport): string {
  return page(report, report.name ?? report.jobId, jobFacts(report), factsOfJobAt)
}

export function periodPage(report: PeriodReport): string {
  return page(report, report.host ?? 'all hosts', periodFacts(report), factsOfPeriodAt)
}
