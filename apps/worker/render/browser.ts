import { setTimeout as wait } from 'node:timers/promises'
import type { Browser } from 'playwright-core'
import type { Logger } from 'pino'

/** A worker's one Chromium: started on demand, closed when idle, started again after a crash. */
export interface BrowserKeeper {
  use<T>(work: (browser: Browser) => Promise<T>): Promise<T>
  close(): Promise<void>
}

const IDLE_MS = 30_000
const CLOSE_MS = 3000

/** What keeps the browser off the network: no name or address resolves, and its proxy is no host. */
export const OFFLINE_FLAGS = [
  // The older spelling, ~NOTFOUND, is now taken for a name and reaches the resolver.
  '--host-resolver-rules=MAP * ^NOTFOUND',
  '--proxy-server=http://dead-end.invalid:1',
  '--proxy-bypass-list=<-loopback>',
  '--disable-quic',
  // WebRTC's UDP needs no resolver and bypasses a proxy. The flag's name differs in the headless shell.
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
]

const FLAGS = [...OFFLINE_FLAGS, '--no-pings', '--disable-gpu', '--js-flags=--max-old-space-size=512']

/** The service's own variables hold its secrets, which a process that runs strangers' code has no use for. */
const PASSED_ON =
  /^(PATH|HOME|TMPDIR|TZ|LANG|LC_\w+|XDG_\w+|LD_LIBRARY_PATH|FONTCONFIG_\w+|CHROME_DEVEL_SANDBOX)$/

async function launch(executablePath: string, log: Logger): Promise<Browser> {
  const { chromium } = await import('playwright-core')
  const options = {
    executablePath,
    args: FLAGS,
    env: Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name))),
    timeout: 60_000,
    // The service stops in its own order.
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  }
  if (process.getuid?.() === 0) {
    log.warn(
      'Chromium runs without its sandbox, which it cannot use as root. Run the worker as another user.',
    )
    return chromium.launch({ ...options, chromiumSandbox: false })
  }
  try {
    return await chromium.launch({ ...options, chromiumSandbox: true })
  } catch (error) {
    if (!/sandboxing failed|no usable sandbox|SUID sandbox|new namespace/i.test(String(error))) throw error
    log.warn('Chromium runs without its sandbox, which this system does not allow. See docs/rendering.md.')
    return chromium.launch({ ...options, chromiumSandbox: false })
  }
}

/** Whether something closed in time. A browser that hangs must not hold up the worker. */
export function closesInTime(closing: Promise<unknown>, limitMs: number): Promise<boolean> {
  const closed = closing.catch(() => {}).then(() => true)
  return Promise.race([closed, wait(limitMs, false, { ref: false })])
}

export function createBrowserKeeper(executablePath: string, log: Logger): BrowserKeeper {
  let running: Promise<Browser> | null = null
  let users = 0
  let idle: NodeJS.Timeout | undefined

  function start(): Promise<Browser> {
    const started = launch(executablePath, log)
    const forget = (): void => {
      if (running === started) running = null
    }
    started.then((browser) => browser.once('disconnected', forget), forget)
    return started
  }

  async function close(): Promise<void> {
    clearTimeout(idle)
    const closing = running
    running = null
    if (closing)
      await closesInTime(
        closing.then((browser) => browser.close()),
        CLOSE_MS,
      )
  }

  return {
    async use(work) {
      clearTimeout(idle)
      users++
      try {
        return await work(await (running ??= start()))
      } finally {
        if (--users === 0) idle = setTimeout(close, IDLE_MS).unref()
      }
    },
    close,
  }
}
