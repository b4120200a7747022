import type { UseQueryResult } from '@tanstack/react-query'
import { useState } from 'react'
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

/** One slice of a list at a time, so that a screen costs the same however long the list is. */
export function usePaged<Item>(
  key: unknown[],
  load: (slice: Slice, signal: AbortSignal) => Promise<Listing<Item>>,
  options: LoadOptions<Listing<NoInfer<Item>>> = {},
): Paged<Item> {
  const list = JSON.stringify(key)
  const [trail, setTrail] = useState({ list, cursors: [] as string[] })
  const cursors = trail.list === list ? trail.cursors : []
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
    previous: cursor ? () => setTrail({ list, cursors: cursors.slice(0, -1) }) : undefined,
    next: nextCursor ? () => setTrail({ list, cursors: [...cursors, nextCursor] }) : undefined,
  }
}
