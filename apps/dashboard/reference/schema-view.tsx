import { Fragment, type ReactNode } from 'react'
import { Table, type Column } from '../ui/table.tsx'
import { whole } from '../words/numbers.ts'
import type { Member, Schema } from './document.ts'

/** Descriptions use Markdown's backticks, and nothing else of it. */
export function Prose({ text = '' }: { text?: string }): ReactNode {
  return (
    <span>
      {text.split('`').map((piece, index) => (index % 2 === 1 ? <code key={index}>{piece}</code> : piece))}
    </span>
  )
}

export function TypeName({ schema }: { schema: Schema }): ReactNode {
  const { $ref, anyOf, items, additionalProperties: values, type = 'any', minimum, maximum } = schema
  const name = $ref?.split('/').at(-1)
  if (name) return <a href={`#${name}`}>{name}</a>
  if (schema.enum) return schema.enum.map((value) => `"${value}"`).join(' | ')
  if (anyOf) {
    return anyOf.map((option, index) => (
      <Fragment key={index}>
        {index > 0 && ' | '}
        <TypeName schema={option} />
      </Fragment>
    ))
  }
  if (items)
    return (
      <>
        list of <TypeName schema={items} />
      </>
    )
  if (typeof values === 'object')
    return (
      <>
        map of <TypeName schema={values} />
      </>
    )
  if (minimum !== undefined && maximum !== undefined) return `${type}, ${whole(minimum)} to ${whole(maximum)}`
  return schema.format ?? type
}

const COLUMNS: Column<Member>[] = [
  {
    title: 'Name',
    cell: ({ name, remark }) => (
      <div>
        <code>{name}</code> <span className="quiet small">{remark}</span>
      </div>
    ),
  },
  {
    title: 'Type',
    cell: ({ schema }) => (
      <span className="quiet">
        <TypeName schema={schema} />
      </span>
    ),
  },
  { title: 'Meaning', kind: 'wide', cell: ({ description }) => <Prose text={description} /> },
]

export function Members({ label, members }: { label: string; members: Member[] }): ReactNode {
  return members.length > 0 && <Table label={label} columns={COLUMNS} rows={members} />
}
