import type { UseQueryResult } from '@tanstack/react-query'
import { useReducer } from 'react'
import { note, noted } from '../shell/visit.ts'
import { useLoad, type LoadOptions } from './queries.ts'

export const SLICE_SIZE = 50

export interface Slice {
  limit: number
  cursor?: string
}

export interface Listing<Item> {
  items: Item[]
  nextCursor: string | null
}

export interface Paged<Item> {
  query: UseQueryResult<Listing<Item>>
  /** From 1. */
  position: number
  previous?: () => void
  next?: () => void
}

/** One slice of a list at a time, so that a screen costs the same however long the list is. Back keeps the place. */
export function usePaged<Item>(
  key: unknown[],
  load: (slice: Slice, signal: AbortSignal) => Promise<Listing<Item>>,
  options: LoadOptions<Listing<NoInfer<Item>>> = {},
): Paged<Item> {
  const list = JSON.stringify(key)
  const [, redraw] = useReducer((turns: number) => turns + 1, 0)
  const cursors = (noted(list) as string[] | undefined) ?? []
  const turnTo = (trail: string[]): void => {
    note(list, trail)
    redraw()
  }
  const cursor = cursors.at(-1)
  const query = useLoad<Listing<Item>>(
    [...key, cursor],
    (signal) => load({ limit: SLICE_SIZE, cursor }, signal),
    {
      keepsLast: cursors.length > 0,
      ...options,
    },
  )
  const nextCursor = query.isPlaceholderData ? null : query.data?.nextCursor
  return {
    query,
    position: cursors.length + 1,
    previous: cursor ? () => turnTo(cursors.slice(0, -1)) : undefined,
    next: nextCursor ? () => turnTo([...cursors, nextCursor]) : undefined,
  }
}
