#!/usr/bin/env node
import { CommanderError } from 'commander'
import { TreadlightError } from '../client/error.ts'
import { RequestError } from '../core/request-error.ts'
import { printable } from './output/columns.ts'
import { EXIT, UsageError } from './exit-codes.ts'
import { buildProgram } from './program.ts'

const CALLERS_FAULT = new Set([400, 404, 413, 422])

function fail(message: string, exitCode: number): number {
  console.error(`treadlight: ${printable(message)}`)
  return exitCode
}

function reported(error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.completed : EXIT.usage
  if (error instanceof UsageError) return fail(error.message, EXIT.usage)
  if (error instanceof RequestError) return fail(error.message, EXIT.error)
  if (!(error instanceof TreadlightError)) throw error
  if (error.status === 401)
    return fail('The service needs a key that it knows in TREADLIGHT_API_KEY.', EXIT.error)
  return fail(error.detail, CALLERS_FAULT.has(error.status) ? EXIT.usage : EXIT.error)
}

// A closed pipe would otherwise end the process with a stack trace. Data is written with its own check.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})

try {
  await buildProgram().parseAsync()
} catch (error) {
  process.exitCode = reported(error)
}
