import { getPriority, setPriority } from 'node:os'

/** For a thread whose work can wait, while sockets, leases and the API should not. Only Linux gives a thread a priority of its own. */
export function lowerPriority(): void {
  if (process.platform !== 'linux') return
  try {
    setPriority(Math.min(getPriority() + 7, 19))
  } catch {
    // A sandbox may forbid it, which only makes the other threads less responsive.
  }
}
