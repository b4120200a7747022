import type { ReactNode } from 'react'
import type { ExtractRules, Override } from '../../client/index.ts'
import { Card } from '../ui/card.tsx'
import { Checkbox } from '../ui/fields.tsx'

interface Props {
  overrides: Override[]
  /** The places of the overrides that are not ticked. */
  value: number[]
  onChange: (dropped: number[]) => void
}

function summaryOf({ fields = {}, ...others }: ExtractRules): string {
  const names = Object.keys(fields)
  const parts = [
    names.length > 0 && `Its own ${names.join(', ')}.`,
    Object.keys(others).length > 0 && 'Its own way to read a page.',
  ]
  return parts.filter(Boolean).join(' ')
}

export function ShopRules({ overrides, value: dropped, onChange }: Props): ReactNode {
  if (!overrides.some(({ extract }) => extract)) return null
  return (
    <Card title="A shop’s own rules" note="Where they are kept, they win over the rules above.">
      {overrides.map(
        ({ host, include = [], extract }, index) =>
          extract && (
            <Checkbox
              key={index}
              label={`Keep those for ${[host ?? [], ...include].flat().join(' ')}`}
              hint={summaryOf(extract)}
              checked={!dropped.includes(index)}
              onChange={(isKept) =>
                onChange(isKept ? dropped.filter((at) => at !== index) : [...dropped, index])
              }
            />
          ),
      )}
    </Card>
  )
}
