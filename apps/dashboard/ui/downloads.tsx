import type { ReactNode } from 'react'
import { useKey } from '../service/key.ts'
import { saveFile } from '../service/save-file.ts'
import { ActionButton } from './action-button.tsx'
import { Icon } from './icon.tsx'

type Query = Record<string, string | string[] | undefined>

interface Props<Format extends string> {
  formats: readonly Format[]
  /** The route's path and query, without `format`. */
  path: string
  query: Query
  /** The same call through the client. */
  load: (format: Format) => Promise<Response>
}

const NAMES: Record<string, string> = { xlsx: 'Excel', parquet: 'Parquet' }

function searchOf(query: Query): string {
  const entries = Object.entries(query).flatMap(([name, given = []]) =>
    [given].flat().map((value) => [name, value]),
  )
  return new URLSearchParams(entries).toString()
}

async function save(response: Response, format: string): Promise<void> {
  const name = /filename="(.+)"/.exec(response.headers.get('content-disposition') ?? '')?.[1]
  saveFile(name ?? `export.${format}`, await response.blob())
}

/** A link streams straight to disk, but cannot carry a key. With a key the file is fetched first. */
export function Downloads<Format extends string>({ formats, path, query, load }: Props<Format>): ReactNode {
  const { key } = useKey()
  const labelOf = (format: Format): ReactNode => (
    <>
      <Icon name="download" />
      <span className="unseen">Download </span>
      {NAMES[format] ?? format.toUpperCase()}
    </>
  )
  return (
    <div className="row">
      {formats.map((format) =>
        key ? (
          <ActionButton key={format} run={async () => save(await load(format), format)}>
            {labelOf(format)}
          </ActionButton>
        ) : (
          <a key={format} className="button" href={`${path}?${searchOf({ format, ...query })}`} download>
            {labelOf(format)}
          </a>
        ),
      )}
    </div>
  )
}
