import { useId, type ReactNode } from 'react'
import { TextInput } from './fields.tsx'

const ZONES = Intl.supportedValuesOf('timeZone').map((zone) => <option key={zone} value={zone} />)

export function ZoneInput(props: {
  label: string
  value: string
  onChange: (zone: string) => void
}): ReactNode {
  const id = useId()
  return (
    <div>
      <TextInput {...props} list={id} placeholder="UTC" />
      <datalist id={id}>{ZONES}</datalist>
    </div>
  )
}
