import type { TrendPoint } from '../../client/index.ts'

type Version = Pick<TrendPoint, 'kind' | 'warning'>

/** Marks the versions, oldest first, to which no value moved: other rules read the page, or it may be another page. */
export function withBreaks<Item extends Version>(versions: Item[]): (Item & { isApart: boolean })[] {
  return versions.map((version, index) => ({
    ...version,
    isApart: version.kind !== 'changed' || Boolean(version.warning ?? versions[index - 1]?.warning),
  }))
}
