import type { ReactNode } from 'react'
import { setParams } from '../shell/route.ts'
import { Chips } from '../ui/chips.tsx'
import { TextInput } from '../ui/fields.tsx'
import { periodIn, PERIODS, type Period, type Scope } from './report-scope.ts'

export const LABELS = { host: 'Host', from: 'From (UTC)', to: 'To (UTC)' }

export function ReportFilters({ address, scope }: { address: URLSearchParams; scope: Scope }): ReactNode {
  const { from = '', to = '' } = scope
  // With both dates cleared, the period is the whole log.
  const setDays = (days: { from: string; to: string }): void =>
    setParams({ ...days, period: days.from || days.to ? '' : 'all', after: '' })
  return (
    <>
      <Chips
        label="Period"
        value={periodIn(address) as Period}
        options={PERIODS}
        onChange={(period) => setParams({ period, from: '', to: '', after: '' })}
      />
      <div className="inputs">
        <TextInput
          label={LABELS.from}
          type="date"
          max="9999-12-31"
          value={from.slice(0, 10)}
          onChange={(day) => setDays({ from: day, to })}
        />
        <TextInput
          label={LABELS.to}
          type="date"
          max="9999-12-31"
          value={to.slice(0, 10)}
          onChange={(day) => setDays({ from, to: day })}
        />
        <TextInput
          label={LABELS.host}
          type="search"
          isCode
          placeholder="All hosts"
          value={address.get('host') ?? ''}
          onChange={(host) => setParams({ host, after: '' })}
        />
      </div>
    </>
  )
}
