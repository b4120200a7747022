// Runs the service, and rebuilds and restarts it whenever the source changes.
import { spawn } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'

function tool(packageName, name) {
  const { bin } = JSON.parse(readFileSync(`node_modules/${packageName}/package.json`, 'utf8'))
  return join('node_modules', packageName, bin[name])
}

/** tsc starts a process of its own, which only a signal to the whole group reaches. */
const hasGroups = process.platform !== 'win32'

const children = [
  [tool('typescript', 'tsc'), '--watch', '--preserveWatchOutput'],
  [tool('vite', 'vite'), 'build', 'apps/dashboard', '--watch', '--logLevel', 'warn'],
  ['--watch', '--watch-preserve-output', 'dist/apps/cli/main.js', 'serve'],
].map((parameters) =>
  spawn(process.execPath, parameters, { stdio: ['ignore', 'inherit', 'inherit'], detached: hasGroups }),
)

function stopAll() {
  for (const { pid, exitCode, signalCode } of children.splice(0)) {
    if (pid && exitCode === null && signalCode === null) process.kill(hasGroups ? -pid : pid)
  }
}

for (const child of children) child.on('exit', stopAll)
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stopAll)
