// Builds, and then runs a built program in this process: node scripts/run.js dist/apps/cli/main.js serve
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'

const [program] = process.argv.splice(2, 1)
const shell = process.ppid
await import('./build.js')

// npm passes SIGTERM on only to the shell that it started, and some shells then end without telling this process.
const watching = setInterval(() => {
  if (process.ppid === shell) return
  clearInterval(watching)
  process.kill(process.pid, 'SIGTERM')
}, 250).unref()

await import(pathToFileURL(resolve(program)).href)
