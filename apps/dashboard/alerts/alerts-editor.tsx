import { useId, useRef, type ReactNode } from 'react'
import type { Channel } from '../../client/index.ts'
import { useChannels } from '../channels/use-channels.ts'
import { Failure } from '../ui/failure.tsx'
import { Icon } from '../ui/icon.tsx'
import { editorOf, type Editor } from '../ui/use-draft.ts'
import { MOST_ALERTS, newAlertDraft, type AlertDraft } from './alert-draft.ts'
import { ChannelChoice } from './channel-choice.tsx'
import type { AlertField } from './condition-draft.ts'
import { Conditions } from './conditions.tsx'
import { Trial } from './trial.tsx'
import './alerts.css'

interface Props {
  value: AlertDraft[]
  onChange: (drafts: AlertDraft[]) => void
  fields: AlertField[]
  /** The series whose past the alerts can be tried on. */
  series?: string
}

interface BoxProps extends Pick<Props, 'fields' | 'series'> {
  label: string
  isFirst: boolean
  editor: Editor<AlertDraft>
  channels: Channel[] | undefined
  onRemove: () => void
}

function AlertBox({
  label,
  isFirst,
  editor: { draft, set, bind },
  fields,
  series,
  channels,
  onRemove,
}: BoxProps): ReactNode {
  const id = useId()
  return (
    <div className="well stack alert-box" role="group" aria-label={label}>
      <div className="row apart">
        <strong>{label}</strong>
        <button
          type="button"
          className="button plain"
          aria-label={`Remove ${label.toLowerCase()}`}
          onClick={onRemove}
        >
          Remove
        </button>
      </div>
      <Conditions fields={fields} {...bind('conditions')} />
      <ChannelChoice isFirst={isFirst} channels={channels} {...bind('channel')} />
      <div className="sentence">
        <label htmlFor={id}>Title</label>
        <input
          id={id}
          className="control brief"
          maxLength={200}
          placeholder="Optional, such as Price drops"
          value={draft.name}
          onChange={({ target }) => set({ name: target.value })}
        />
      </div>
      {series !== undefined && <Trial series={series} draft={draft} />}
    </div>
  )
}

/** It has no form element of its own, so it can stand inside any form. */
export function AlertsEditor({ value, onChange, fields, series }: Props): ReactNode {
  const { data: channels, error } = useChannels()
  const adder = useRef<HTMLButtonElement>(null)
  const isFull = value.length >= MOST_ALERTS

  function add(): void {
    const channel = value.at(-1)?.channel || (channels?.[0]?.name ?? '')
    if (!isFull) onChange([...value, newAlertDraft(fields, channel, value)])
  }

  /** A channel that is chosen or set up for one alert also serves those that have none yet. */
  function change(index: number, changes: Partial<AlertDraft>): void {
    const { channel = '' } = changes
    onChange(
      value.map((draft, place) =>
        place === index ? { ...draft, ...changes } : { ...draft, channel: draft.channel || channel },
      ),
    )
  }

  function remove(index: number): void {
    onChange(value.toSpliced(index, 1))
    adder.current?.focus()
  }

  return (
    <div className="stack">
      {value.length > 0 && <Failure error={error} />}
      {value.map((draft, index) => (
        <AlertBox
          key={draft.id}
          label={`Alert ${index + 1}`}
          isFirst={index === 0}
          editor={editorOf(draft, (changes) => change(index, changes))}
          fields={fields}
          series={series}
          channels={channels}
          onRemove={() => remove(index)}
        />
      ))}
      <div className="row">
        <button type="button" ref={adder} className="button" aria-disabled={isFull} onClick={add}>
          <Icon name="plus" />
          Add an alert
        </button>
        {isFull && <span className="quiet small">There can be up to {MOST_ALERTS}.</span>}
      </div>
      {value.length > 0 && (
        <p className="quiet small">
          An alert sends at most one message for each run. The first run at a site only notes what is there,
          so it can report trouble but no changes.
        </p>
      )}
    </div>
  )
}
