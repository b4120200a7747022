import type { ReactNode } from 'react'
import { api } from '../service/client.ts'
import { useLoad } from '../service/queries.ts'
import { Card } from '../ui/card.tsx'
import { Heading } from '../ui/heading.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { membersOf, operationsOf, type ApiDocument, type Schema } from './document.ts'
import { Entry } from './entry.tsx'
import { OperationEntry } from './operation-entry.tsx'
import { Members, Prose, TypeName } from './schema-view.tsx'

function SchemaEntry({ name, schema }: { name: string; schema: Schema }): ReactNode {
  const summary = (
    <>
      <code>{name}</code>
      <span className="quiet">
        <Prose text={schema.description} />
      </span>
    </>
  )
  return (
    <Entry id={name} summary={summary}>
      {schema.properties ? (
        <Members label={`Fields of ${name}`} members={membersOf(schema)} />
      ) : (
        <p>
          <TypeName schema={schema} />
        </p>
      )}
    </Entry>
  )
}

function Reference({ api: document }: { api: ApiDocument }): ReactNode {
  const operations = operationsOf(document)
  const { schemas } = document.components
  return (
    <div className="reference">
      <nav aria-label="Sections">
        {[...document.tags.map(({ name }) => name), 'Schemas'].map((name) => (
          <a key={name} href={`#section-${name}`}>
            {name}
          </a>
        ))}
      </nav>
      <div className="stack">
        {document.tags.map(({ name, description }) => (
          <div key={name} id={`section-${name}`}>
            <Card isFlush title={name} note={description}>
              {operations
                .filter(({ tags }) => tags.includes(name))
                .map((operation) => (
                  <OperationEntry key={operation.operationId} operation={operation} schemas={schemas} />
                ))}
            </Card>
          </div>
        ))}
        <div id="section-Schemas">
          <Card isFlush title="Schemas" note="The shapes of bodies and answers.">
            {Object.entries(schemas)
              .toSorted(([a], [b]) => a.localeCompare(b))
              .map(([name, schema]) => (
                <SchemaEntry key={name} name={name} schema={schema} />
              ))}
          </Card>
        </div>
      </div>
    </div>
  )
}

export function ReferenceScreen(): ReactNode {
  const query = useLoad(
    ['openapi'],
    async (signal) => (await api().call('getOpenApi', { signal })) as unknown as ApiDocument,
    { isFixed: true },
  )
  return (
    <>
      <Heading
        title="API reference"
        actions={
          <a className="button" href="/openapi.json">
            openapi.json
          </a>
        }
      >
        <Prose text={query.data?.info.description} />
      </Heading>
      <Loaded query={query}>{(document) => <Reference api={document} />}</Loaded>
    </>
  )
}
