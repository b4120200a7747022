import { packagePath } from '../../../package-root.ts'
import { createThreadPool, type ThreadPool } from '../../../reading/threads/thread-pool.ts'
import type { Operations } from './thread.ts'

/** The second starts only while the first is busy. */
const THREADS = 2
const HEAP_MB = 64
/** Many times what the longest chain of the largest bodies takes. */
const TIME_LIMIT_MS = 120_000
/** Only ending a thread gives its WebAssembly memory back. */
const IDLE_MS = 30_000

let pool: ThreadPool<Operations> | undefined
let calls = 0
let idleTimer: NodeJS.Timeout | undefined

function closePool(): void {
  void pool?.close()
  pool = undefined
}

/** Runs an operation of `thread.ts`. A process has those threads only while it uses them, and they never keep it alive. */
export async function inThread<Name extends keyof Operations>(
  name: Name,
  ...parameters: Parameters<Operations[Name]>
): Promise<Awaited<ReturnType<Operations[Name]>>> {
  const file = packagePath('dist/apps/core/store/bodies/deltas/thread.js')
  pool ??= createThreadPool<Operations>({ file, threads: THREADS, memoryLimitMb: HEAP_MB })
  clearTimeout(idleTimer)
  calls++
  try {
    const outcome = await pool.call(name, parameters, TIME_LIMIT_MS)
    if (outcome.kind === 'done') return outcome.value
    throw new Error('Packing or unpacking a stored body took too much time or memory.')
  } finally {
    if (--calls === 0) idleTimer = setTimeout(closePool, IDLE_MS).unref()
  }
}
