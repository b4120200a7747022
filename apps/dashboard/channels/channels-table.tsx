import type { ReactNode } from 'react'
import type { Channel, ChannelTest } from '../../client/index.ts'
import { Badge } from '../ui/badge.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { Time } from '../ui/time.tsx'
import { clipped } from '../words/urls.ts'
import { TestButton } from './channel-test.tsx'
import { CHANNEL_TYPES } from './channel-types.ts'
import { DeleteChannel } from './delete-channel.tsx'

interface Props {
  channels: Channel[]
  onTested: (name: string, test: ChannelTest) => void
  onReplace: (channel: Channel) => void
}

function LastAttempt({ channel: { lastAttempt } }: { channel: Channel }): ReactNode {
  if (!lastAttempt) return <span className="quiet">Not tried yet</span>
  const { at, error } = lastAttempt
  return (
    <>
      <div className="row">
        {/* An email that reached only some addresses has an error too, so this does not say "failed". */}
        {error ? <Badge tone="bad">Problem</Badge> : <Badge tone="good">Delivered</Badge>}
        <Time at={at} />
      </div>
      {error && <p className="quiet small">{error}</p>}
    </>
  )
}

export function ChannelsTable({ channels, onTested, onReplace }: Props): ReactNode {
  const columns: Column<Channel>[] = [
    {
      title: 'Channel',
      kind: 'wide',
      cell: ({ name, type, to }) => (
        <div>
          <strong>{name}</strong>
          <p className="quiet small">
            {CHANNEL_TYPES[type].title}
            {to && ` to ${clipped(to.join(', '), 200)}`}
          </p>
        </div>
      ),
    },
    { title: 'Last attempt', kind: 'wide', cell: (channel) => <LastAttempt channel={channel} /> },
    {
      title: 'Actions',
      kind: 'actions',
      cell: (channel) => (
        <div className="row channel-actions" role="group" aria-label={channel.name}>
          <TestButton name={channel.name} onResult={(test) => onTested(channel.name, test)} />
          <button type="button" className="button" onClick={() => onReplace(channel)}>
            Replace
          </button>
          <DeleteChannel name={channel.name} />
        </div>
      ),
    },
  ]
  return <Table label="Channels" columns={columns} rows={channels} keyOf={({ name }) => name} />
}
