#!/usr/bin/env node
import { Command } from 'commander'
import { VERSION } from '../core/package-root.ts'
import { Refusal } from '../core/refusal.ts'

const ROLES = [
  ['serve', 'Run the API, the dashboard and a worker in one process.'],
  ['api', 'Run the API and the dashboard, on Postgres and Redis.'],
  ['worker', 'Run a worker, on Postgres and Redis.'],
] as const

const program = new Command('treadlight').version(VERSION)

for (const [role, description] of ROLES) {
  program
    .command(role)
    .description(description)
    .action(async () => (await import('./run-role.ts')).runRole(role))
}

try {
  await program.parseAsync()
} catch (error) {
  if (!(error instanceof Refusal)) throw error
  console.error(`treadlight: ${error.message}`)
  process.exitCode = 1
}
