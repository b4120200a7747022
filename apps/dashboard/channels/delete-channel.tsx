import { useMutation } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { ChannelScheduleList } from '../../client/index.ts'
import { api } from '../service/client.ts'
import { ConfirmDialog } from '../ui/confirm-dialog.tsx'
import { announce } from '../ui/toasts.tsx'
import { errorWords } from '../words/errors.ts'
import { clipped } from '../words/urls.ts'
import { reloadChannels } from './use-channels.ts'

const SCHEDULES_NAMED = 8

function consequenceOf({ items, nextCursor }: ChannelScheduleList): string {
  if (items.length === 0)
    return 'No schedule’s alerts use it. Messages that are still waiting for it will fail.'
  const users = items.map(
    ({ name, series, alerts }) => `${clipped(name ?? series, 60)} (${clipped(alerts.join('; '), 80)})`,
  )
  const more = nextCursor === null ? '' : ', and those of more schedules'
  return `These alerts use it, and will fail until they get another channel: ${users.join(', ')}${more}.`
}

function onError(error: Error): void {
  announce('bad', errorWords(error))
}

/** Who uses the channel is asked at the press, so that the question is up to date. */
export function DeleteChannel({ name }: { name: string }): ReactNode {
  const users = useMutation({
    mutationFn: () =>
      api().call('listChannelSchedules', { path: { name }, query: { limit: SCHEDULES_NAMED } }),
    onError,
  })
  const deletion = useMutation({
    mutationFn: () => api().call('deleteChannel', { path: { name } }),
    onSuccess: () => announce('good', 'The channel is deleted.'),
    onError,
    onSettled: reloadChannels,
  })
  const isBusy = users.isPending || deletion.isPending

  function answer(isConfirmed: boolean): void {
    users.reset()
    if (isConfirmed) deletion.mutate()
  }

  return (
    <>
      <button
        type="button"
        className="button danger"
        aria-disabled={isBusy}
        onClick={() => !isBusy && users.mutate()}
      >
        Delete
      </button>
      {users.data && (
        <ConfirmDialog
          look="danger"
          question={{
            title: `Delete the channel ${name}?`,
            consequence: consequenceOf(users.data),
            confirm: 'Delete it',
          }}
          onAnswer={answer}
        />
      )}
    </>
  )
}
