export const EXIT = {
  completed: 0,
  error: 1,
  usage: 2,
  blocked: 3,
  failed: 4,
  cancelled: 5,
  interrupted: 130,
} as const

/** The command, or a file that it names, cannot be used as given. The message says how to fix it. */
export class UsageError extends Error {}
