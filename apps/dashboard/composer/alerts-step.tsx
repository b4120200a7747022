import type { ReactNode } from 'react'
import type { AlertField } from '../alerts/condition-draft.ts'
import { AlertsEditor } from '../alerts/alerts-editor.tsx'
import { fieldsOf } from '../rules/rules-draft.ts'
import { Card } from '../ui/card.tsx'
import { Part, PartError } from '../ui/form-errors.tsx'
import type { Editor } from '../ui/use-draft.ts'
import type { FormDraft } from './form-draft.ts'
import { ALERTS } from './job-request.ts'
import { laidOver } from './sources/shop-rules.ts'

/** Those of the job, of single sites, and those that links take along. */
function allFields({ rules, shops, links }: FormDraft): AlertField[] {
  const carried = [links, ...shops.map((shop) => shop.links)]
    .flatMap((each) => (each?.isOn ? each.links : []))
    .flatMap(({ carry }) => carry)
  const fields = [
    rules,
    ...shops.map((shop) => laidOver(rules, shop.rules)),
    { ...rules, reads: 'fields' as const, fields: carried },
  ].flatMap((each) => fieldsOf(each))
  return fields.filter(({ name }, index) => fields.findIndex((other) => other.name === name) === index)
}

export function AlertsStep({
  editor: { draft, bind },
  series,
}: {
  editor: Editor<FormDraft>
  series?: string
}): ReactNode {
  return (
    <Card
      title="3. Alerts"
      note="A message in Slack or elsewhere when something changes. You can also add them later."
    >
      <Part value={ALERTS.part}>
        <PartError />
        <AlertsEditor fields={allFields(draft)} series={series} {...bind('alerts')} />
      </Part>
    </Card>
  )
}
