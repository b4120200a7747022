import { useMutation } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { ScheduleAlerts as Stored } from '../../client/index.ts'
import { api, statusOf } from '../service/client.ts'
import { CALM_MS, queries, useLoad } from '../service/queries.ts'
import { ifStale, tagged, type Tagged } from '../service/tagged.ts'
import { DraftNotice } from '../ui/draft-notice.tsx'
import { Failure } from '../ui/failure.tsx'
import { Form } from '../ui/form.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { Notice } from '../ui/notice.tsx'
import { announce } from '../ui/toasts.tsx'
import { useKeptDraft } from '../ui/use-kept-draft.ts'
import { alertDraftsOf, alertsOf, type AlertDraft } from './alert-draft.ts'
import { refusalWords } from './alert-refusals.ts'
import { AlertsEditor } from './alerts-editor.tsx'

interface Props {
  id: string
  series: string
}

/** What was typed, and the stored alerts and ETag that it began from. */
interface Edit {
  drafts: AlertDraft[]
  base: string
  etag: string | undefined
}

const keyOf = (id: string): string[] => ['schedule alerts', id]

const load = (id: string, signal?: AbortSignal): Promise<Tagged<Stored>> =>
  tagged(api().raw('getScheduleAlerts', { path: { id }, signal }))

async function save(id: string, { drafts, base, etag }: Edit): Promise<Tagged<Stored>> {
  const body = { alerts: alertsOf(drafts) }
  const put = (tag: string | undefined): Promise<Tagged<Stored>> =>
    tagged(api().raw('putScheduleAlerts', { path: { id }, headers: { 'if-match': tag }, body }))
  return put(etag)
    .catch(async (error: Error) => {
      if (statusOf(error) !== 412) throw error
      // An edit of anything else, such as a pause or a new URL, also changes the ETag, and is not overwritten.
      const now = await load(id)
      queries.setQueryData(keyOf(id), now)
      if (JSON.stringify(now.alerts) !== base) throw error
      return put(now.etag)
    })
    .catch(ifStale('Your changes were not saved, since the schedule was edited elsewhere.'))
    .catch((error: Error) => {
      throw statusOf(error) === 400 ? new Error(refusalWords(error.message)) : error
    })
}

function AlertsForm({ id, series, stored }: Props & { stored: Tagged<Stored> }): ReactNode {
  const editor = useKeptDraft<{ edit: Edit | null }>(`alerts.${id}`, () => ({ edit: null }))
  const { edit } = editor.draft
  const base = JSON.stringify(stored.alerts)
  const shown = edit ?? { drafts: alertDraftsOf(stored.alerts), base, etag: stored.etag }
  const saving = useMutation({
    mutationFn: () => save(id, shown),
    onSuccess(saved) {
      queries.setQueryData(keyOf(id), saved)
      editor.reset()
      announce('good', 'The alerts are saved. They apply from the next run.')
      void queries.invalidateQueries()
    },
  })
  function change(drafts: AlertDraft[]): void {
    editor.set({ edit: { ...shown, drafts } })
    if (saving.isError) saving.reset()
  }
  function discard(): void {
    editor.reset()
    saving.reset()
  }
  return (
    <Form ignoresEnter onSubmit={() => edit && !saving.isPending && saving.mutate()}>
      <DraftNotice editor={{ ...editor, reset: discard }} />
      {shown.drafts.length === 0 && (
        <p className="quiet">No alerts. Add one to get a message when something changes.</p>
      )}
      <AlertsEditor
        value={shown.drafts}
        onChange={change}
        fields={stored.fields.map(({ name, isNumber }) => ({ name, type: isNumber ? 'number' : 'text' }))}
        series={series}
      />
      <Failure error={saving.error} />
      {shown.base !== base && (
        <Notice tone="warn" title="These alerts were changed elsewhere after you began.">
          Discard your changes to see the saved alerts, then make yours again.
        </Notice>
      )}
      <div className="row">
        <button className="button primary" aria-disabled={!edit || saving.isPending}>
          Save alerts
        </button>
        <button type="button" className="button" aria-disabled={!edit} onClick={discard}>
          Discard changes
        </button>
        {edit && <span className="quiet small">Not saved yet</span>}
      </div>
    </Form>
  )
}

export function ScheduleAlerts({ id, series }: Props): ReactNode {
  const query = useLoad(keyOf(id), (signal) => load(id, signal), { poll: () => CALM_MS })
  return <Loaded query={query}>{(stored) => <AlertsForm id={id} series={series} stored={stored} />}</Loaded>
}
