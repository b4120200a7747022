import { useState, type ReactNode } from 'react'
import type { FieldRule, Suggestions } from '../../client/index.ts'
import { Chips } from '../ui/chips.tsx'
import { Notice } from '../ui/notice.tsx'
import { Table, type Column } from '../ui/table.tsx'
import { Value } from '../ui/value.tsx'
import { counted } from '../words/numbers.ts'
import { listOffer, pageOffer, type Offer } from './offers.ts'
import { ruleWords, TYPES } from './rule-words.ts'
import { hasSource, type RulesDraft } from './rules-draft.ts'

interface Props {
  suggestions: Suggestions
  rules: RulesDraft
  onTake: (offer: Offer) => void
}

function scopeWords({ each, key, count = 0 }: Offer, rules: RulesDraft): string {
  if (each !== undefined)
    return `This page lists ${counted(count, 'item')}, and each becomes a record${key ? `, identified by its ${key}` : ''}.`
  return rules.each.trim()
    ? 'These values are not inside one item of the list, so every record of a page gets the same.'
    : 'Each page gives one record. For a listing, take a name and another value from the same item.'
}

/** The API names its own option where a page needs its scripts. */
function inPlainWords(message: string): string {
  return message.replace('a snapshot made with render', 'the option “Run each page’s scripts”')
}

function OfferedRules({ offer, rules, onTake }: { offer: Offer } & Omit<Props, 'suggestions'>): ReactNode {
  // For each field, the index of the alternative that was picked in place of the best rule.
  const [picks, setPicks] = useState(new Map<string, number>())
  const names = Object.keys(offer.fields)
  const othersOf = (name: string): Offer['alternatives'][string] =>
    new Map(Object.entries(offer.alternatives)).get(name) ?? []
  const pickOf = (name: string): Offer['alternatives'][string][number] | undefined =>
    othersOf(name)[picks.get(name) ?? -1]
  const ruleOf = (name: string): FieldRule => pickOf(name)?.rule ?? offer.fields[name]!
  const replaced = names.filter((name) =>
    rules.fields.some((one) => one.name.trim() === name && hasSource(one)),
  )
  const doubts = [
    ...offer.warnings.filter(({ field }) => !pickOf(field)).map(({ message }) => inPlainWords(message)),
    ...names.flatMap((name) => pickOf(name)?.doubts.map((doubt) => `"${name}": ${doubt}`) ?? []),
  ]

  function ruleCell(name: string): ReactNode {
    if (othersOf(name).length === 0) return <code>{ruleWords(ruleOf(name))}</code>
    return (
      <select
        className="control mono"
        aria-label={`Rule for ${name}`}
        value={picks.get(name) ?? -1}
        onChange={({ target }) => setPicks(new Map(picks).set(name, Number(target.value)))}
      >
        <option value={-1}>{ruleWords(offer.fields[name]!)} (suggested)</option>
        {othersOf(name).map(({ rule }, index) => (
          <option key={index} value={index}>
            {ruleWords(rule)}
          </option>
        ))}
      </select>
    )
  }

  const columns: Column<string>[] = [
    { title: 'Field', cell: (name) => name },
    { title: 'Reads', kind: 'wide', cell: (name) => <Value value={offer.values[name]} others={[]} /> },
    { title: 'As', cell: (name) => TYPES[ruleOf(name).type ?? 'text'] },
    { title: 'Rule', kind: 'wide', cell: ruleCell },
  ]
  const take = (): void =>
    onTake({ ...offer, fields: Object.fromEntries(names.map((name) => [name, ruleOf(name)])) })
  return (
    <>
      {names.length > 0 && <p>{scopeWords(offer, rules)}</p>}
      {names.length > 0 && <Table label="Suggested rules" columns={columns} rows={names} />}
      {doubts.length > 0 && (
        <Notice tone="warn">
          {doubts.map((doubt) => (
            <p key={doubt}>{doubt}</p>
          ))}
        </Notice>
      )}
      {names.length > 0 && (
        <div className="row">
          <button type="button" className="button primary" onClick={take}>
            Use these rules
          </button>
          <span className="quiet small">
            {replaced.length > 0
              ? `They replace your rules for ${replaced.join(', ')}.`
              : 'Nothing changes until you do.'}
          </span>
        </div>
      )}
    </>
  )
}

export function Suggested({ suggestions, rules, onTake }: Props): ReactNode {
  const { list } = suggestions
  const [reach, setReach] = useState<'list' | 'page'>('list')
  const offer = list && reach === 'list' ? listOffer(list, suggestions, rules) : pageOffer(suggestions, rules)
  const reaches = { list: 'Every item like it', page: 'Only this one' }
  return (
    <div className="well stack suggested">
      {list && !rules.each.trim() && (
        <Chips label="What to make a record of" value={reach} options={reaches} onChange={setReach} />
      )}
      <OfferedRules key={reach} offer={offer} rules={rules} onTake={onTake} />
    </div>
  )
}
