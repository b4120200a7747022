import { validate as isUuid } from 'uuid'

const withoutIds = (key: string, value: unknown): unknown =>
  key === 'id' && isUuid(value) ? undefined : value

/** Whether two drafts say the same. The ids of their rows are made anew each time, and do not count. */
export function isSame(first: unknown, second: unknown): boolean {
  return first === second || JSON.stringify(first, withoutIds) === JSON.stringify(second, withoutIds)
}
