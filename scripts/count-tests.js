// Sums up vitest's JSON report in one line. A skipped test counts as failed, and so does a failed step of CI.
import { existsSync, readFileSync } from 'node:fs'

const [reportPath, failedSteps = '0'] = process.argv.slice(2)
const files = existsSync(reportPath) ? JSON.parse(readFileSync(reportPath, 'utf8')).testResults : []
const tests = files.flatMap((file) => file.assertionResults)
const notPassed = tests.filter(({ status }) => status !== 'passed')

for (const { status, fullName } of notPassed) console.log(`${status}: ${fullName}`)

const failed = Math.max(notPassed.length, Number(failedSteps), tests.length === 0 ? 1 : 0)
console.log(`${tests.length - notPassed.length} passed, ${failed} failed`)
process.exitCode = failed === 0 ? 0 : 1
