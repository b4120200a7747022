import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { packagePath } from '../../apps/core/package-root.ts'
import { NODE_FLAGS } from '../support/node-flags.ts'

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'treadlight-test-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }))
  return folder
}

/** Runs a built program with only the variables given, and ends it with the test. */
export function launch(program: string, parameters: string[], env = {}, input = '') {
  const child = spawn(process.execPath, [...NODE_FLAGS, packagePath('dist/apps', program), ...parameters], {
    env: { PATH: process.env.PATH, ...env },
    cwd: scratchFolder(),
  })
  const output = { stdout: '', stderr: '' }
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text))
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text))
  child.stdin.on('error', () => {}).end(input)
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }))
  onTestFinished(async () => {
    child.kill('SIGKILL')
    await ended
  })
  return { child, output, ended }
}

export function treadlight(parameters: string[], env = {}, input = '') {
  return launch('cli/main.js', parameters, env, input).ended
}

export function jsonLines(text: string) {
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))
}
