import { readFileSync } from 'node:fs'

const TICKS_PER_SECOND = 100

function residentMbOf(pid: number): number {
  try {
    return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) * 1024e-6
  } catch {
    return 0
  }
}

export function residentMb(pids: number[]): number {
  return Math.round(pids.reduce((sum, pid) => sum + residentMbOf(pid), 0))
}

export function cpuSeconds(pids: number[]): number {
  return pids.reduce((sum, pid) => {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)?.split(' ') ?? []
    return sum + (Number(fields[11]) + Number(fields[12])) / TICKS_PER_SECOND
  }, 0)
}

/** The most memory that the processes held together while `work` ran. */
export async function peakMbDuring(pids: number[], work: () => Promise<unknown>): Promise<number> {
  let peak = residentMb(pids)
  const sampler = setInterval(() => (peak = Math.max(peak, residentMb(pids))), 200)
  await work().finally(() => clearInterval(sampler))
  return Math.max(peak, residentMb(pids))
}

export function percentile(values: number[], share: number): number {
  return (
    values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))] ?? NaN
  )
}
