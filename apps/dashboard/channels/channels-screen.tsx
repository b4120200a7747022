import { useRef, useState, type ReactNode } from 'react'
import type { Channel, ChannelTest } from '../../client/index.ts'
import { Card } from '../ui/card.tsx'
import { Empty } from '../ui/empty.tsx'
import { Heading } from '../ui/heading.tsx'
import { Icon } from '../ui/icon.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { announce } from '../ui/toasts.tsx'
import { ChannelSetup } from './channel-setup.tsx'
import { testWords } from './channel-test.tsx'
import { ChannelsTable } from './channels-table.tsx'
import { useChannels } from './use-channels.ts'
import './channels.css'

const REPLACE_NOTE =
  'Its alerts stay, and waiting messages go to the new place. A stored URL or secret is never shown, so give it again.'

function announceTest(name: string, test: ChannelTest): void {
  announce(test.error === null ? 'good' : 'bad', testWords(name, test).join(' '))
}

export function ChannelsScreen(): ReactNode {
  const query = useChannels()
  const [setup, setSetup] = useState<{ channel?: Channel }>()
  const adder = useRef<HTMLButtonElement>(null)
  const channel = setup?.channel

  function close(): void {
    setSetup(undefined)
    adder.current?.focus()
  }

  function finish(name: string, test?: ChannelTest): void {
    close()
    if (test) announceTest(name, test)
    else announce('good', 'The channel is saved.')
  }

  const add = (
    <button type="button" ref={adder} className="button primary" onClick={() => setSetup({})}>
      <Icon name="plus" />
      New channel
    </button>
  )
  return (
    <>
      <Heading title="Channels" actions={add}>
        Where alerts are sent. Each watch says when, on its Alerts tab.
      </Heading>
      {setup && (
        <Card
          key={channel?.name ?? ''}
          title={channel ? `Replace ${channel.name}` : 'New channel'}
          note={channel && REPLACE_NOTE}
        >
          <ChannelSetup channel={channel} takesFocus onDone={finish} onCancel={close} />
        </Card>
      )}
      <Card isFlush>
        <Loaded query={query}>
          {(channels) =>
            channels.length === 0 ? (
              <Empty title="No channels yet">
                Add one to get alerts in Slack, by email, on your phone or in your own program.
              </Empty>
            ) : (
              <ChannelsTable
                channels={channels}
                onTested={announceTest}
                onReplace={(chosen) => setSetup({ channel: chosen })}
              />
            )
          }
        </Loaded>
      </Card>
    </>
  )
}
