import { networkInterfaces } from 'node:os'

/** 127.0.0.1, or ::1 on a machine that has only that. */
export function loopbackAddress(): string {
  try {
    const addresses = Object.values(networkInterfaces()).flatMap((each = []) =>
      each.map(({ address }) => address),
    )
    return addresses.includes('::1') && !addresses.includes('127.0.0.1') ? '::1' : '127.0.0.1'
  } catch {
    // A sandbox may forbid listing the interfaces.
    return '127.0.0.1'
  }
}

export function httpUrl(host: string, port: number): string {
  return `http://${host.includes(':') ? `[${host}]` : host}:${port}`
}
