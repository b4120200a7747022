import type { ReactNode } from 'react'
import { Badge, type Tone } from '../ui/badge.tsx'
import { Facts, type Fact } from '../ui/facts.tsx'
import { membersOf, type Member, type Operation, type Payload, type Schema } from './document.ts'
import { Entry } from './entry.tsx'
import { Members, Prose, TypeName } from './schema-view.tsx'

const TONES: Record<string, Tone> = { GET: 'info', POST: 'good', DELETE: 'bad' }

function Content({ payload: { description, content = {} } }: { payload: Payload }): ReactNode {
  return (
    <>
      <Prose text={description} />{' '}
      {Object.entries(content).map(([mediaType, { schema }]) => (
        <span key={mediaType}>{schema?.$ref ? <TypeName schema={schema} /> : <code>{mediaType}</code>} </span>
      ))}
    </>
  )
}

function parametersOf({ parameters = [] }: Operation): Member[] {
  return parameters.map((parameter) => ({
    ...parameter,
    remark: `${parameter.in}${parameter.required ? '' : ', optional'}`,
  }))
}

export function OperationEntry({
  operation,
  schemas,
}: {
  operation: Operation
  schemas: Record<string, Schema>
}): ReactNode {
  const { operationId, method, path, description, requestBody, responses } = operation
  const bodyName = requestBody?.content?.['application/json']?.schema?.$ref?.split('/').at(-1) ?? ''
  const answers = Object.entries(responses).map(([status, payload]): Fact => [
    status === 'default' ? 'Otherwise' : `Answer ${status}`,
    <Content key={status} payload={payload} />,
  ])
  const summary = (
    <>
      <Badge tone={TONES[method] ?? 'warn'}>{method}</Badge>
      <code>{path}</code>
      <span className="quiet">{operation.summary}</span>
    </>
  )
  return (
    <Entry id={operationId} summary={summary}>
      {description && <Prose text={description} />}
      <Facts
        facts={[
          ['Operation', <code key="id">{operationId}</code>],
          ['Least key', operation['x-access']],
          ['Body', requestBody && <Content payload={requestBody} />],
          ...answers,
        ]}
      />
      <Members label="Parameters" members={parametersOf(operation)} />
      <Members label="Fields of the body" members={membersOf(schemas[bodyName] ?? {})} />
    </Entry>
  )
}
