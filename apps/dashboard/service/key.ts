import { useSyncExternalStore } from 'react'

const NAME = 'treadlight.key'

export interface KeyState {
  key: string | undefined
  /** The service has answered 401, or the user wants to give another key. */
  isAsked: boolean
}

const listeners = new Set<() => void>()
let state: KeyState = {
  key: sessionStorage.getItem(NAME) ?? localStorage.getItem(NAME) ?? undefined,
  isAsked: false,
}

function publish(next: KeyState): void {
  state = next
  for (const listener of listeners) listener()
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

export function currentKey(): string | undefined {
  return state.key
}

export function useKey(): KeyState {
  return useSyncExternalStore(subscribe, () => state)
}

/** Drops a key that the service refused or the user is done with, and asks for another. */
export function askForKey(): void {
  sessionStorage.removeItem(NAME)
  // Another tab may have remembered a newer key meanwhile.
  if (localStorage.getItem(NAME) === state.key) localStorage.removeItem(NAME)
  publish({ key: undefined, isAsked: true })
}

export function keepKey(key: string, isRemembered: boolean): void {
  const storage = isRemembered ? localStorage : sessionStorage
  storage.setItem(NAME, key)
  publish({ key, isAsked: false })
}

export function dropRememberedKey(): void {
  localStorage.removeItem(NAME)
}
