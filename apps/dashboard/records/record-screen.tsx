import type { ReactNode } from 'react'
import { EraseLink } from '../erasure/erase-link.tsx'
import { api } from '../service/client.ts'
import { CALM_MS, useLoad } from '../service/queries.ts'
import { linkTo } from '../shell/route.ts'
import { Card } from '../ui/card.tsx'
import { Facts, type Fact } from '../ui/facts.tsx'
import { Heading } from '../ui/heading.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { Notice } from '../ui/notice.tsx'
import { OutsideLink } from '../ui/outside-link.tsx'
import { valueText } from '../ui/value.tsx'
import { useWatch } from '../watch/use-watch.ts'
import { watchLink } from '../watches/watch-links.ts'
import { withoutCalls } from '../words/reasons.ts'
import { moment } from '../words/times.ts'
import { clipped, readableUrl } from '../words/urls.ts'
import { OtherShops } from './other-shops.tsx'
import { isOld, RecordBadge } from './record-cells.tsx'
import { fieldTitle, gtinField, recordName } from './record-words.ts'
import { Timeline } from './timeline.tsx'
import { withTrends, type RecordRow } from './use-records.ts'
import { FieldCell } from './values.tsx'
import './records.css'

const WHY_OLD = {
  present: 'The last run did not see it',
  gone: 'It has gone from the site',
  unwatched: 'It is no longer watched',
}

function OldNotice({ record }: { record: RecordRow }): ReactNode {
  const { state, trend, lastSeenAt } = record
  return (
    <Notice tone={state === 'present' ? 'warn' : 'neutral'} title={WHY_OLD[state]}>
      {trend?.missed && `${withoutCalls(trend.missed.message)} `}Its values are from {moment(lastSeenAt)}.
    </Notice>
  )
}

function Values({ record }: { record: RecordRow }): ReactNode {
  const { fields, firstSeenAt, lastSeenAt } = record
  const facts = Object.keys(fields).map((field): Fact => [
    fieldTitle(field),
    <FieldCell key={field} field={field} fields={fields} />,
  ])
  return (
    <Card title={isOld(record) ? 'Last known values' : 'Values'}>
      <Facts facts={[...facts, ['First seen', moment(firstSeenAt)], ['Last seen', moment(lastSeenAt)]]} />
    </Card>
  )
}

interface PageProps {
  series: string
  record: RecordRow
  back: { label: string; link: string }
}

function RecordPage({ series, record, back }: PageProps): ReactNode {
  const { id, fields, pageUrl } = record
  const gtin = valueText(fields[gtinField(Object.keys(fields)) ?? '']).slice(0, 50)
  const actions = (
    <>
      <a className="button" href={linkTo(['pages', pageUrl])}>
        Snapshots
      </a>
      <EraseLink url={pageUrl} />
    </>
  )
  return (
    <>
      <Heading
        title={clipped(recordName(record), 160)}
        back={back}
        badge={<RecordBadge record={record} />}
        actions={actions}
      >
        Live page: <OutsideLink url={pageUrl}>{readableUrl(pageUrl)}</OutsideLink>
      </Heading>
      {isOld(record) && <OldNotice record={record} />}
      <div className="columns">
        <Values record={record} />
        {gtin && <OtherShops series={series} id={id} gtin={gtin} />}
      </div>
      <Timeline key={id} series={series} id={id} />
    </>
  )
}

export function RecordScreen({ series, id }: { series: string; id: string }): ReactNode {
  const query = useLoad(
    ['record', series, id],
    async (signal) => {
      const record = await api().call('getRecord', { path: { series, id }, signal })
      return (await withTrends(series, [record], {}, signal))[0]!
    },
    { poll: () => CALM_MS },
  )
  const back = { label: clipped(useWatch(series).data?.title ?? 'Watch', 80), link: watchLink(series) }
  return (
    <>
      {query.error && !query.data && <Heading title="Record" back={back} />}
      <Loaded query={query}>{(record) => <RecordPage series={series} record={record} back={back} />}</Loaded>
    </>
  )
}
