import { Fragment, type ReactNode } from 'react'

export type Fact = [label: string, value: ReactNode]

/** Labels beside their values. A fact with no value is left out. */
export function Facts({ facts }: { facts: Fact[] }): ReactNode {
  const given = facts.filter(([, value]) => Boolean(value) || value === 0)
  return (
    <dl className="facts">
      {given.map(([label, value], index) => (
        <Fragment key={index}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  )
}

/** A row of headline numbers. */
export function Figures({ figures }: { figures: Fact[] }): ReactNode {
  return (
    <dl className="figures">
      {figures.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  )
}
