import { useId, useRef, useState, type ReactNode } from 'react'
import type { Channel, ChannelTest } from '../../client/index.ts'
import { ChannelSetup } from '../channels/channel-setup.tsx'
import { CHANNEL_TYPES } from '../channels/channel-types.ts'
import { TestButton, TestResult } from '../channels/channel-test.tsx'
import { Icon } from '../ui/icon.tsx'

interface Props {
  value: string
  onChange: (channel: string) => void
  /** Only the first alert asks for the first channel. */
  isFirst: boolean
  /** Undefined until they are loaded. */
  channels: Channel[] | undefined
}

/** Where an alert goes. A new channel can be set up and tested here, and is stored at once. */
export function ChannelChoice({ value, onChange, isFirst, channels }: Props): ReactNode {
  const id = useId()
  const select = useRef<HTMLSelectElement>(null)
  const earlier = useRef('')
  const [setup, setSetup] = useState<'needed' | 'asked'>()
  const isAdding = setup !== undefined
  const [tested, setTested] = useState<{ name: string; test: ChannelTest }>()
  const chosen = channels?.find(({ name }) => name === value)
  const problem = isAdding || tested?.name === value ? undefined : chosen?.lastAttempt?.error
  const isNeeded = isFirst && channels?.length === 0
  // It stays open after the first channel is stored, so that a failed test can be put right.
  if (isNeeded && !isAdding) setSetup('needed')

  /** The alert has no channel meanwhile, or a URL that is typed but not saved would be passed over in silence. */
  function open(): void {
    earlier.current = value
    onChange('')
    setSetup('asked')
  }

  function cancel(): void {
    if (value === '') onChange(earlier.current)
    close()
  }

  function close(name?: string, test?: ChannelTest): void {
    setTested(name && test ? { name, test } : undefined)
    setSetup(undefined)
    select.current?.focus()
  }

  return (
    <>
      <div className="sentence">
        <label htmlFor={id}>Send to</label>
        <div className="row">
          <select
            id={id}
            ref={select}
            className="control"
            value={value}
            onChange={({ target }) => onChange(target.value)}
          >
            {value === '' && <option value="">{isAdding ? 'a new channel' : 'Choose a channel'}</option>}
            {value !== '' && !chosen && (
              <option value={value}>{channels ? `${value} (deleted)` : value}</option>
            )}
            {channels?.map(({ name, type }) => (
              <option key={name} value={name}>
                {name === type ? name : `${name} (${CHANNEL_TYPES[type].title})`}
              </option>
            ))}
          </select>
          {chosen && !isAdding && (
            <TestButton name={value} onResult={(test) => setTested({ name: value, test })} />
          )}
          {!isAdding && (
            <button type="button" className="button plain" onClick={open}>
              <Icon name="plus" />
              New channel
            </button>
          )}
        </div>
        {problem && <p className="toned bad small">The last message to it had a problem. {problem}</p>}
      </div>
      {isAdding && (
        <div className="inset">
          <ChannelSetup
            takesFocus={setup === 'asked'}
            onStored={onChange}
            onDone={close}
            onCancel={isNeeded ? undefined : cancel}
          />
        </div>
      )}
      {!isAdding && tested?.name === value && <TestResult {...tested} />}
    </>
  )
}
