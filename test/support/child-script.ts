import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { pathToFileURL } from 'node:url'
import { onTestFinished } from 'vitest'
import { packagePath } from '../../apps/core/package-root.ts'
import { NODE_FLAGS } from './node-flags.ts'

/** Runs a module's text in a process of its own, where `core(path)` imports from the built core. */
export function childScript(body: string) {
  const core = pathToFileURL(packagePath('dist/apps/core/')).href
  const preamble = `
    const core = (path) => import(${JSON.stringify(core)} + path)
    const log = { info() {}, warn() {}, fatal() {} }`
  const child = spawn(
    process.execPath,
    [...NODE_FLAGS, '--input-type=module', '-e', `${preamble}\n${body}`],
    {
      stdio: ['pipe', 'pipe', 'inherit'],
    },
  )
  const exited = once(child, 'exit')
  const printed = once(child.stdout, 'data')
  async function kill() {
    child.kill('SIGKILL')
    await exited
  }
  onTestFinished(kill)
  return { child, exited, printed, kill }
}
